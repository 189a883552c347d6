/* Single and double barriers, watched always: each step multiplies in the chance that its bridge stays
 * inside. */
#ifndef GPUMC_WATCHED_BARRIER_H
#define GPUMC_WATCHED_BARRIER_H

#include "kernels/tile.h"

enum { WATCHED_ALIVE, WATCHED_HITS };

/* For a bridge whose ends lie `from` and `to` inside a barrier. */
GPU_FUNCTION real crossing_chance(real from, real to, real per_variance) {
    return real_exp(-2 * real_max(from, 0) * real_max(to, 0) * per_variance);
}

/* The method of images, summed until the terms vanish. */
GPU_FUNCTION void corridor_survival(const tile *t, const lane_reals step_variance, lane_reals survival) {
    const real lower = t->terms->lower, width = t->terms->upper - lower;
    lane_reals from, to, per_variance, variance;
    EACH_LANE (l) {
        from[l] = real_clamp(t->step_start[l] - lower, 0, width);
        to[l] = real_clamp(t->log_price[0][l] - lower, 0, width);
        per_variance[l] = real_reciprocal(step_variance[l] + TINY);
        /* With a variance of 16 squared widths the chance of staying inside is below 1e-30. */
        const bool hopeless = step_variance[l] > 16 * width * width || from[l] * (width - from[l]) <= 0 ||
                              to[l] * (width - to[l]) <= 0;
        variance[l] = hopeless ? -1 : step_variance[l];
        survival[l] = 1 - crossing_chance(from[l], to[l], per_variance[l]);
    }
    real shift = 0;
    do {
        shift += width;
        EACH_LANE (l) {
            const real rise = to[l] - from[l];
            survival[l] += crossing_chance(shift, shift + rise, per_variance[l]) +
                           crossing_chance(shift, shift - rise, per_variance[l]) -
                           crossing_chance(shift + from[l], shift + to[l], per_variance[l]) -
                           crossing_chance(shift - from[l], shift - to[l], per_variance[l]);
        }
    } while (any_above(variance, shift * shift / 18));
    EACH_LANE (l)
        survival[l] = variance[l] < 0 ? 0 : real_clamp(survival[l], 0, 1);
}

GPU_FUNCTION void watched_barrier_start(tile *t) {
    EACH_LANE (l) {
        t->memory[WATCHED_ALIVE][l] = 1;
        t->memory[WATCHED_HITS][l] = 0;
    }
}

GPU_FUNCTION void watched_barrier_survive(tile *t, const lane_reals survival, real discount) {
    EACH_LANE (l) {
        t->memory[WATCHED_HITS][l] += discount * t->memory[WATCHED_ALIVE][l] * (1 - survival[l]);
        t->memory[WATCHED_ALIVE][l] *= survival[l];
    }
}

GPU_FUNCTION void watched_barrier_observe(tile *t) {
    const real lower = t->terms->lower, upper = t->terms->upper;
    lane_reals survival, step_variance;
    EACH_LANE (l)
        step_variance[l] = t->step_variance[l];
    if (t->tilted) {
        EACH_LANE (l) {
            const bool nearer_lower = t->step_start[l] + t->log_price[0][l] < lower + upper;
            step_variance[l] = variance_towards(t, l, nearer_lower ? lower : upper);
        }
    }
    if (lower > -FAR && upper < FAR) {
        corridor_survival(t, step_variance, survival);
    } else {
        const real level = lower > -FAR ? lower : upper, inward = lower > -FAR ? 1 : -1;
        EACH_LANE (l)
            survival[l] = 1 - crossing_chance(inward * (t->step_start[l] - level),
                                              inward * (t->log_price[0][l] - level),
                                              real_reciprocal(step_variance[l] + TINY));
    }
    watched_barrier_survive(t, survival, t->job->dates ? this_date(t)->discount : 0);
}

GPU_FUNCTION void watched_barrier_finish(tile *t, lane_reals value) {
    const job_terms c = *t->terms;
    /* A jump or dividend in the last step may have crossed. */
    lane_reals inside;
    EACH_LANE (l)
        inside[l] = t->log_price[0][l] > c.lower && t->log_price[0][l] < c.upper ? 1 : 0;
    watched_barrier_survive(t, inside, 1);
    EACH_LANE (l) {
        const real vanilla = real_max(0, c.side * (real_exp(t->log_price[0][l]) - c.strike));
        const real alive = t->memory[WATCHED_ALIVE][l];
        value[l] = c.knock_in != 0 ? vanilla * (1 - alive) + c.rebate * alive
                                   : vanilla * alive + c.rebate * t->memory[WATCHED_HITS][l];
    }
}

#endif
