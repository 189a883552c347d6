/* Importance sampling: the distributions that the first factors' total increments are drawn from. */
#ifndef GPUMC_PLAN_IMPORTANCE_H
#define GPUMC_PLAN_IMPORTANCE_H

#include "kernels/job.h"
#include "plan/method.h"

/* Any spread above 1 bounds the weights. This one adds 7% to their mean square. */
static constexpr double USUAL_SPREAD = 1.25;

/* Samples the tails heavily, for a payoff that rarely pays. False if that is done already, or cannot be. */
bool mc_widen_for_rare_payoff(method *how);

/* Samples heavily the tails of the move to a script's next fixing, and of the move after it. `baseline` is in
 * the kernels' unit. False if that is done already, or cannot be. */
bool mc_widen_for_rare_branches(method *how, int asset_count, double baseline);

/* After that, the probability of the outcomes that path_count paths are still unlikely to sample. */
double mc_estimate_unsampled_probability(const method *how, int asset_count, double path_count);

/* Whether `factor` has a total increment that is drawn, and so can be shifted. */
bool mc_can_shift_factor(const method *how, int asset_count, int factor);

int32_t mc_get_weighted_factors(const method *how);
void mc_fill_importance_terms(const method *how, job_terms *terms);

#endif
