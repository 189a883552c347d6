/* Device memory that another API, such as Vulkan, imports by file descriptor; see docs/layer.md. */
#ifndef GPU_SHARE_H
#define GPU_SHARE_H

#include "gpu.h"

#if !GPU_HAS_DEVICES

typedef struct {
    void *pointer;
    size_t bytes;
} gpu_shareable;

static inline gpu_error gpu_shareable_create(gpu_shareable *memory, size_t bytes, int *descriptor) {
    (void)bytes;
    memset(memory, 0, sizeof *memory);
    *descriptor = -1;
    return GPU_CPU_NO_SHARING;
}

static inline gpu_error gpu_shareable_destroy(gpu_shareable *memory) {
    (void)memory;
    return gpu_success;
}

#else

#ifdef __HIP_PLATFORM_AMD__
#define GPU_MAPPING(name, ...) ((gpu_error)hipMem##name(__VA_ARGS__))
#define GPU_MAPPING_TYPE(name) hipMem##name
#define GPU_MAPPING_NAME(for_cuda, for_hip) for_hip
#else
#include <cuda.h>
#include <dlfcn.h>

/* The runtime has loaded the driver by now. Linking it would stop a program from starting where there is
 * none. */
static inline void *gpu_driver_function(const char *name) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return NULL;
    void *function = dlsym(driver, name);
    (void)dlclose(driver);
    return function;
}

/* The driver numbers its errors as the runtime does. */
#define GPU_MAPPING(name, ...)                                                                               \
    (gpu_driver_function("cuMem" #name)                                                                      \
         ? (gpu_error)((__typeof__(&cuMem##name))gpu_driver_function("cuMem" #name))(__VA_ARGS__)            \
         : (gpu_error)GPU_API(ErrorNotSupported))
#define GPU_MAPPING_TYPE(name) CUmem##name
#define GPU_MAPPING_NAME(for_cuda, for_hip) for_cuda
#endif

#define GPU_BY_DESCRIPTOR                                                                                    \
    GPU_MAPPING_NAME(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, hipMemHandleTypePosixFileDescriptor)

typedef GPU_MAPPING_NAME(CUdeviceptr, void *) gpu_vendor_address;
typedef GPU_MAPPING_NAME(CUmemGenericAllocationHandle, hipMemGenericAllocationHandle_t) gpu_vendor_allocation;

typedef struct {
    void *pointer;
    size_t bytes; /* rounded up to the device's pages; the importer needs this size */
    gpu_vendor_allocation allocation;
    bool allocated, mapped;
} gpu_shareable;

/* Takes a zeroed or half-made one too. */
static inline gpu_error gpu_shareable_destroy(gpu_shareable *memory) {
    const gpu_vendor_address address = (gpu_vendor_address)memory->pointer;
    const gpu_error unmapped = memory->mapped ? GPU_MAPPING(Unmap, address, memory->bytes) : 0;
    const gpu_error released = memory->allocated ? GPU_MAPPING(Release, memory->allocation) : 0;
    const gpu_error freed = memory->pointer ? GPU_MAPPING(AddressFree, address, memory->bytes) : 0;
    memset(memory, 0, sizeof *memory);
    return unmapped ? unmapped : released ? released : freed;
}

static inline gpu_error gpu_shareable_allocate(gpu_shareable *memory, size_t bytes, int device) {
    GPU_MAPPING_TYPE(AllocationProp) wanted;
    memset(&wanted, 0, sizeof wanted);
    wanted.type = GPU_MAPPING_NAME(CU_MEM_ALLOCATION_TYPE_PINNED, hipMemAllocationTypePinned);
    wanted.location.type = GPU_MAPPING_NAME(CU_MEM_LOCATION_TYPE_DEVICE, hipMemLocationTypeDevice);
    wanted.location.id = device;
    wanted.GPU_MAPPING_NAME(requestedHandleTypes, requestedHandleType) = GPU_BY_DESCRIPTOR;
    size_t page = 0;
    gpu_error error = GPU_MAPPING(
        GetAllocationGranularity, &page, &wanted,
        GPU_MAPPING_NAME(CU_MEM_ALLOC_GRANULARITY_RECOMMENDED, hipMemAllocationGranularityRecommended));
    if (error != gpu_success)
        return error;
    memory->bytes = (bytes + page - 1) / page * page;
    error = GPU_MAPPING(Create, &memory->allocation, memory->bytes, &wanted, 0);
    memory->allocated = error == gpu_success;
    return error;
}

static inline gpu_error gpu_shareable_map(gpu_shareable *memory, int device) {
    gpu_vendor_address address = 0;
    gpu_error error = GPU_MAPPING(AddressReserve, &address, memory->bytes, 0, 0, 0);
    if (error != gpu_success)
        return error;
    memory->pointer = (void *)address;
    error = GPU_MAPPING(Map, address, memory->bytes, 0, memory->allocation, 0);
    if (error != gpu_success)
        return error;
    memory->mapped = true;
    GPU_MAPPING_TYPE(AccessDesc) access;
    memset(&access, 0, sizeof access);
    access.location.type = GPU_MAPPING_NAME(CU_MEM_LOCATION_TYPE_DEVICE, hipMemLocationTypeDevice);
    access.location.id = device;
    access.flags = GPU_MAPPING_NAME(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, hipMemAccessFlagsProtReadWrite);
    return GPU_MAPPING(SetAccess, address, memory->bytes, &access, 1);
}

/* On the current device. The descriptor is the caller's, to close or to hand over. */
static inline gpu_error gpu_shareable_create(gpu_shareable *memory, size_t bytes, int *descriptor) {
    memset(memory, 0, sizeof *memory);
    *descriptor = -1;
    int device = 0;
    gpu_error error = gpu_get_device(&device);
    if (error == gpu_success)
        error = gpu_free(NULL); /* starts the device */
    if (error == gpu_success)
        error = gpu_shareable_allocate(memory, bytes, device);
    if (error == gpu_success)
        error = gpu_shareable_map(memory, device);
    if (error == gpu_success)
        error = GPU_MAPPING(ExportToShareableHandle, descriptor, memory->allocation, GPU_BY_DESCRIPTOR, 0);
    if (error != gpu_success)
        (void)gpu_shareable_destroy(memory);
    return error;
}

#endif
#endif
