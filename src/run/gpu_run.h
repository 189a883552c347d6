/* Runs work on one GPU. Items that use the same kernel share a launch. */
#ifndef GPUMC_RUN_GPU_RUN_H
#define GPUMC_RUN_GPU_RUN_H

#include "run/gpu_context.h"
#include "run/work.h"
#include <gpumc/gpumc.h>

/* Adds each item's sums to its tally. A `block_size` of 0 means by occupancy. */
[[nodiscard]] gpumc_status mc_gpu_run(int device, const work *items, size_t count, int block_size,
                                      tally *tallies);

/* Queues work that needs no Sobol points on a GPU that the caller holds, and drops its sums. */
[[nodiscard]] gpumc_status mc_gpu_start(gpu_context *gpu, const work *item, int block_size);

#endif
