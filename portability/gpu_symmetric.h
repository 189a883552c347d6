/* Symmetric device memory, which one process's GPU writes on another's: NVSHMEM, through its host library
 * alone. These are the calls that also work where processes share a GPU. Its headers are not C, so this
 * belongs in a kernel's file. */
#ifndef GPU_SYMMETRIC_H
#define GPU_SYMMETRIC_H

#include "gpu.h"

#if !defined(GPU_BACKEND_CUDA) || !GPU_DEVICE_CODE
#error "Symmetric memory needs the cuda back end, and a file that gpu_kernel_sources compiles."
#endif

#include <nvshmem_host.h>

/* On the current device, with the processes of the MPI_Comm that `communicator` points to. */
static inline bool gpu_symmetric_start(void *communicator) {
    nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
    attributes.mpi_comm = communicator;
    return nvshmemx_hostlib_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes) == 0;
}

static inline void gpu_symmetric_stop(void) {
    nvshmemx_hostlib_finalize();
}

/* Every process calls these two. The first gives NULL on failure. */
static inline void *gpu_symmetric_allocate(size_t bytes) {
    return nvshmem_malloc(bytes);
}

static inline void gpu_symmetric_free(void *memory) {
    nvshmem_free(memory);
}

/* `target` is this process's address of the place that is written on process `rank`. */
static inline void gpu_symmetric_put(void *target, const void *source, size_t bytes, int rank,
                                     gpu_stream stream) {
    nvshmemx_putmem_on_stream(target, source, bytes, rank, stream);
}

/* Once a stream is past it, every process's earlier puts have landed. */
static inline void gpu_symmetric_barrier(gpu_stream stream) {
    nvshmemx_barrier_all_on_stream(stream);
}

#endif
