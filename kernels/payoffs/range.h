/* Pays 1 if every price ends between the bounds. A digital is a range with one bound. */
#ifndef GPUMC_RANGE_H
#define GPUMC_RANGE_H

#include "kernels/payoffs/interval.h"

GPU_FUNCTION void range_finish(tile *t, lane_reals value) {
    const job_terms terms = *t->terms;
    lane_reals low, high;
    EACH_LANE (l) {
        low[l] = -FAR;
        high[l] = FAR;
    }
    EACH_ASSET (i, t->assets) {
        EACH_LANE (l) {
            interval z = {low[l], high[l]};
            z = within_bounds(z, &terms, t->log_price[i][l], nonzero_lead(t, i, l));
            low[l] = z.low;
            high[l] = z.high;
        }
    }
    EACH_LANE (l) {
        const interval z = {low[l], high[l]};
        value[l] = chance_of(z, 0);
    }
}

#endif
