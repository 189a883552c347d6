/* Euler's scheme for lognormal prices. It alone steps the price and not its log. */
#ifndef GPUMC_EULER_H
#define GPUMC_EULER_H

#include "kernels/tile.h"

GPU_FUNCTION void euler_step(tile *t, int i, const void *constants, int step, const asset_normals *z) {
    (void)step;
    const lognormal_terms c = ((const lognormal_terms *)constants)[i];
    EACH_LANE (l) {
        /* Adding the change, rather than multiplying by 1 + change, keeps the drift's low bits. */
        t->price[i][l] += t->price[i][l] * (c.drift + c.deviation * z->price[l]);
        t->step_variance[l] = c.deviation * c.deviation;
    }
}

#endif
