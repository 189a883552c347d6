/* Compiled code on disk, in a folder that only this user can write to. The cache is a convenience: when it
 * cannot be trusted, read or written, code is compiled afresh. */
#ifndef GPUMC_USER_CACHE_H
#define GPUMC_USER_CACHE_H

#include "input/buffer.h"

/* Makes `code`, which starts empty, from `source`. */
typedef gpumc_status (*compile_function)(const char *source, const void *context, buffer *code);

/* `compiler` describes all else that affects the code. The caller frees `code`, whatever the status. */
[[nodiscard]] gpumc_status mc_compile_cached(const char *source, const char *compiler,
                                             compile_function compile, const void *context, buffer *code);

#endif
