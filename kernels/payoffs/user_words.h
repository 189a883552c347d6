/* The words that a user's file is written in; see docs/payoffs.md. The file follows this one. */
#ifndef GPUMC_USER_WORDS_H
#define GPUMC_USER_WORDS_H

#include "kernels/payoffs/user.h"

typedef user_parameters parameters;
typedef user_state state;

/* The host has read the names. Here the state's first values are worked out. */
#define PARAMETERS(...)
#define STATE(...)                                                                                           \
    GPU_PLAIN_FUNCTION state user_begin(parameters p) {                                                      \
        real USER_STATE_AT_ZERO;                                                                             \
        (void)(__VA_ARGS__);                                                                                 \
        state user_first = {USER_STATE};                                                                     \
        return user_first;                                                                                   \
    }

#undef NAN
#define NAN gpu_bits_float(0x7FC00000U)

/* The kernels' own functions, which vectorise, with C's results outside their domains. */
GPU_FUNCTION real user_exp(real x) {
    return x <= EXP_LIMIT ? real_exp(x) : x * (real)INFINITY;
}

GPU_FUNCTION real user_log(real x) {
    return x > 0 && x < (real)INFINITY ? real_log(x) : x < 0 ? (real)NAN : (x - 1) * (real)INFINITY;
}

/* A NaN must reach the result, on every device. Two selections vectorise, where one on `||` does not. */
GPU_FUNCTION real user_max(real a, real b) {
    const real larger = a > b ? a : b;
    return a != a ? a : larger;
}

GPU_FUNCTION real user_min(real a, real b) {
    const real smaller = a < b ? a : b;
    return a != a ? a : smaller;
}

#define exp(x) user_exp(x)
#define log(x) user_log(x)
#define sqrt(x) real_sqrt(x)
#define fabs(x) real_abs(x)
#define abs(x) real_abs(x)
#define fmax(a, b) user_max(a, b)
#define fmin(a, b) user_min(a, b)
#define max(a, b) user_max(a, b)
#define min(a, b) user_min(a, b)
#if REAL_BITS == 32
#define pow(x, y) powf(x, y)
#else
#define pow(x, y) pow((double)(x), (double)(y))
#endif

#undef R
#undef FAR
#undef TINY

GPU_PLAIN_C_FOLLOWS

#if GPU_DEVICE_CODE
#include "gpu_plain_c.h"
#include "kernels/payoffs/user_cpp.h"
#endif

#endif
