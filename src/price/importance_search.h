/* Before a long run, compares importance-sampling shifts on short ones. */
#ifndef GPUMC_PRICE_IMPORTANCE_SEARCH_H
#define GPUMC_PRICE_IMPORTANCE_SEARCH_H

#include "price/pricing.h"

/* Whether the pilot shows a long run whose payoff is concentrated on a minority of the paths. */
bool mc_needs_importance_search(const pricing *p);

/* Leaves the best method in `how` and its pilot in `main`, and then runs `next`. */
[[nodiscard]] gpumc_status mc_begin_importance_search(pricing *p, stage next);

#endif
