/* Continuously monitored single and double barriers, conditioned on the lead normal. Each step samples how
 * far its Brownian bridge overshoots, so that a path survives on an interval of the lead, as it does with
 * dates. */
#ifndef GPUMC_SAMPLED_BARRIER_H
#define GPUMC_SAMPLED_BARRIER_H

#include "kernels/payoffs/barrier.h"

enum { BARRIER_PREVIOUS_LEAD = BARRIER_HITS + 1 };

/* Keeps a product of two leads within single precision. */
#define MIN_LEAD R(1e-9)

GPU_FUNCTION void sampled_barrier_start(tile *t) {
    barrier_start(t);
    EACH_LANE (l)
        t->memory[BARRIER_PREVIOUS_LEAD][l] = 0;
}

/* A bridge whose ends lie `from` and `to` inside a barrier survives if from * to > variance * exponential
 * / 2. With `outward` 1 for an upper barrier and -1 for a lower one, this is the value of outward * z at
 * which it does not. */
GPU_FUNCTION real find_crossing_lead(const tile *t, int l, real level, real outward, real uniform) {
    const real from = outward * (level - t->step_start[l]), to = outward * (level - t->log_price[0][l]);
    const real half_exponential = R(0.5) * real_abs(real_log(real_max(uniform, TINY)));
    /* variance_towards(), solved for the level that the bridge just reaches, at the step's mean squared
     * length. */
    const real variance = t->step_variance[l], tilt = R(0.25) * outward * t->variance_slope;
    const real reach = half_exponential + R(0.25), cross = tilt * real_sqrt(variance * reach);
    const real tilted = variance + cross > 0 ? variance + 2 * cross + tilt * tilt * reach : 0;
    const real threshold = tilted * half_exponential;

    const real early = t->memory[BARRIER_PREVIOUS_LEAD][l] + MIN_LEAD, late = t->lead[l] + MIN_LEAD;
    const real sum = from * late + to * early, difference = from * late - to * early;
    const real root = real_sqrt(difference * difference + 4 * early * late * threshold);
    /* The quadratic's smaller root, in the form that does not cancel. */
    return (sum > 0 ? 2 * (from * to - threshold) : sum - root) *
           real_reciprocal(sum > 0 ? sum + root : 2 * early * late);
}

/* The two barriers take opposite ends of the uniform, since one step seldom crosses both. */
GPU_FUNCTION void sampled_barrier_observe(tile *t) {
    if (DRAW != DRAW_BY_BRIDGE)
        return;
    const real lower = t->terms->lower, upper = t->terms->upper;
    barrier_add_hits(t, 1);
    if (upper < FAR) {
        EACH_LANE (l)
            t->memory[BARRIER_HIGH][l] =
                real_min(t->memory[BARRIER_HIGH][l], find_crossing_lead(t, l, upper, 1, t->uniform[l]));
    }
    if (lower > -FAR) {
        EACH_LANE (l)
            t->memory[BARRIER_LOW][l] =
                real_max(t->memory[BARRIER_LOW][l], -find_crossing_lead(t, l, lower, -1, 1 - t->uniform[l]));
    }
    barrier_add_hits(t, -1);
    EACH_LANE (l)
        t->memory[BARRIER_PREVIOUS_LEAD][l] = t->lead[l];
}

GPU_FUNCTION void sampled_barrier_finish(tile *t, lane_reals value) {
    if (DRAW != DRAW_BY_BRIDGE)
        return;
    /* A jump in the last step may have crossed. */
    if (t->has_events) {
        barrier_add_alive(t, t->job->dates ? 1 : 0);
        barrier_narrow(t);
        barrier_add_alive(t, t->job->dates ? -1 : 0);
    }
    barrier_finish(t, value);
}

#endif
