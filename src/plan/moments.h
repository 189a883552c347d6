/* What the planner knows of an asset's law without simulating it. */
#ifndef GPUMC_PLAN_MOMENTS_H
#define GPUMC_PLAN_MOMENTS_H

#include "input/contract.h"

double mc_log_discount_between(const contract *trade, double from, double to);

/* The log of the forward's growth, cash dividends aside. */
double mc_log_growth(const contract *trade, const asset *underlying, double from, double to);

/* What jumps add to that growth in a year, and the drift takes back. */
double mc_jump_growth(const asset *underlying);

/* The value at `time` of those of `dividends` after it, and of all the asset's cash dividends after it. */
double mc_discount_dividends(const contract *trade, const asset *underlying, const series *dividends,
                             double time);
double mc_dividends_to_come(const contract *trade, const asset *underlying, double time);

/* The same for its escrowed dividends; see price/escrow.h. */
double mc_get_escrow_value(const contract *trade, const asset *underlying, double time);

/* Whether any simulated price includes escrowed dividends after `time`. */
bool mc_has_escrow(const contract *trade, double time);

/* The usual variance of the log price's diffusion up to `time`: exact under lognormal models. */
double mc_diffusion_variance(const contract *trade, const asset *underlying, double time);
double mc_variance_between(const contract *trade, const asset *underlying, double from, double to);
double mc_jump_variance(const asset *underlying, double time);

/* Of both together, for the asset that moves most. */
double mc_largest_variance(const contract *trade, double time);

static inline bool has_stochastic_variance(const contract *trade) {
    return trade->model == MODEL_HESTON || trade->model == MODEL_BATES;
}

/* (1 - exp(-rate * time)) / rate, also at rate 0. */
double mc_decayed_time(double rate, double time);

#endif
