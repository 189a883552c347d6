/* One frame of points for the live view. */
#ifndef GPUMC_SCATTER_H
#define GPUMC_SCATTER_H

#include "gpu.h"

/* Point i comes from stream i % streams, so that neighbouring lanes write side by side. */
typedef struct {
    uint64_t seed, first_stream;
    uint32_t count, streams; /* the second is a multiple of SCATTER_BLOCK */
    uint32_t *words;         /* two a point */
} scatter;

enum { SCATTER_BLOCK = 256 };

/* Both count the points inside the circle. The first makes the streams of one block. */
GPU_EXTERN_C uint64_t mc_scatter_on_cpu(const scatter *frame, uint32_t block);
GPU_EXTERN_C gpu_error mc_scatter_on_gpu(const scatter *frame, uint64_t *inside, gpu_stream stream);

#endif
