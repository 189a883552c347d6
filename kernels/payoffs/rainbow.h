/* A call or put on the highest or the lowest final price. */
#ifndef GPUMC_RAINBOW_H
#define GPUMC_RAINBOW_H

#include "kernels/payoffs/interval.h"

/* Adds what asset i pays on the interval of z where it is the highest (order 1) or the lowest (-1). */
GPU_FUNCTION void add_leader(const tile *t, int i, real order, lane_reals value) {
    const job_terms terms = *t->terms;
    lane_reals low, high;
    EACH_LANE (l) {
        low[l] = -FAR;
        high[l] = FAR;
    }
    EACH_ASSET (rival, t->assets) {
        if (rival == i)
            continue;
        const real tie_break = rival < i ? TINY : -TINY;
        EACH_LANE (l) {
            interval z = {low[l], high[l]};
            z = narrowed(z, order * (lead_of(t, i, l) - lead_of(t, rival, l)) + tie_break,
                         order * (t->log_price[rival][l] - t->log_price[i][l]));
            low[l] = z.low;
            high[l] = z.high;
        }
    }
    lane_reals width;
    EACH_LANE (l)
        width[l] = high[l] - low[l];
    if (!any_above(width, 0))
        return;
    EACH_LANE (l) {
        const interval z = {low[l], high[l]};
        value[l] += vanilla_on(z, &terms, t->log_price[i][l], nonzero_lead(t, i, l));
    }
}

GPU_FUNCTION void rainbow_finish(tile *t, lane_reals value) {
    const real order = t->terms->order;
    if (t->conditioned) {
        EACH_LANE (l)
            value[l] = 0;
        EACH_ASSET (i, t->assets)
            add_leader(t, i, order, value);
        return;
    }
    const real side = t->terms->side, strike = t->terms->strike;
    EACH_LANE (l)
        value[l] = order * t->price[0][l];
    EACH_ASSET (i, t->assets)
        EACH_LANE (l)
            value[l] = real_max(value[l], order * t->price[i][l]);
    EACH_LANE (l)
        value[l] = real_max(0, side * (order * value[l] - strike));
}

#endif
