/* Uniforms and standard normals from random words, without branches. gpu_real.h includes this once for each
 * precision. */

typedef struct {
    GPU_REAL first, second;
} GPU_REAL_NAME(normal_pair);

/* Strictly between 0 and 1. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(word_to_uniform)(uint32_t word) {
    return GPU_REAL_NAME(min)((GPU_REAL)(int32_t)(word >> 1) * 0x1p-31F + 0x1p-32F,
                              GPU_REAL_BITS == 32 ? 1 - 0x1p-24F : 1);
}

/* The normal quantile of (word + 1/2) / 2^32. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME(word_to_normal)(uint32_t word) {
    const int32_t upper_half = (int32_t)word >> 31;
    const GPU_REAL tails = (GPU_REAL)((int32_t)word ^ upper_half) * 0x1p-31F + 0x1p-32F;
    const GPU_REAL x = 30 * GPU_REAL_NAME(reciprocal)(10 - GPU_REAL_NAME(log)(tails * (2 - tails))) - 2;
    const GPU_REAL size = (1 - tails) * GPU_REAL_NAME(quantile_polynomial)(x);
    return upper_half ? size : -size;
}

#if GPU_REAL_BITS == 32

#define GPU_PI_FLOAT 3.14159265359F

/* The Box-Muller transform for |angle| <= pi / 2. The radius takes the sign of its word. A caller can share
 * the cosines between a GPU's special-function unit and a polynomial, so that neither unit waits. */
GPU_FUNCTION gpu_normal_pair_float gpu_angle_to_normals_float(uint32_t radius_word, float angle,
                                                              bool hardware_cosine) {
    const float odd = (float)(int32_t)(radius_word | 1); /* a uniform, times 2^31 */
    const float square = angle * angle;
#if GPU_HARDWARE_MATH
    const float size =
        gpu_sqrt_float(fabsf((float)(62 * GPU_LN2) - (float)(2 * GPU_LN2) * gpu_fast_log2(fabsf(odd))));
    const float sine = gpu_fast_sin(angle);
    const float cosine = hardware_cosine ? gpu_fast_cos(angle) : gpu_cos_polynomial_float(square);
#else
    const float size = gpu_sqrt_float(-2 * gpu_log_float(fabsf(odd) * 0x1p-31F));
    const float sine = angle * gpu_sin_polynomial_float(square), cosine = gpu_cos_polynomial_float(square);
    (void)hardware_cosine;
#endif
    const float radius = copysignf(size, odd);
    const gpu_normal_pair_float pair = {radius * cosine, radius * sine};
    return pair;
}

GPU_FUNCTION gpu_normal_pair_float gpu_words_to_normals_float(uint32_t radius_word, uint32_t angle_word) {
    return gpu_angle_to_normals_float(radius_word, (float)(int32_t)angle_word * (GPU_PI_FLOAT * 0x1p-32F),
                                      true);
}

#else

/* The Box-Muller transform with 52 bits of radius, its sign, and 43 bits for an angle within half a turn. The
 * polynomials are short because they take half of that angle. */
GPU_FUNCTION gpu_normal_pair_double gpu_words_to_normals_double(uint32_t radius_high, uint32_t radius_low,
                                                                uint32_t angle_word) {
    const double uniform =
        gpu_bits_double((uint64_t)(radius_high >> 12 | 0x3ff00000U) << 32 | radius_low) - (1 - 0x1p-53);
    const double squared_radius = -2 * gpu_log_double(uniform);
    const double size = gpu_sqrt_by_double(squared_radius, squared_radius);
    const double half_turns =
        gpu_bits_double((uint64_t)((radius_high & 0x7ff) | 0x40700000U) << 32 | angle_word) - (0x1p8 + 0.25);
    const double square = half_turns * half_turns;
    const double cosine = gpu_near_cos_polynomial_double(square);
    const double sine = half_turns * gpu_near_sin_polynomial_double(square);
    const double radius =
        gpu_bits_double(gpu_double_bits(size) ^ (uint64_t)(radius_high << 20 & 0x80000000U) << 32);
    const gpu_normal_pair_double pair = {radius - radius * sine * sine, radius * sine * cosine};
    return pair;
}

#endif
