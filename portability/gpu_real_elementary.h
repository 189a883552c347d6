/* Elementary functions with no branches or tables, so that they vectorise. In single precision a GPU uses its
 * special-function unit instead. gpu_real.h includes this once for each precision. */

GPU_FUNCTION GPU_REAL GPU_REAL_NAME(max)(GPU_REAL a, GPU_REAL b) {
#if GPU_HARDWARE_MATH
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

GPU_FUNCTION GPU_REAL GPU_REAL_NAME(min)(GPU_REAL a, GPU_REAL b) {
#if GPU_HARDWARE_MATH
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

GPU_FUNCTION GPU_REAL GPU_REAL_NAME(reciprocal)(GPU_REAL x) {
#if GPU_HARDWARE_MATH
    return gpu_fast_reciprocal(x);
#elif GPU_DEVICE_CODE
    GPU_REAL rough = gpu_rough_reciprocal(x), miss = 1 - x * rough;
    return rough + rough * (miss + miss * miss);
#else
    return 1 / x;
#endif
}

/* `positive` is x, or a tiny number if x is 0. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(sqrt_by)(GPU_REAL x, GPU_REAL positive) {
    (void)positive;
#if GPU_HARDWARE_MATH
    return gpu_fast_sqrt(x);
#elif GPU_DEVICE_CODE
    GPU_REAL inverse = gpu_rough_rsqrt(positive), rough = x * inverse, miss = 1 - rough * inverse;
    return rough + rough * miss * (0.5 + 0.375 * miss);
#elif GPU_REAL_BITS == 32
    return sqrtf(x);
#else
    return sqrt(x);
#endif
}

/* For x >= 0. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(sqrt)(GPU_REAL x) {
    return GPU_REAL_NAME(sqrt_by)(x, GPU_REAL_BITS == 32 ? x : (GPU_REAL)(x + 1e-300));
}

/* For x > 0, and not subnormal. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(log)(GPU_REAL x) {
#if GPU_HARDWARE_MATH
    return gpu_fast_log2(x) * (GPU_REAL)GPU_LN2;
#else
    const GPU_REAL shifter = (GPU_REAL)((GPU_REAL_WORD)1 << GPU_MANTISSA_BITS);
    const GPU_REAL_WORD root_half =
        GPU_REAL_TO_BITS((GPU_REAL)0x1.6a09ep-1); /* its low word is 0, which saves a GPU a carry */
    GPU_REAL_WORD bits = GPU_REAL_TO_BITS(x) + (GPU_REAL_TO_BITS(1) - root_half);
    /* Only a GPU converts integers to doubles cheaply. */
    GPU_REAL exponent = GPU_DEVICE_CODE || GPU_REAL_BITS == 32
                            ? (GPU_REAL)((int32_t)(bits >> GPU_MANTISSA_BITS) - GPU_EXPONENT_BIAS)
                            : GPU_REAL_NAME(bits)(GPU_REAL_TO_BITS(shifter) | bits >> GPU_MANTISSA_BITS) -
                                  (shifter + GPU_EXPONENT_BIAS);
    GPU_REAL mantissa =
        GPU_REAL_NAME(bits)((bits & (((GPU_REAL_WORD)1 << GPU_MANTISSA_BITS) - 1)) + root_half);
    if (GPU_REAL_BITS == 32)
        return exponent * (GPU_REAL)GPU_LN2 + (mantissa - 1) * GPU_REAL_NAME(log1p_polynomial)(mantissa - 1);
    GPU_REAL s = (mantissa - 1) * GPU_REAL_NAME(reciprocal)(mantissa + 1);
    return exponent * (GPU_REAL)GPU_LN2 + s * GPU_REAL_NAME(log_polynomial)(s * s);
#endif
}

GPU_FUNCTION GPU_REAL GPU_REAL_NAME(exp)(GPU_REAL x) {
#if GPU_HARDWARE_MATH
    return gpu_fast_exp2(x * (GPU_REAL)(1 / GPU_LN2));
#else
    /* Adding this leaves the nearest integer in the low bits. */
    const GPU_REAL rounder = (GPU_REAL)((GPU_REAL_WORD)3 << (GPU_MANTISSA_BITS - 1));
    const GPU_REAL ln2_head = (GPU_REAL)0.693145751953125, ln2_rest = (GPU_REAL)1.42860682030941723212e-6;
    GPU_REAL limited = GPU_REAL_NAME(min)(GPU_EXP_LIMIT(GPU_REAL_BITS), x);
    GPU_REAL shifted = limited * (GPU_REAL)(1 / GPU_LN2) + rounder, twos = shifted - rounder;
    GPU_REAL rest = limited - twos * ln2_head - twos * ln2_rest;
    GPU_REAL power = GPU_REAL_NAME(bits)(GPU_REAL_TO_BITS(1 + rest * GPU_REAL_NAME(exp_polynomial)(rest)) +
                                         (GPU_REAL_TO_BITS(shifted) << GPU_MANTISSA_BITS));
    return x < -GPU_EXP_LIMIT(GPU_REAL_BITS) ? 0 : power;
#endif
}
