/* A call or put on a weighted sum of the fixings and the final price: fixed and average strikes alike. */
#ifndef GPUMC_ASIAN_H
#define GPUMC_ASIAN_H

#include "kernels/tile.h"

GPU_FUNCTION void asian_start(tile *t) {
    EACH_LANE (l)
        t->memory[0][l] = 0;
}

GPU_FUNCTION void asian_observe(tile *t) {
    EACH_LANE (l)
        t->memory[0][l] += t->price[0][l];
}

GPU_FUNCTION void asian_finish(tile *t, lane_reals value) {
    const job_terms c = *t->terms;
    EACH_LANE (l) {
        const real sum = c.average_weight * t->memory[0][l] + c.final_weight * t->price[0][l];
        value[l] = real_max(0, c.side * (sum - c.strike));
    }
}

#endif
