/* A cliquet on a notional of 1: the bounded sum of the periods' bounded returns. */
#ifndef GPUMC_CLIQUET_H
#define GPUMC_CLIQUET_H

#include "kernels/payoffs/script.h"

typedef struct {
    real local_floor, local_cap, global_floor, global_cap;
} cliquet_parameters;

typedef struct {
    real previous, sum;
} cliquet_state;

GPU_FUNCTION cliquet_state cliquet_begin(cliquet_parameters p) {
    (void)p;
    const cliquet_state s = {1, 0};
    return s;
}

GPU_FUNCTION real cliquet_on_date(cliquet_parameters p, cliquet_state *s, fixing now) {
    const real change = (now.worst - s->previous) * real_reciprocal(real_max(s->previous, TINY));
    s->sum += real_clamp(change, p.local_floor, p.local_cap);
    s->previous = now.worst;
    return 0;
}

GPU_FUNCTION real cliquet_at_maturity(cliquet_parameters p, const cliquet_state *s) {
    return real_clamp(s->sum, p.global_floor, p.global_cap);
}

#define SCRIPT(name) cliquet_##name
#include "kernels/payoffs/script_hooks.h"

#endif
