/* The part of a Greek's error that more paths would not remove. */
#ifndef GPUMC_GREEKS_FIXED_ERROR_H
#define GPUMC_GREEKS_FIXED_ERROR_H

#include "greeks/survey.h"

/* It is an estimate of a size, from the probes as last read. */
double mc_fixed_error(const pricing *p, const survey *s, const derivative *d);

/* The part of that which comes from rounding. */
double mc_rounding_error(const survey *s, const derivative *d);

/* A further part, from a fitted rule of exercise and an American's missing dates. The result has its value.
 */
double mc_exercise_error(const pricing *p, const survey *s, const derivative *d);

#endif
