/* Turns a scenario and a method into a job for the kernels. */
#ifndef GPUMC_PLAN_PLAN_H
#define GPUMC_PLAN_PLAN_H

#include "plan/payoff_terms.h"
#include "run/work.h"

enum { MOST_PLAN_STEPS = 1 << (BRIDGE_DEPTH - 2) };

typedef struct {
    program code;
    conversion price;
    int64_t steps;
} plan;

/* The plan's job is freed with mc_plan_free, also after a failure. */
[[nodiscard]] gpumc_status mc_plan_build(const scenario *state, const method *how, plan *built);
void mc_plan_free(plan *built);

/* In steps of one lognormal asset. */
double mc_path_cost(const contract *trade, const method *how);

#endif
