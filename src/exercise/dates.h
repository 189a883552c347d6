/* When a trade may be exercised. */
#ifndef GPUMC_EXERCISE_DATES_H
#define GPUMC_EXERCISE_DATES_H

#include "input/contract.h"

/* Dates are dense where more than this many of their gaps would fit in the trade's life. */
enum { DENSE_DATES = 48 };

bool mc_has_early_exercise(const contract *trade);

/* The asset with the highest spot. */
const asset *mc_leader(const contract *trade);

/* The most asset-steps for a part that early exercise cannot do without: `usual`, unless a budget was given.
 */
double mc_exercise_allowance(const gpumc_options *options, double usual);

/* For an American, within the budget. */
double mc_affordable_dates(const contract *trade, const gpumc_options *options);

/* The maturity, or less for an American whose prices drift out of the money faster than they diffuse: then
 * variance over squared drift, the time in which exercise becomes unlikely. */
double mc_get_exercise_time_scale(const contract *trade);

/* Whether `time` is an American's date for a dividend: just before the ex-date for a call, and on it for a
 * put. */
bool mc_is_at_ex_date(const contract *trade, double time);

/* Gives an American about `wanted` dates in place of any that it has; for 0, as many as the options call for.
 */
[[nodiscard]] gpumc_status mc_american_dates(contract *trade, const gpumc_options *options, double wanted,
                                             arena *pool);

/* Makes an option's fixings its dates of exercise after today, and the last of them its maturity. An
 * American's come in pairs, so that every second one makes a schedule half as fine. */
[[nodiscard]] gpumc_status mc_exercise_schedule(contract *trade, const gpumc_options *options, arena *pool);

/* What an option pays if it is exercised today; -INFINITY if it cannot be. A user's payoff leaves that choice
 * to its rule. */
double mc_offer_today(const contract *trade);

/* Replaces the trade by the same payoff, with no choice of date. */
void mc_exercise_only_at(contract *trade, double time);

#endif
