/* Floating-strike lookbacks. The memory is the lowest value of side * log price. */
#ifndef GPUMC_LOOKBACK_H
#define GPUMC_LOOKBACK_H

#include "kernels/tile.h"

GPU_FUNCTION void lookback_start(tile *t) {
    const real extreme = t->terms->side * t->terms->extreme;
    EACH_LANE (l)
        t->memory[0][l] = extreme;
}

GPU_FUNCTION void lookback_observe(tile *t) {
    const real side = t->terms->side;
    EACH_LANE (l)
        t->memory[0][l] = real_min(t->memory[0][l], side * t->log_price[0][l]);
}

GPU_FUNCTION void lookback_finish(tile *t, lane_reals value) {
    const real side = t->terms->side;
    EACH_LANE (l)
        value[l] = real_max(0, side * (real_exp(t->log_price[0][l]) - real_exp(side * t->memory[0][l])));
}

#define watched_lookback_start lookback_start
#define watched_lookback_finish lookback_finish

/* Draws the extreme of the step's bridge from its exact law. */
GPU_FUNCTION real bridge_lowest(const tile *t, int l, real side, real variance) {
    const real from = side * t->step_start[l], to = side * t->log_price[0][l];
    const real overshoot = 2 * variance * real_abs(real_log(t->uniform[l]));
    return R(0.5) * (from + to - real_sqrt((to - from) * (to - from) + overshoot));
}

GPU_FUNCTION void watched_lookback_observe(tile *t) {
    const real side = t->terms->side;
    lane_reals variance;
    EACH_LANE (l)
        variance[l] = t->step_variance[l];
    if (t->tilted) {
        EACH_LANE (l)
            variance[l] = variance_towards(t, l, side * bridge_lowest(t, l, side, variance[l]));
    }
    EACH_LANE (l)
        t->memory[0][l] = real_min(t->memory[0][l], bridge_lowest(t, l, side, variance[l]));
}

#endif
