/* Single and double barriers, watched on dates. A path survives on an interval of the lead normal. */
#ifndef GPUMC_BARRIER_H
#define GPUMC_BARRIER_H

#include "kernels/payoffs/interval.h"

enum { BARRIER_LOW, BARRIER_HIGH, BARRIER_HITS };

GPU_FUNCTION interval barrier_alive(const tile *t, int l) {
    const interval z = {t->memory[BARRIER_LOW][l], t->memory[BARRIER_HIGH][l]};
    return z;
}

GPU_FUNCTION void barrier_start(tile *t) {
    EACH_LANE (l) {
        t->memory[BARRIER_LOW][l] = -FAR;
        t->memory[BARRIER_HIGH][l] = FAR;
        t->memory[BARRIER_HITS][l] = 0;
    }
}

GPU_FUNCTION void barrier_add_alive(tile *t, real factor) {
    EACH_LANE (l)
        t->memory[BARRIER_HITS][l] += factor * chance_of(barrier_alive(t, l), 0);
}

/* Called with 1 before the interval narrows and -1 after, it adds what a rebate at this hit is worth. */
GPU_FUNCTION void barrier_add_hits(tile *t, real sign) {
    if (t->has_events && t->job->dates != 0)
        barrier_add_alive(t, sign * this_date(t)->discount);
}

GPU_FUNCTION void barrier_narrow(tile *t) {
    const real lower = t->terms->lower, upper = t->terms->upper;
    EACH_LANE (l) {
        /* With no lead, only the ends' signs count. */
        const real per_lead = DRAW == DRAW_BY_BRIDGE ? real_reciprocal(nonzero_lead(t, 0, l)) : 1;
        const real log_price = t->log_price[0][l];
        t->memory[BARRIER_LOW][l] = real_max(t->memory[BARRIER_LOW][l], (lower - log_price) * per_lead);
        t->memory[BARRIER_HIGH][l] = real_min(t->memory[BARRIER_HIGH][l], (upper - log_price) * per_lead);
    }
}

GPU_FUNCTION void barrier_observe(tile *t) {
    barrier_add_hits(t, 1);
    barrier_narrow(t);
    barrier_add_hits(t, -1);
}

GPU_FUNCTION void barrier_finish(tile *t, lane_reals value) {
    const job_terms c = *t->terms;
    EACH_LANE (l)
        value[l] = vanilla_on(barrier_alive(t, l), &c, t->log_price[0][l], nonzero_lead(t, 0, l));
    if (c.knock_in != 0) {
        EACH_LANE (l)
            value[l] = real_max(0, vanilla_on(whole_line(), &c, t->log_price[0][l], nonzero_lead(t, 0, l)) -
                                       value[l]);
        if (c.rebate != 0)
            barrier_add_alive(t, 1);
    }
    EACH_LANE (l)
        value[l] += c.rebate * t->memory[BARRIER_HITS][l];
}

#endif
