/* Lets HIP 5's NVIDIA headers compile against CUDA 13, so that the hip back end can be tested on an NVIDIA
 * card. It stands before them on the include path, and covers only for calls and fields that the layer never
 * uses. */
#ifndef GPU_HIP_ON_CUDA13_H
#define GPU_HIP_ON_CUDA13_H

#include <cuda.h>
#include <cuda_runtime.h>
#include <hip/hip_version.h>

#if CUDART_VERSION >= 13000 && HIP_VERSION_MAJOR < 6
#ifdef __cplusplus
template <class T, int dimensions, enum cudaTextureReadMode mode> struct texture;
#endif
struct textureReference;
struct cudaLaunchParams;

/* Fields that CUDA 13 dropped, each renamed to one that HIP 5 lacks. */
#define clockRate asyncEngineCount
#define memoryClockRate unifiedAddressing
#define computeMode computePreemptionSupported
#define cooperativeMultiDeviceLaunch streamPrioritiesSupported
#define kernelExecTimeoutEnabled globalL1CacheSupported

#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaBindTextureToArray(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaGraphAddDependencies(...) cudaErrorNotSupported
#define cudaGraphGetEdges(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependencies(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependentNodes(...) cudaErrorNotSupported
#define cudaGraphRemoveDependencies(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaStreamGetCaptureInfo_v2(...) cudaErrorNotSupported
#define cudaStreamUpdateCaptureDependencies(...) cudaErrorNotSupported
#define cudaUnbindTexture(...) cudaErrorNotSupported
#endif

#include_next <hip/hip_runtime_api.h>

#endif
