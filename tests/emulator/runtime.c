/* The emulated device's host calls. */
#include "scheduler.h"

#include <stdlib.h>
#include <string.h>

static constexpr size_t MEMORY_BYTES = (size_t)1 << 32;
static constexpr size_t ALLOCATION_ALIGNMENT = 256;

const char *hipGetErrorString(hipError_t error) {
    switch (error) {
    case hipSuccess:
        return "no error";
    case hipErrorOutOfMemory:
        return "out of memory";
    case EMULATOR_DIVERGENT_BARRIER:
        return "divergent barrier: the threads of a block did not all reach the same gpu_sync_block()";
    case EMULATOR_DIVERGENT_SHUFFLE:
        return "divergent shuffle: the lanes of a warp did not all reach the same shuffle or vote";
    default:
        return "invalid device or launch configuration";
    }
}

hipError_t hipGetDeviceCount(int *count) {
    *count = 1;
    return hipSuccess;
}

hipError_t hipGetDevice(int *index) {
    *index = 0;
    return hipSuccess;
}

hipError_t hipSetDevice(int index) {
    return index == 0 ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int index) {
    *properties = (hipDeviceProp_t){.name = "emulator",
                                    .gcnArchName = "emulator",
                                    .multiProcessorCount = 1,
                                    .maxThreadsPerMultiProcessor = EMULATOR_MAX_THREADS,
                                    .warpSize = emulator_get_warp_size(),
                                    .totalGlobalMem = MEMORY_BYTES};
    return hipSetDevice(index);
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = *total_bytes = MEMORY_BYTES;
    return hipSuccess;
}

/* Fresh memory holds NaNs, so that reading it before writing it changes a result. */
hipError_t hipMalloc(void **pointer, size_t bytes) {
    if (posix_memalign(pointer, ALLOCATION_ALIGNMENT, bytes) != 0)
        return hipErrorOutOfMemory;
    return hipMemsetAsync(*pointer, 0xFF, bytes, nullptr);
}

hipError_t hipFree(void *pointer) {
    free(pointer);
    return hipSuccess;
}

hipError_t hipMemcpy(void *target, const void *source, size_t bytes, int) {
    memcpy(target, source, bytes);
    return hipSuccess;
}

hipError_t hipMemsetAsync(void *target, int value, size_t bytes, hipStream_t) {
    memset(target, value, bytes);
    return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned) {
    *stream = nullptr;
    return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t) {
    return hipSuccess;
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *) {
    *attributes = (hipFuncAttributes){.maxThreadsPerBlock = EMULATOR_MAX_THREADS};
    return hipSuccess;
}

hipError_t hipFuncSetAttribute(const void *, int, int) {
    return hipSuccess;
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *, int, size_t) {
    *blocks = 1;
    return hipSuccess;
}
