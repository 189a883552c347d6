/* One spelling for CUDA, HIP and the CPU; see docs/layer.md.
 *
 * The build defines GPU_BACKEND_CUDA, GPU_BACKEND_HIP or GPU_BACKEND_CPU. The host calls work from plain C.
 * In a GPU build, launches and copies to constants belong in the file that holds the kernel. */
#ifndef GPU_H
#define GPU_H

#include "gpu_atomic.h"
#include "gpu_index.h"
#include "gpu_qualifiers.h"
#include "gpu_reduce.h"
#include "gpu_warp.h"

#if !GPU_RUNTIME_COMPILED

typedef int gpu_error;
enum { gpu_success = 0 };

typedef struct {
    char name[256];
    char architecture[64]; /* such as sm_90 or gfx90a */
    int processors, max_threads_per_processor, warp_size;
    size_t memory_bytes;
    unsigned char uuid[16];
} gpu_device_info;

#if defined(GPU_BACKEND_CUDA)
#include "gpu_cuda.h"
#elif defined(GPU_BACKEND_HIP)
#include "gpu_hip.h"
#elif defined(GPU_BACKEND_CPU)
#include "gpu_cpu.h"
#else
#error "Define GPU_BACKEND_CUDA, GPU_BACKEND_HIP or GPU_BACKEND_CPU, or link the CMake target gpumc::layer."
#endif

/* These take the address of a pointer of any type. */
#define gpu_malloc(pointer, bytes) gpu_allocate((void **)(pointer), bytes)
#define gpu_malloc_host(pointer, bytes) gpu_allocate_host((void **)(pointer), bytes)

#define gpu_launch(kernel, blocks, threads, stream, ...)                                                     \
    gpu_launch_3d(kernel, gpu_make_dim3(blocks, 1, 1), gpu_make_dim3(threads, 1, 1), 0, stream, __VA_ARGS__)

#endif
#endif
