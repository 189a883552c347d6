/* The tables of kernels/hedge.h, from a coarse finite-difference solution of the backward equation. */
#ifndef GPUMC_PLAN_HEDGE_TABLES_H
#define GPUMC_PLAN_HEDGE_TABLES_H

#include "plan/builder.h"

typedef struct step_hedge {
    uint32_t table; /* the offset of a hedge_header */
    double center;  /* of its nodes, in the log of the price less its dividends to come */
} step_hedge;

/* True for a European, digital, range or barrier on one asset that has a surface. */
bool mc_can_hedge(const contract *trade, const method *how);

/* One entry for each step, in scratch memory; nullptr after a failure. */
const step_hedge *mc_put_hedge_tables(builder *b);

#endif
