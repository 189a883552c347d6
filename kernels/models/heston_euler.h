/* Heston's model by Euler steps in the log price, with full truncation of the variance. */
#ifndef GPUMC_HESTON_EULER_H
#define GPUMC_HESTON_EULER_H

#include "kernels/tile.h"

GPU_FUNCTION void heston_euler_step(tile *t, int i, const void *constants, int step, const asset_normals *z) {
    (void)step;
    const heston_euler_terms c = ((const heston_euler_terms *)constants)[i];
    EACH_LANE (l) {
        const real variance = real_max(t->variance[i][l], 0), area = variance * c.dt;
        const real deviation = real_sqrt(area), shock = z->variance[l];
        t->log_price[i][l] +=
            c.drift - R(0.5) * area + deviation * (c.rho * shock + c.rho_complement * z->price[l]);
        t->variance[i][l] += c.reversion * (c.theta - variance) + c.xi * deviation * shock;
        t->step_variance[l] = area;
    }
}

#endif
