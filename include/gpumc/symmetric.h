/* A team's sum through symmetric device memory, with NVSHMEM. It is a library apart, gpumc_symmetric, so that
 * libgpumc needs neither NVSHMEM nor MPI. Every process of the team makes each call, from one thread. */
#ifndef GPUMC_SYMMETRIC_H
#define GPUMC_SYMMETRIC_H

#include "gpumc.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpumc_symmetric gpumc_symmetric;

/* The options have a team, and pick the GPU as they do for a run. `communicator` points to the team's
 * MPI_Comm. If it fails on one process, it does on all. */
gpumc_status gpumc_symmetric_start(const gpumc_options *options, void *communicator, gpumc_symmetric **made);

/* Replaces each word by its sum over all processes. After a failure the others may be left waiting. */
gpumc_status gpumc_symmetric_sum(gpumc_symmetric *self, uint64_t *words, size_t count);

void gpumc_symmetric_stop(gpumc_symmetric *self);

#ifdef __cplusplus
}
#endif

#endif
