/* The tables of autocalls, cliquets and users' payoffs; see kernels/payoffs/script.h. */
#ifndef GPUMC_PLAN_SCRIPT_H
#define GPUMC_PLAN_SCRIPT_H

#include "plan/builder.h"

static inline bool is_script(const contract *trade) {
    return trade->payoff == PAYOFF_AUTOCALL || trade->payoff == PAYOFF_CLIQUET ||
           trade->payoff == PAYOFF_USER;
}

/* Returns the cash that the kernels count as 1. */
double mc_put_script(builder *b);

/* An autocall that ended, and paid, before today. */
bool mc_was_called(const contract *trade);

/* How far an asset's log price can move before the trade's value bends much. */
double mc_script_log_width(const contract *trade, const asset *underlying);

/* Whether past fixing number `past` is today's. */
bool mc_is_fixed_today(const contract *trade, size_t past);

/* What a script is known to pay on every path, in the kernels' unit. */
double mc_get_script_floor(const contract *trade);

#endif
