/* The layer's elementary functions, in this compilation's precision. */
#ifndef GPUMC_ELEMENTARY_H
#define GPUMC_ELEMENTARY_H

#include "kernels/real.h"

#define GPU_REAL_BITS REAL_BITS
#include "gpu_real.h"
#undef GPU_REAL_BITS

#if REAL_BITS == 32
#define REAL_NAME(name) gpu_##name##_float
#define real_bits gpu_float_bits
#else
#define REAL_NAME(name) gpu_##name##_double
#define real_bits gpu_double_bits
#endif

#define EXP_LIMIT R(GPU_EXP_LIMIT(REAL_BITS))

#define real_max REAL_NAME(max)
#define real_min REAL_NAME(min)
#define real_reciprocal REAL_NAME(reciprocal)
#define real_sqrt REAL_NAME(sqrt)
#define real_log REAL_NAME(log)
#define real_exp REAL_NAME(exp)

GPU_FUNCTION real real_clamp(real x, real low, real high) {
    return real_min(real_max(x, low), high);
}

GPU_FUNCTION real real_abs(real x) {
#if REAL_BITS == 32
    return fabsf(x);
#else
    return fabs(x);
#endif
}

#endif
