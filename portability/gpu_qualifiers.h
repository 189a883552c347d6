/* Basic types, and the words that mark kernels and their data. Needs no other header under NVRTC or hipRTC.
 */
#ifndef GPU_QUALIFIERS_H
#define GPU_QUALIFIERS_H

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define GPU_RUNTIME_COMPILED 1
/* Macros, since some versions of hipRTC have typedefs of their own under these names. */
#define int32_t int
#define uint32_t unsigned int
#define int64_t long long
#define uint64_t unsigned long long
#define ptrdiff_t long long
#ifndef NULL
#define NULL nullptr
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif
#else
#define GPU_RUNTIME_COMPILED 0
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#endif

#ifdef __cplusplus
#define GPU_EXTERN_C extern "C"
#else
#define GPU_EXTERN_C
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define GPU_DEVICE_CODE 1
#define GPU_FUNCTION static __device__ __forceinline__
#define GPU_HOST_FUNCTION static __host__ __device__ __forceinline__
#define GPU_KERNEL extern "C" __global__ void
#define GPU_LAUNCH_BOUNDS(threads) __launch_bounds__(threads)
#ifdef __HIP__
/* AMD counts wavefronts on each of four units, and its compiler spills to make room for a third. */
#define GPU_RESIDENT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, ((blocks) < 2 ? (blocks) : 2))
/* Its instructions have no 64-bit constant operands. */
#define GPU_DOUBLE_CONSTANTS_NEED_REGISTERS 1
#else
#define GPU_RESIDENT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#endif
#define GPU_CONSTANT __constant__
#define GPU_SHARED __shared__
#else
#define GPU_DEVICE_CODE 0
/* With a sanitizer's checks in it, a kernel that is all inline takes many minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define GPU_FUNCTION static inline __attribute__((unused))
#else
#define GPU_FUNCTION static inline __attribute__((always_inline, unused))
#endif
#define GPU_HOST_FUNCTION GPU_FUNCTION
#define GPU_KERNEL GPU_EXTERN_C void
#define GPU_LAUNCH_BOUNDS(threads)
#define GPU_RESIDENT_LAUNCH_BOUNDS(threads, blocks)
#define GPU_CONSTANT
#define GPU_SHARED static __thread
#endif

#ifndef GPU_DOUBLE_CONSTANTS_NEED_REGISTERS
#define GPU_DOUBLE_CONSTANTS_NEED_REGISTERS 0
#endif

/* In code that is compiled at run time, functions with no qualifier run on the GPU from GPU_PLAIN_C_FOLLOWS
 * on, and GPU_PLAIN_FUNCTION declares one beforehand. NVRTC is told so by an option. */
#ifdef __HIP__
#define GPU_PLAIN_C_FOLLOWS _Pragma("clang force_cuda_host_device begin")
#define GPU_PLAIN_FUNCTION GPU_HOST_FUNCTION
#else
#define GPU_PLAIN_C_FOLLOWS
#define GPU_PLAIN_FUNCTION GPU_FUNCTION
#endif

/* A CUDA or HIP file is compiled once for the host and once for each GPU architecture. */
#if defined(__CUDA_ARCH__) || (defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__))
#define GPU_DEVICE_PASS 1
#define GPU_UNROLL _Pragma("unroll")
#define GPU_NO_UNROLL _Pragma("unroll 1")
#else
#define GPU_DEVICE_PASS 0
#define GPU_UNROLL
#define GPU_NO_UNROLL
#endif

/* A CPU's loop over SIMD lanes is vectorised only if the loops inside it are gone. */
#if GPU_DEVICE_CODE
#define GPU_UNROLL_FOR_SIMD GPU_UNROLL
#else
#define GPU_UNROLL_FOR_SIMD _Pragma("GCC unroll 64")
#endif

typedef struct {
    uint32_t x, y, z;
} gpu_dim3;

GPU_HOST_FUNCTION gpu_dim3 gpu_make_dim3(uint32_t x, uint32_t y, uint32_t z) {
    const gpu_dim3 dimensions = {x, y, z};
    return dimensions;
}

#endif
