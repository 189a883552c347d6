/* A team of one, for programs built without MPI. */
#include "command/messages.h"
#include "command/team.h"
#include "launcher.h"

#include <stdlib.h>

/* It is no error, since each process may have its own book. */
int team_start(void) {
    if (get_launched_rank() > 0 || is_one_of_several_slurm_tasks())
        return complain(EXIT_SUCCESS,
                        "this is one of several processes, and each runs its whole job; sharing "
                        "one job needs a build with -DGPUMC_MPI=ON");
    return EXIT_SUCCESS;
}

int team_finish(int status) {
    return status;
}

bool team_leads(void) {
    return true;
}

bool team_is_launched(void) {
    return false;
}

int team_join(const arguments *given, gpumc_options *options) {
    (void)options;
    return arguments_value(given, "reduce")
               ? complain(EXIT_USAGE, "--reduce needs a build with -DGPUMC_MPI=ON")
               : EXIT_SUCCESS;
}

FILE *team_share_input(FILE *file) {
    return file;
}
