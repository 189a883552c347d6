/* The step bias of an option whose dates of exercise already make a fine grid. */
#ifndef GPUMC_EXERCISE_DENSE_STEPS_H
#define GPUMC_EXERCISE_DENSE_STEPS_H

#include "price/pricing.h"

/* Whether the method's coarsest grid is worth trying. */
bool mc_has_dense_dates(const pricing *p);

/* Follows a pilot on that grid. It leads to mc_pricing_sample, or to mc_steps_begin if the grid will not do.
 */
[[nodiscard]] gpumc_status mc_dense_steps_begin(pricing *p);

#endif
