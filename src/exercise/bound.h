/* What follows the lower bound: the distance to an upper bound, and exercise today. */
#ifndef GPUMC_EXERCISE_BOUND_H
#define GPUMC_EXERCISE_BOUND_H

#include "price/pricing.h"

/* `main` holds the value of waiting. It leads to mc_pricing_finish. */
[[nodiscard]] gpumc_status mc_exercise_bound(pricing *p);

/* Starts again with a new rule. `dates` is as for mc_american_dates. */
[[nodiscard]] gpumc_status mc_exercise_afresh(pricing *p, double dates);

#endif
