/* Lognormal prices, stepped exactly. */
#ifndef GPUMC_LOGNORMAL_H
#define GPUMC_LOGNORMAL_H

#include "kernels/tile.h"

GPU_FUNCTION void lognormal_step(tile *t, int i, const void *constants, int step, const asset_normals *z) {
    (void)step;
    const lognormal_terms c = ((const lognormal_terms *)constants)[i];
    EACH_LANE (l) {
        t->log_price[i][l] += c.drift + c.deviation * z->price[l];
        t->step_variance[l] = c.deviation * c.deviation;
    }
    if (t->conditioned && t->assets == 1) {
        const real lead = c.deviation * t->lead_step;
        EACH_LANE (l)
            t->lead[l] += lead;
    }
}

#endif
