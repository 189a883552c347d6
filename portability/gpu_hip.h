/* The host side of the hip back end. Include gpu.h, not this. */
#ifndef GPU_HIP_H
#define GPU_HIP_H

#if GPU_DEVICE_CODE
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif
#include <stdio.h>
#include <string.h>

#define GPU_BACKEND_NAME "hip"
#define GPU_API(name) hip##name
#define GPU_SYMBOL(symbol) HIP_SYMBOL(symbol)
#define GPU_ENQUEUE_KERNEL(kernel, grid_size, block_size, shared_bytes, stream, ...)                         \
    [&] { hipLaunchKernelGGL(kernel, grid_size, block_size, shared_bytes, stream, __VA_ARGS__); }()

typedef hipDeviceProp_t gpu_vendor_properties;
typedef hipFuncAttributes gpu_vendor_attributes;

static inline bool gpu_means_no_device(gpu_error error) {
    return error == hipErrorNoDevice || error == hipErrorInsufficientDriver;
}

static inline gpu_error gpu_identify(int index, const gpu_vendor_properties *properties,
                                     gpu_device_info *info) {
#ifdef __HIP_PLATFORM_NVIDIA__
    (void)snprintf(info->architecture, sizeof info->architecture, "sm_%d%d", properties->major,
                   properties->minor);
    /* Here hipDeviceGetUuid() would need the driver's library at link time. */
    struct cudaDeviceProp native;
    gpu_error error = hipCUDAErrorTohipError(cudaGetDeviceProperties(&native, index));
    if (error == gpu_success)
        memcpy(info->uuid, native.uuid.bytes, sizeof info->uuid);
    return error;
#else
    /* Features follow the name, as in gfx90a:sramecc+:xnack-. */
    (void)snprintf(info->architecture, sizeof info->architecture, "%.*s",
                   (int)strcspn(properties->gcnArchName, ":"), properties->gcnArchName);
    /* AMD's Vulkan drivers name a card by its PCI address, and hipDeviceGetUuid() by its serial number. */
    const int address[4] = {properties->pciDomainID, properties->pciBusID, properties->pciDeviceID, 0};
    memcpy(info->uuid, address, sizeof info->uuid);
    (void)index;
    return gpu_success;
#endif
}

static inline gpu_error gpu_allocate_host(void **pointer, size_t bytes) {
    return hipHostMalloc(pointer, bytes, hipHostMallocPortable);
}

static inline gpu_error gpu_free_host(void *pointer) {
    return hipHostFree(pointer);
}

#include "gpu_runtime.h"

#endif
