/* What the environment says of the launcher that started this process. */
#ifndef GPUMC_TEAM_LAUNCHER_H
#define GPUMC_TEAM_LAUNCHER_H

#include <stdlib.h>

static inline long read_environment_integer(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, nullptr, 10) : -1;
}

/* The rank that an MPI launcher or PMI has given this process, or -1. */
static inline long get_launched_rank(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID",
                                        "PALS_RANKID"};
    long rank = -1;
    for (size_t i = 0; rank < 0 && i < sizeof names / sizeof *names; i++)
        rank = read_environment_integer(names[i]);
    return rank;
}

/* Whether srun has started several tasks. SLURM_NTASKS cannot tell, as a batch script has it too. The shell
 * of `srun --pty` is task 0, and runs its commands alone. */
static inline bool is_one_of_several_slurm_tasks(void) {
    return read_environment_integer("SLURM_PROCID") > 0 ||
           (read_environment_integer("SLURM_STEP_NUM_TASKS") > 1 && !getenv("SLURM_PTY_PORT"));
}

#endif
