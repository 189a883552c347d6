/* A call or put on the geometric average of the fixings. */
#ifndef GPUMC_GEOMETRIC_H
#define GPUMC_GEOMETRIC_H

#include "kernels/payoffs/interval.h"

enum { GEOMETRIC_LOGS, GEOMETRIC_LEADS };

GPU_FUNCTION void geometric_start(tile *t) {
    EACH_LANE (l)
        t->memory[GEOMETRIC_LOGS][l] = t->memory[GEOMETRIC_LEADS][l] = 0;
}

GPU_FUNCTION void geometric_observe(tile *t) {
    EACH_LANE (l) {
        t->memory[GEOMETRIC_LOGS][l] += t->log_price[0][l];
        t->memory[GEOMETRIC_LEADS][l] += nonzero_lead(t, 0, l);
    }
}

GPU_FUNCTION void geometric_finish(tile *t, lane_reals value) {
    const job_terms c = *t->terms;
    EACH_LANE (l)
        value[l] = vanilla_on(whole_line(), &c,
                              c.average_weight * t->memory[GEOMETRIC_LOGS][l] + c.log_average_shift,
                              c.average_weight * t->memory[GEOMETRIC_LEADS][l] + TINY);
}

#endif
