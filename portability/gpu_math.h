/* Bit casts, and the GPU's one-instruction approximations. */
#ifndef GPU_MATH_H
#define GPU_MATH_H

#include "gpu_qualifiers.h"

typedef union {
    float value;
    uint32_t bits;
} gpu_float_view;

typedef union {
    double value;
    uint64_t bits;
} gpu_double_view;

GPU_HOST_FUNCTION uint32_t gpu_float_bits(float value) {
    gpu_float_view view;
    view.value = value;
    return view.bits;
}

GPU_HOST_FUNCTION float gpu_bits_float(uint32_t bits) {
    gpu_float_view view;
    view.bits = bits;
    return view.value;
}

GPU_HOST_FUNCTION uint64_t gpu_double_bits(double value) {
    gpu_double_view view;
    view.value = value;
    return view.bits;
}

GPU_HOST_FUNCTION double gpu_bits_double(uint64_t bits) {
    gpu_double_view view;
    view.bits = bits;
    return view.value;
}

GPU_HOST_FUNCTION uint32_t gpu_reverse_bits(uint32_t x) {
#if GPU_DEVICE_PASS
    return __brev(x);
#else
    x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
    x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
    x = (x & 0x0F0F0F0FU) << 4 | (x >> 4 & 0x0F0F0F0FU);
    x = (x & 0x00FF00FFU) << 8 | (x >> 8 & 0x00FF00FFU);
    return x << 16 | x >> 16;
#endif
}

/* a * b + c. Left to itself, nvcc widens a constant b and spends an instruction on its upper half. */
GPU_FUNCTION uint64_t gpu_multiply_add_wide(uint32_t a, uint32_t b, uint32_t c) {
#if GPU_DEVICE_PASS && !defined(__HIP__)
    uint64_t result;
    asm("{ .reg .b64 c; mov.b64 c, {%3, 0}; mad.wide.u32 %0, %1, %2, c; }"
        : "=l"(result)
        : "r"(a), "r"(b), "r"(c));
    return result;
#else
    return (uint64_t)a * b + c;
#endif
}

/* Each line below gives a function as a PTX instruction and its operand, as an AMD builtin, and in plain C.
 */
#if defined(__HIP__)
#define GPU_APPROXIMATION(type, name, ptx, operand, amd, plain)                                              \
    GPU_FUNCTION type name(type x) {                                                                         \
        return amd;                                                                                          \
    }
#elif GPU_DEVICE_CODE
#define GPU_PTX_REGISTER_float "f"
#define GPU_PTX_REGISTER_double "d"
#define GPU_APPROXIMATION(type, name, ptx, operand, amd, plain)                                              \
    GPU_FUNCTION type name(type x) {                                                                         \
        type y;                                                                                              \
        asm(ptx " %0, %1;" : "=" GPU_PTX_REGISTER_##type(y) : GPU_PTX_REGISTER_##type(operand));             \
        return y;                                                                                            \
    }
#else
#define GPU_APPROXIMATION(type, name, ptx, operand, amd, plain)                                              \
    GPU_FUNCTION type name(type x) {                                                                         \
        return plain;                                                                                        \
    }
#endif

/* clang-format off */
/* Good to about 22 bits; for the logarithm near 1 and for the sine, in absolute terms. Subnormals count as 0. */
GPU_APPROXIMATION(float, gpu_fast_log2, "lg2.approx.ftz.f32", x, __builtin_amdgcn_logf(x), log2f(x))
GPU_APPROXIMATION(float, gpu_fast_exp2, "ex2.approx.ftz.f32", x, __builtin_amdgcn_exp2f(x), exp2f(x))
GPU_APPROXIMATION(float, gpu_fast_sqrt, "sqrt.approx.ftz.f32", x, __builtin_amdgcn_sqrtf(x), sqrtf(x))
GPU_APPROXIMATION(float, gpu_fast_rsqrt, "rsqrt.approx.ftz.f32", x, __builtin_amdgcn_rsqf(x), 1 / sqrtf(x))
GPU_APPROXIMATION(float, gpu_fast_reciprocal, "rcp.approx.ftz.f32", x, __builtin_amdgcn_rcpf(x), 1 / x)

/* For |x| <= pi. AMD's instructions take whole turns. */
GPU_APPROXIMATION(float, gpu_fast_sin, "sin.approx.ftz.f32", x, __builtin_amdgcn_sinf(0.159154943F * x), sinf(x))
GPU_APPROXIMATION(float, gpu_fast_cos, "cos.approx.ftz.f32", x, __builtin_amdgcn_cosf(0.159154943F * x), cosf(x))

/* Good to about 20 bits: the start of a Newton iteration. */
GPU_APPROXIMATION(double, gpu_rough_rsqrt, "rsqrt.approx.ftz.f64", x, __builtin_amdgcn_rsq(x), 1 / sqrt(x))
GPU_APPROXIMATION(double, gpu_rough_reciprocal, "rcp.approx.ftz.f64", x, __builtin_amdgcn_rcp(x), 1 / x)
/* clang-format on */

#endif
