/* The standard normal law. */
#ifndef GPUMC_NORMAL_H
#define GPUMC_NORMAL_H

#include "kernels/maths/elementary.h"

GPU_FUNCTION real normal_density(real z) {
    return R(0.398942280401432678) * real_exp(R(-0.5) * z * z);
}

/* Keeps its relative accuracy in the lower tail. */
GPU_FUNCTION real normal_cdf(real z) {
    real distance = real_min(real_abs(z), 40), inverse = real_reciprocal(distance + 4);
    real tail =
        real_exp(R(-0.5) * distance * distance) * inverse * REAL_NAME(mills_polynomial)(1 - 8 * inverse);
    return z < 0 ? tail : 1 - tail;
}

/* The chance of (low, high), accurate in both tails; 0 if the interval is empty. */
GPU_FUNCTION real normal_mass(real low, real high) {
    bool mirrored = low + high > 0;
    real mass = normal_cdf(mirrored ? -low : high) - normal_cdf(mirrored ? -high : low);
    return high > low ? mass : 0;
}

/* -log N(-z), an exponential variate that rises with z. It holds from -0.45, below which Heston's
 * scheme draws 0, to 6.5. */
GPU_FUNCTION real normal_to_exponential(real z) {
    return REAL_NAME(exponential_polynomial)(real_clamp(z * R(1 / 7.0) + R(0.45 / 7), 0, 1));
}

#define word_to_uniform REAL_NAME(word_to_uniform)
#define word_to_normal REAL_NAME(word_to_normal)

#endif
