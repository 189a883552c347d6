/* The scratch memory that a launch needs for each of its threads: its kernel's spills and indexed arrays. For
 * host code.
 *
 * AMD's runtime allocates it by the size of the grid, for up to 32 wavefronts on each compute unit, however
 * few can be resident. NVIDIA's driver reserves it whatever the grid, so there, as on a CPU, these report 0
 * bytes. */
#ifndef GPU_SCRATCH_H
#define GPU_SCRATCH_H

#include "gpu_compiler.h"

#if GPU_HAS_DEVICES && !GPU_COMPILER_IS_NVIDIAS

static inline gpu_error gpu_get_kernel_scratch(size_t *thread_bytes, const void *kernel) {
    hipFuncAttributes attributes;
    const gpu_error error = hipFuncGetAttributes(&attributes, kernel);
    *thread_bytes = error == gpu_success ? attributes.localSizeBytes : 0;
    return error;
}

static inline gpu_error gpu_get_module_scratch(size_t *thread_bytes, const gpu_module *loaded) {
    int bytes = 0;
    const gpu_error error = hipFuncGetAttribute(&bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, loaded->kernel);
    *thread_bytes = (size_t)bytes;
    return error;
}

#else

#define gpu_get_kernel_scratch(thread_bytes, kernel) ((void)(kernel), *(thread_bytes) = 0, gpu_success)
#define gpu_get_module_scratch(thread_bytes, loaded) ((void)(loaded), *(thread_bytes) = 0, gpu_success)

#endif
#endif
