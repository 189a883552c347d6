/* The part of HIP's host interface that the layer uses, for one emulated device. All memory is the host's,
 * and every call finishes before it returns. */
#ifndef EMULATOR_HIP_RUNTIME_API_H
#define EMULATOR_HIP_RUNTIME_API_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    hipSuccess,
    hipErrorOutOfMemory,
    hipErrorInvalidConfiguration,
    hipErrorInvalidDevice,
    hipErrorNoDevice,
    hipErrorInsufficientDriver,
    hipErrorNoBinaryForGpu,
    hipErrorInvalidDeviceFunction,
    hipErrorInvalidImage,
    hipErrorInvalidKernelFile,
    EMULATOR_DIVERGENT_BARRIER,
    EMULATOR_DIVERGENT_SHUFFLE
} hipError_t;

enum { hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice };
enum { hipStreamNonBlocking, hipHostMallocPortable };
enum { hipFuncAttributeMaxDynamicSharedMemorySize, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES };

typedef void *hipStream_t, *hipEvent_t, *hipModule_t, *hipFunction_t, *hipDeviceptr_t;

typedef struct {
    char name[256], gcnArchName[256];
    int multiProcessorCount, maxThreadsPerMultiProcessor, warpSize, pciDomainID, pciBusID, pciDeviceID;
    size_t totalGlobalMem;
} hipDeviceProp_t;

typedef struct {
    int maxThreadsPerBlock;
    size_t localSizeBytes;
} hipFuncAttributes;

const char *hipGetErrorString(hipError_t error);
hipError_t hipGetLastError(void);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *index);
hipError_t hipSetDevice(int index);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int index);
hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes);
hipError_t hipMalloc(void **pointer, size_t bytes);
hipError_t hipFree(void *pointer);
hipError_t hipMemcpy(void *target, const void *source, size_t bytes, int kind);
hipError_t hipMemsetAsync(void *target, int value, size_t bytes, hipStream_t stream);
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel);
hipError_t hipFuncSetAttribute(const void *kernel, int attribute, int value);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                        size_t shared_bytes);

#define HIP_SYMBOL(symbol) (&(symbol))
#define hipHostMalloc(pointer, bytes, flags) hipMalloc(pointer, bytes)
#define hipHostFree hipFree
#define hipStreamDestroy hipStreamSynchronize
#define hipMemcpyAsync(target, source, bytes, kind, stream)                                                  \
    ((void)(stream), hipMemcpy(target, source, bytes, kind))
#define hipMemcpyToSymbolAsync(symbol, source, bytes, offset, kind, stream)                                  \
    hipMemcpyAsync((char *)(symbol) + (offset), source, bytes, kind, stream)

/* The layer's headers name these, and no emulated program calls them. */
hipError_t hipEventCreate(hipEvent_t *event);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags);
hipError_t hipFuncGetAttribute(int *value, int attribute, hipFunction_t kernel);
hipError_t hipModuleLoadData(hipModule_t *module, const void *code);
hipError_t hipModuleUnload(hipModule_t module);
hipError_t hipModuleGetFunction(hipFunction_t *kernel, hipModule_t module, const char *name);
hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *bytes, hipModule_t module, const char *name);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t kernel, int threads,
                                                              size_t shared_bytes);
hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned blocks_x, unsigned blocks_y,
                                 unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                                 unsigned threads_z, unsigned shared_bytes, hipStream_t stream,
                                 void **arguments, void **extra);

#ifdef __cplusplus
}
#endif

#endif
