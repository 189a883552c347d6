/* The dates on which something happens to a trade, and the steps between them. */
#ifndef GPUMC_PLAN_TIMELINE_H
#define GPUMC_PLAN_TIMELINE_H

#include "plan/method.h"

/* Events closer than this, in years, are one. */
static constexpr double SAME_TIME = 1e-11;

/* Fills the method's gaps, with one step each, and has_dividends. Its model and payoff must be set. */
[[nodiscard]] gpumc_status mc_timeline_build(const contract *trade, arena *pool, method *how);

/* The longest step in a gap that ends at `end` from which refinement shows the bias of local volatility. */
double mc_get_max_local_vol_step(const contract *trade, const method *how, double end);

/* Shares out about `steps` steps by time, with at least one a gap. */
void mc_timeline_divide(method *how, int steps);

/* The times of all steps, from `start`: method_steps() + 1 of them. */
void mc_timeline_times(const method *how, double start, double *times);

static inline double timeline_end(const method *how) {
    return how->gap_count ? how->gaps[how->gap_count - 1].end : 0;
}

#endif
