/* The team as MPI ranks. A failed MPI call ends them all, which is MPI's default. */
#include "command/messages.h"
#include "command/team.h"
#include "fingerprint.h"
#include "launcher.h"
#include "ranks.h"
#include "roll_call.h"

#include <errno.h>
#include <gpumc/symmetric.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { READ_BYTES = 1 << 18 };

static gpumc_team ranks; /* of size 0 until MPI has started */
static gpumc_symmetric *symmetric;

static void stop(void) {
#if GPUMC_NVSHMEM
    gpumc_symmetric_stop(symmetric);
#endif
    /* A launcher kills the rest when one rank exits with a failure, so rank 0 must have had its say. */
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}

static void meet(step next, uint64_t detail) {
    int status = roll_call(next, detail);
    if (status >= 0) {
        stop();
        exit(status);
    }
}

static int sum(uint64_t *words, size_t count, void *context) {
    (void)context;
    meet(STEP_SUM, count);
#if GPUMC_NVSHMEM
    /* The other ranks are waiting on their GPUs, where no roll call can reach them. */
    if (symmetric && gpumc_symmetric_sum(symmetric, words, count) != GPUMC_OK) {
        divert_complaints(nullptr);
        MPI_Abort(MPI_COMM_WORLD, complain(EXIT_FAILURE, "rank %d: %s", ranks.rank, gpumc_error()));
    }
#endif
    if (!symmetric)
        MPI_Allreduce(MPI_IN_PLACE, words, (int)count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return 0;
}

static void start(void) {
    int threading; /* the engine's threads never call MPI */
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    ranks.sum = sum;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, ranks.rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &ranks.local_rank);
    MPI_Comm_size(node, &ranks.local_size);
    MPI_Comm_free(&node);
    roll_call_start();
}

/* Starting MPI takes longer than most prices do, so a process on its own goes without. */
int team_start(void) {
    long launched = get_launched_rank();
    if (launched < 0 && is_one_of_several_slurm_tasks())
        return complain(EXIT_USAGE,
                        "srun started several tasks without PMI, so each would run the whole job; use "
                        "srun --mpi=pmix (Open MPI) or --mpi=pmi2 (MPICH), or for independent tasks unset "
                        "SLURM_PROCID and SLURM_STEP_NUM_TASKS");
    if (launched < 0)
        return EXIT_SUCCESS;
    start();
    if (launched > 0 && ranks.size == 1)
        return complain(
            EXIT_USAGE,
            "rank %ld finds no others: the launcher is not that of the MPI that gpumc was built with",
            launched);
    return EXIT_SUCCESS;
}

int team_finish(int status) {
    if (!ranks.size)
        return status;
    status = roll_call_leave(status);
    stop();
    return status;
}

bool team_leads(void) {
    return ranks.rank == 0;
}

bool team_is_launched(void) {
    return get_launched_rank() >= 0;
}

const gpumc_team *team_ranks(void) {
    return &ranks;
}

static int start_symmetric(const gpumc_options *options) {
#if GPUMC_NVSHMEM
    static MPI_Comm world;
    world = MPI_COMM_WORLD;
    gpumc_symmetric *started = symmetric; /* until it is ready, sums go through MPI */
    int status = started ? EXIT_SUCCESS : checked(gpumc_symmetric_start(options, &world, &started));
    symmetric = started;
    return status;
#else
    (void)options;
    return complain(EXIT_USAGE, "--reduce nvshmem needs a build with -DGPUMC_NVSHMEM=ON");
#endif
}

int team_join(const arguments *given, gpumc_options *options) {
    const char *way = arguments_value(given, "reduce");
    if (way && strcasecmp(way, "mpi") != 0 && strcasecmp(way, "nvshmem") != 0)
        return complain(EXIT_USAGE, "--reduce: '%s' is not mpi or nvshmem", way);
    if (way && !ranks.size)
        start();
    if (!ranks.size)
        return EXIT_SUCCESS;
    meet(STEP_JOIN, fingerprint_of(given));
    gpumc_options_set_team(options, &ranks);
    return way && strcasecmp(way, "nvshmem") == 0 ? start_symmetric(options) : EXIT_SUCCESS;
}

/* Every rank parses as the bytes arrive, so the library's limits stop an endless input on all at once. */
static ssize_t read_together(void *file, char *bytes, size_t most) {
    int count = 0; /* or minus the error */
    most = most < READ_BYTES ? most : READ_BYTES;
    if (file) {
        count = (int)fread(bytes, 1, most, file);
        count = ferror(file) ? -errno : count;
    }
    meet(STEP_READ, most);
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (count < 0) {
        errno = -count;
        return -1;
    }
    MPI_Bcast(bytes, count, MPI_CHAR, 0, MPI_COMM_WORLD);
    return count;
}

FILE *team_share_input(FILE *file) {
    static char buffer[READ_BYTES];
    if (ranks.size <= 1)
        return file;
    FILE *shared = allocated(fopencookie(file, "r", (cookie_io_functions_t){.read = read_together}));
    setvbuf(shared, buffer, _IOFBF, sizeof buffer);
    return shared;
}
