/* What is left of a lognormal Asian after Curran's control, (A - K) paid where the geometric average G is
 * above the strike, whose mean is known. The rest is (A - K)+ where G is below the strike.
 *
 * It pays only in a thin layer under G = K. So the first walk finds the path's G, and the second slides the
 * path along G's own direction to an exponential depth in that layer, with the weight that makes up for it.
 */
#ifndef GPUMC_ASIAN_RESIDUAL_H
#define GPUMC_ASIAN_RESIDUAL_H

#include "kernels/tile.h"

enum { RESIDUAL_SUM, RESIDUAL_SLIDE, RESIDUAL_WEIGHT };

GPU_FUNCTION void asian_residual_start(tile *t) {
    EACH_LANE (l)
        t->memory[RESIDUAL_SUM][l] = 0;
}

GPU_FUNCTION void asian_residual_observe(tile *t) {
    if (t->walk == 0) {
        EACH_LANE (l)
            t->memory[RESIDUAL_SUM][l] += t->log_price[0][l];
    } else {
        const real loading = this_date(t)->loading;
        EACH_LANE (l)
            t->memory[RESIDUAL_SUM][l] +=
                real_exp(t->log_price[0][l] + loading * t->memory[RESIDUAL_SLIDE][l]);
    }
}

GPU_FUNCTION void asian_residual_finish(tile *t, lane_reals value) {
    const job_terms c = *t->terms;
    if (t->walk == 0) {
        EACH_LANE (l) {
            const real drawn = (t->memory[RESIDUAL_SUM][l] - c.geometric_mean) * c.geometric_scale;
            const real wanted = c.threshold + c.depth * real_log(t->uniform[l]);
            t->memory[RESIDUAL_SLIDE][l] = wanted - drawn;
            t->memory[RESIDUAL_WEIGHT][l] = normal_density(wanted) * c.depth * real_reciprocal(t->uniform[l]);
        }
    } else {
        EACH_LANE (l)
            value[l] = t->memory[RESIDUAL_WEIGHT][l] *
                       real_max(0, c.average_weight * t->memory[RESIDUAL_SUM][l] - c.strike);
    }
}

#endif
