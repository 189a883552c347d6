/* Cash dividends. Beside an implied vol they are escrowed: the price is S = X + D, where D is the value of
 * the dividends up to the trade's horizon and the model moves X. D is 0 at the horizon, so S has the quoted
 * law there. Under other data the model moves S itself, which drops on each ex-date. */
#ifndef GPUMC_PRICE_ESCROW_H
#define GPUMC_PRICE_ESCROW_H

#include "input/contract.h"

/* Sets each asset's escrow for the trade's horizon. */
[[nodiscard]] gpumc_status mc_escrow_dividends(contract *trade, arena *pool);

/* Keeps the implied vols by expiry after a bump of the market, at a time `start` from today. */
[[nodiscard]] gpumc_status mc_refit_escrow_vols(contract *trade, double start, arena *pool);

/* If the payoff reads final prices alone, replaces each spot by X and removes the escrowed dividends from the
 * timeline. The trade then has all the variance reduction of one without dividends. */
void mc_deduct_escrow(contract *trade);

#endif
