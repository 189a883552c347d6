/* The MPI team as the library sees it, for timing its sum. */
#ifndef GPUMC_TEAM_RANKS_H
#define GPUMC_TEAM_RANKS_H

#include <gpumc/gpumc.h>

const gpumc_team *team_ranks(void);

#endif
