/* How near an American's spot is to the prices at which exercise today is best. Its dates blur that boundary
 * over about one date's deviation, and its gamma jumps there. */
#ifndef GPUMC_EXERCISE_BOUNDARY_H
#define GPUMC_EXERCISE_BOUNDARY_H

#include "plan/method.h"

/* What the blur may do to each Greek. */
typedef struct {
    double delta, gamma, vega, rho, theta;
} boundary_errors;

/* `waiting` is the value of waiting for the first date, and `error` its standard error. */
boundary_errors mc_boundary_errors(const contract *trade, const method *how, double waiting, double error);

/* The count of dates that would put the spot clear of the blur. */
double mc_dates_to_clear_boundary(const contract *trade, double waiting, double error);

#endif
