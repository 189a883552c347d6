/* The kernels' models and payoffs by name. Each is one file in models/ or payoffs/. */
#ifndef GPUMC_CATALOGUE_H
#define GPUMC_CATALOGUE_H

/* name, and the kinds of factor that it draws. It defines name_step(). */
#define MODELS(X)                                                                                            \
    X(lognormal, 1)                                                                                          \
    X(euler, 1)                                                                                              \
    X(heston, 2)                                                                                             \
    X(heston_euler, 2)                                                                                       \
    X(local_vol, 1)

/* What a payoff asks of the walk. */
enum {
    SEES_END = 0,
    SEES_DATES = 1,       /* name_observe() runs on each date, after jumps and dividends */
    SEES_STEPS = 2,       /* or after each step's diffusion */
    NEEDS_PRICES = 4,     /* not only their logs */
    NEEDS_UNIFORM = 8,    /* one a step */
    WALKS_TWICE = 16,     /* on the same numbers; name_finish() runs after each walk */
    INTEGRATES_LEAD = 32, /* it can be conditioned; see tile.h */
    HAS_EDGES = 64,       /* unless conditioned, its value jumps as prices move */
    TAKES_SEVERAL = 128   /* assets */
};

/* name and needs. It defines name_start(), name_observe() and name_finish(). */
#define PATH_PAYOFFS(X)                                                                                      \
    X(asian, SEES_DATES | NEEDS_PRICES)                                                                      \
    X(asian_residual, SEES_DATES | WALKS_TWICE)                                                              \
    X(geometric, SEES_DATES | INTEGRATES_LEAD)                                                               \
    X(barrier, SEES_DATES | INTEGRATES_LEAD | HAS_EDGES)                                                     \
    X(watched_barrier, SEES_STEPS)                                                                           \
    X(sampled_barrier, SEES_STEPS | NEEDS_UNIFORM | INTEGRATES_LEAD | HAS_EDGES)                             \
    X(autocall, SEES_DATES | HAS_EDGES | TAKES_SEVERAL)                                                      \
    X(cliquet, SEES_DATES)                                                                                   \
    X(lookback, SEES_DATES)                                                                                  \
    X(watched_lookback, SEES_STEPS | NEEDS_UNIFORM)

/* These define name_finish() alone. */
#define END_PAYOFFS(X)                                                                                       \
    X(basket, SEES_END | NEEDS_PRICES | INTEGRATES_LEAD | TAKES_SEVERAL)                                     \
    X(rainbow, SEES_END | NEEDS_PRICES | INTEGRATES_LEAD | TAKES_SEVERAL)                                    \
    X(range, SEES_END | INTEGRATES_LEAD | HAS_EDGES | TAKES_SEVERAL)

/* Only kernels that are compiled at run time have it, and they have no other. */
#define USER_PAYOFF(X) X(user, SEES_DATES | HAS_EDGES | TAKES_SEVERAL)

/* A call or put on the highest price, which only the walks in exercise/ have. */
#define EXERCISE_PAYOFF(X) X(exercise, SEES_DATES | NEEDS_PRICES | HAS_EDGES | TAKES_SEVERAL)

#define PAYOFFS(X) PATH_PAYOFFS(X) END_PAYOFFS(X) USER_PAYOFF(X) EXERCISE_PAYOFF(X)

#define AS_MODEL_ID(name, kinds) name##_model,
#define AS_PAYOFF_ID(name, needs) name##_payoff,
enum { MODELS(AS_MODEL_ID) any_model };
enum { PAYOFFS(AS_PAYOFF_ID) any_payoff, pi_points_payoff, pi_midpoint_payoff };

#include "kernels/real.h"

GPU_FUNCTION int model_kinds(int model) {
#define AS_KINDS(name, kinds) model == name##_model ? (kinds):
    return MODELS(AS_KINDS) 0;
}

/* A GPU's kernels for several assets leave out the payoffs on one. */
#define IS_PAYOFF(payoff, name, needs)                                                                       \
    ((!GPU_DEVICE_CODE || ASSET_CAPACITY == 1 || ((needs) & TAKES_SEVERAL)) && (payoff) == name##_payoff)

GPU_FUNCTION int payoff_needs(int payoff) {
#define AS_NEEDS(name, needs) IS_PAYOFF(payoff, name, needs) ? (needs):
    return PAYOFFS(AS_NEEDS) 0;
}

#endif
