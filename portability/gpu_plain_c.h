/* For plain C that is compiled at run time: between these two, static variables are in the device's memory.
 * NVRTC is told so by an option. */
#ifndef GPU_PLAIN_C_H
#define GPU_PLAIN_C_H

#ifdef __HIP__
#define GPU_PLAIN_DATA_BEGIN                                                                                 \
    _Pragma("clang attribute push(__attribute__((device)), apply_to = variable(is_global))")
#define GPU_PLAIN_DATA_END _Pragma("clang attribute pop")
#else
#define GPU_PLAIN_DATA_BEGIN
#define GPU_PLAIN_DATA_END
#endif

#endif
