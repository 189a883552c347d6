/* Black's formula, not discounted. `bend` is the shape of its gamma, and peaks at 1. */
#ifndef GPUMC_EXERCISE_BLACK_H
#define GPUMC_EXERCISE_BLACK_H

#include "kernels/maths/normal.h"

typedef struct {
    real value, delta, bend;
} black;

GPU_FUNCTION black black_formula(real side, real strike, real log_strike, real log_forward, real deviation) {
    const real high = (log_forward - log_strike) * real_reciprocal(deviation + R(1e-9)) + R(0.5) * deviation;
    const real distance = real_min(real_abs(high), 40);
    black option;
    option.delta = normal_cdf(side * high);
    option.bend = real_exp(R(-0.5) * distance * distance);
    option.value =
        side * (real_exp(log_forward) * option.delta - strike * normal_cdf(side * (high - deviation)));
    return option;
}

#endif
