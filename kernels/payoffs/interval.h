/* Means over an interval of the lead normal z, which conditioned payoffs share. */
#ifndef GPUMC_INTERVAL_H
#define GPUMC_INTERVAL_H

#include "kernels/tile.h"

typedef struct {
    real low, high;
} interval;

GPU_FUNCTION interval whole_line(void) {
    interval all = {-FAR, FAR};
    return all;
}

/* Keeps the part where slope * z > gap. The slope is not 0. */
GPU_FUNCTION interval narrowed(interval z, real slope, real gap) {
    const real edge = gap * real_reciprocal(slope);
    interval kept = {real_max(z.low, slope > 0 ? edge : -FAR), real_min(z.high, slope > 0 ? FAR : edge)};
    return kept;
}

/* Keeps the part where log_price + lead * z lies between the job's bounds. */
GPU_FUNCTION interval within_bounds(interval z, const job_terms *terms, real log_price, real lead) {
    return narrowed(narrowed(z, lead, terms->lower - log_price), -lead, log_price - terms->upper);
}

/* Plain sampling leaves no z to integrate: its leads are TINY, and only z = 0 counts. */
GPU_FUNCTION real chance_of(interval z, real shift) {
    if (DRAW != DRAW_BY_BRIDGE)
        return z.low < 0 && z.high > 0 ? 1 : 0;
    return normal_mass(z.low - shift, z.high - shift);
}

/* The mean of a call or put on exp(log_price + lead * z), paid only on the interval. */
GPU_FUNCTION real vanilla_on(interval z, const job_terms *terms, real log_price, real lead) {
    const interval paying = narrowed(z, terms->side * lead, terms->side * (terms->log_strike - log_price));
    const real forward = real_exp(log_price + R(0.5) * lead * lead);
    return real_max(terms->side * (forward * chance_of(paying, lead) - terms->strike * chance_of(paying, 0)),
                    0);
}

#endif
