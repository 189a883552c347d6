/* How each payoff of the book maps to one of the kernels', and that payoff's constants. */
#ifndef GPUMC_PLAN_PAYOFF_TERMS_H
#define GPUMC_PLAN_PAYOFF_TERMS_H

#include "plan/builder.h"

[[nodiscard]] gpumc_status mc_kernel_payoff(const contract *trade, int *payoff);

/* A price of the trade's own size. */
double mc_price_scale(const contract *trade);

/* The mean of call less put, not discounted, for a payoff on a sum of prices. */
double mc_forward_payoff(const contract *trade, double start);

/* A unit's price is known + unit * the kernels' mean. */
typedef struct {
    double known, unit;
} conversion;

conversion mc_put_payoff_terms(builder *b);

#endif
