/* What a sample may have missed altogether. The spread of its paths cannot show that, so it joins the error.
 */
#ifndef GPUMC_PRICE_UNSEEN_H
#define GPUMC_PRICE_UNSEEN_H

#include "plan/method.h"

/* The value, for one unit, that lies in shocks too rare or prices too high for so many paths to have met. */
double mc_unseen_tails(const contract *trade, const method *how, double paths);

/* The share of the forward at `time` that comes from prices over `paths` times as high, which under one path
 * in `paths` reaches. */
double mc_share_out_of_reach(const contract *trade, const method *how, const asset *a, double time,
                             double paths);

#endif
