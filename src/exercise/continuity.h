/* The continuity correction of an American: what exercise between its dates would add.
 *
 * A path overshoots the exercise boundary between two dates, and loses the square of that distance times half
 * of gamma's jump there. The overshoot's variance is a quarter of the step's, and the pricing equation turns
 * gamma's jump into the carry of the exercised position. So each path that pays is credited with the carry of
 * a quarter of its last interval, under any diffusion. */
#ifndef GPUMC_EXERCISE_CONTINUITY_H
#define GPUMC_EXERCISE_CONTINUITY_H

#include "input/contract.h"

static constexpr double CORRECTION_FRACTION = 0.25;

/* The correction under the same policy on every second date, over that on all. Its boundary is then off by
 * 0.5826 (1 - sqrt(1/2)) of a step's deviation, whose square adds to the overshoot's variance. */
static constexpr double EVEN_DATES_CORRECTION_RATIO = 2 * (0.25 + 0.0291) / 0.25;

/* `--steps` asks for the price on those dates alone. */
bool mc_has_continuity_correction(const contract *trade, const gpumc_options *options);

/* The years of carry that are credited at the end of the interval from `from` to `to`. */
double mc_get_correction_time(const contract *trade, double from, double to);

#endif
