/* Chooses the step count of an inexact scheme, and measures the bias that is left. */
#ifndef GPUMC_PRICE_STEPS_H
#define GPUMC_PRICE_STEPS_H

#include "price/pricing.h"

/* Of the error aimed at. The rest is for rounding. */
static constexpr double STEP_BIAS_SHARE = 0.85;

/* Of `others[0]`, if each of `others` is on a grid twice as fine as the next. */
double mc_ladder_bias(const pricing *p);

/* Follows the pilot, and leads to mc_pricing_sample. */
[[nodiscard]] gpumc_status mc_steps_begin(pricing *p);

#endif
