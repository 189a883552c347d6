/* Defines the functions of gpu_real_*.h, once for each value of GPU_REAL_BITS that it is included with. Their
 * names end in _float for 32, and _double for 64. */
#include "gpu_math.h"

#if GPU_REAL_BITS == 32 && !defined(GPU_REAL_FLOAT_H)
#define GPU_REAL_FLOAT_H
#define GPU_REAL float
#define GPU_REAL_NAME(name) gpu_##name##_float
#define GPU_REAL_WORD uint32_t
#define GPU_REAL_TO_BITS gpu_float_bits
#define GPU_MANTISSA_BITS 23
#define GPU_EXPONENT_BIAS 127
#elif GPU_REAL_BITS == 64 && !defined(GPU_REAL_DOUBLE_H)
#define GPU_REAL_DOUBLE_H
#define GPU_REAL double
#define GPU_REAL_NAME(name) gpu_##name##_double
#define GPU_REAL_WORD uint64_t
#define GPU_REAL_TO_BITS gpu_double_bits
#define GPU_MANTISSA_BITS 52
#define GPU_EXPONENT_BIAS 1023
#endif

#ifdef GPU_REAL

#define GPU_LN2 0.693147180559945309417
#define GPU_EXP_LIMIT(bit_count) ((bit_count) == 32 ? 80 : 690)
#define GPU_HARDWARE_MATH (GPU_DEVICE_CODE && GPU_REAL_BITS == 32)

#include "gpu_real_polynomials.h"

#include "gpu_real_elementary.h"

#include "gpu_real_normal.h"

#undef GPU_REAL
#undef GPU_REAL_NAME
#undef GPU_REAL_WORD
#undef GPU_REAL_TO_BITS
#undef GPU_MANTISSA_BITS
#undef GPU_EXPONENT_BIAS
#undef GPU_HARDWARE_MATH

#endif
