/* The shape of a GPU baseline: a grid that just fills the device, each thread taking its share of the
 * samples. */
#ifndef BASELINES_TIMING_CUH
#define BASELINES_TIMING_CUH

#include "common.h"

#include <curand_kernel.h>
#include <gpu.h>

struct job {
    uint64_t samples;
    int steps;
    curandState *states; /* one XORWOW state a thread */
    double *sums;        /* of the samples, and of their squares */
};

GPU_FUNCTION uint32_t thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

GPU_FUNCTION uint32_t thread_count() {
    return gridDim.x * blockDim.x;
}

GPU_FUNCTION uint32_t my_samples(job job) {
    return (uint32_t)((job.samples + thread_count() - 1 - thread_number()) / thread_count());
}

GPU_FUNCTION void report(job job, double sum, double squares) {
    sum = gpu_block_sum_double(sum);
    squares = gpu_block_sum_double(squares);
    if (threadIdx.x == 0) {
        atomicAdd(&job.sums[0], sum);
        atomicAdd(&job.sums[1], squares);
    }
}

enum seeding { NO_STATES, XORWOW_STATES };

/* The value is `scale` times the mean sample. */
baseline time_kernel(void (*kernel)(job), seeding seeding, uint64_t samples, double scale);

#endif
