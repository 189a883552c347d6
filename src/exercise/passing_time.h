/* How time passes for the theta of an option with dense dates. A move that stops short of the first date is
 * too small to measure, so the early dates are squeezed towards a later one instead. An American's always
 * are, since it has no first date to draw near. */
#ifndef GPUMC_EXERCISE_PASSING_TIME_H
#define GPUMC_EXERCISE_PASSING_TIME_H

#include "plan/builder.h"

/* The date that they are squeezed towards, or 0 if they stay. */
double mc_squeeze_end(const contract *trade, const method *how);

/* Gives the builder a trade and a method whose dates all follow its start. */
void mc_squeeze_dates(builder *b);

#endif
