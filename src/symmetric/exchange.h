/* Adding words over all processes, on their GPUs. */
#ifndef GPUMC_SYMMETRIC_EXCHANGE_H
#define GPUMC_SYMMETRIC_EXCHANGE_H

#include "gpu.h"

enum { EXCHANGE_WORDS = 1 << 20 };

typedef struct {
    int rank, size;
    uint64_t *memory; /* symmetric: the sums, then two inboxes, of EXCHANGE_WORDS each */
    unsigned rounds;
} exchange;

/* All take the process's GPU to be current. */
GPU_EXTERN_C bool mc_exchange_start(exchange *self, void *communicator);
GPU_EXTERN_C void mc_exchange_stop(exchange *self);

/* Queues the work that replaces the first `count` sums by their totals. */
GPU_EXTERN_C gpu_error mc_exchange_add(exchange *self, uint32_t count, gpu_stream stream);

#endif
