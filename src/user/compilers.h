/* From a kernel's source to its code, through the cache. A fault in the source is GPUMC_INVALID, with the
 * compiler's messages. The caller frees `code`, whatever the status. */
#ifndef GPUMC_USER_COMPILERS_H
#define GPUMC_USER_COMPILERS_H

#include "input/buffer.h"

#define USER_KERNEL_SET "user_kernel_set"

/* A shared library for this processor, whose function USER_KERNEL_SET gives a cpu_kernel_set. */
[[nodiscard]] gpumc_status mc_compile_for_cpu(const char *source, buffer *code);

/* In a GPU build. It needs no device. */
[[nodiscard]] gpumc_status mc_compile_for_gpu(const char *source, const char *architecture, buffer *code);

#endif
