/* The host side of the cuda back end. Include gpu.h, not this. */
#ifndef GPU_CUDA_H
#define GPU_CUDA_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

#define GPU_BACKEND_NAME "cuda"
#define GPU_API(name) cuda##name
#define GPU_SYMBOL(symbol) symbol
/* clang-format off */
#define GPU_ENQUEUE_KERNEL(kernel, grid_size, block_size, shared_bytes, stream, ...) \
    (kernel)<<<(grid_size), (block_size), (shared_bytes), (stream)>>>(__VA_ARGS__)
/* clang-format on */

typedef struct cudaDeviceProp gpu_vendor_properties;
typedef struct cudaFuncAttributes gpu_vendor_attributes;

static inline bool gpu_means_no_device(gpu_error error) {
    return error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver ||
           error == cudaErrorStubLibrary;
}

static inline gpu_error gpu_identify(int index, const gpu_vendor_properties *properties,
                                     gpu_device_info *info) {
    (void)index;
    (void)snprintf(info->architecture, sizeof info->architecture, "sm_%d%d", properties->major,
                   properties->minor);
    memcpy(info->uuid, properties->uuid.bytes, sizeof info->uuid);
    return gpu_success;
}

static inline gpu_error gpu_allocate_host(void **pointer, size_t bytes) {
    return cudaHostAlloc(pointer, bytes, cudaHostAllocPortable);
}

static inline gpu_error gpu_free_host(void *pointer) {
    return cudaFreeHost(pointer);
}

#include "gpu_runtime.h"

#endif
