/* Stands in for the layer's header: threads are the processes, and the host's memory is symmetric. */
#ifndef GPU_SYMMETRIC_H
#define GPU_SYMMETRIC_H

#include "gpu.h"

bool gpu_symmetric_start(void *communicator);
void gpu_symmetric_stop(void);
void *gpu_symmetric_allocate(size_t bytes);
void gpu_symmetric_free(void *memory);
void gpu_symmetric_put(void *target, const void *source, size_t bytes, int rank, gpu_stream stream);
void gpu_symmetric_barrier(gpu_stream stream);

#endif
