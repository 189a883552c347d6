/* Payoffs in the form that users write: parameters, state, and functions of one path that return cash. This
 * is what those functions see; script_hooks.h joins them to the walk. */
#ifndef GPUMC_SCRIPT_H
#define GPUMC_SCRIPT_H

#include "kernels/tile.h"

/* Built-in scripts serve any number of assets, so they look at `worst` and `best` alone. */
#ifdef USER_ASSETS
#define SCRIPT_ASSETS USER_ASSETS
#else
#define SCRIPT_ASSETS 1
#endif

typedef struct {
    real price[SCRIPT_ASSETS], initial[SCRIPT_ASSETS];
    real worst, best; /* of price / initial */
    real time;
    int assets, index, count;
    int last, blurred;
    real sharpness; /* see above() */
} fixing;

/* 1 if x >= level, and else 0. For Greeks the step is spread out, by a kernel whose first three moments
 * vanish: a payoff that is linear in it keeps its mean to fourth order, and loses its jump. */
GPU_FUNCTION real above(fixing now, real x, real level) {
    if (!now.blurred)
        return x >= level ? 1 : 0;
    const real u = real_clamp((x - level) * now.sharpness * real_reciprocal(real_abs(level) + TINY), -1, 1);
    return R(0.5) + u * (R(45. / 32) + u * u * (R(-50. / 32) + u * u * R(21. / 32)));
}

GPU_FUNCTION const script_terms *script_of(const tile *t) {
    return JOB_TABLE(script_terms, t->job, t->job->script);
}

GPU_FUNCTION const script_date *script_date_at(const tile *t, int index) {
    return JOB_TABLE(script_date, t->job, t->job->dates) + index;
}

/* All but the prices. */
GPU_FUNCTION fixing fixing_at(const tile *t, int index) {
    const script_date *date = script_date_at(t, index);
    fixing now;
    UNROLL_IN_LANE
    for (int i = 0; i < SCRIPT_ASSETS; i++)
        now.price[i] = now.initial[i] = JOB_TABLE(real, t->job, script_of(t)->initial)[i];
    now.worst = date->worst;
    now.best = date->best;
    now.time = date->time;
    now.assets = SCRIPT_ASSETS;
    now.index = index;
    now.count = script_of(t)->count;
    now.last = index + 1 == now.count;
    now.sharpness = date->sharpness;
    now.blurred = date->sharpness > 0;
    return now;
}

GPU_FUNCTION fixing past_fixing(const tile *t, int index) {
    const real *prices = JOB_TABLE(real, t->job, script_of(t)->past) + (ptrdiff_t)(index * t->assets);
    fixing now = fixing_at(t, index);
    UNROLL_IN_LANE
    for (int i = 0; i < SCRIPT_ASSETS; i++)
        now.price[i] = prices[i];
    return now;
}

/* A script's prices are counted in their initial levels. */
GPU_FUNCTION void log_extremes(const tile *t, lane_reals lowest, lane_reals highest) {
    EACH_LANE (l)
        lowest[l] = highest[l] = t->log_price[0][l];
    EACH_ASSET (i, t->assets) {
        if (i == 0)
            continue;
        EACH_LANE (l) {
            lowest[l] = real_min(lowest[l], t->log_price[i][l]);
            highest[l] = real_max(highest[l], t->log_price[i][l]);
        }
    }
}

/* The compiler drops the exponentials that a script does not look at. */
GPU_FUNCTION fixing fixing_on_path(const fixing *date, const tile *t, int l, real lowest, real highest) {
    fixing now = *date;
    UNROLL_IN_LANE
    for (int i = 0; i < SCRIPT_ASSETS; i++)
        now.price[i] = now.initial[i] * real_exp(t->log_price[i][l]);
    now.worst = real_exp(lowest);
    now.best = real_exp(highest);
    return now;
}

#endif
