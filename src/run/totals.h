/* A job's exact sums so far, and the statistics that follow from them. */
#ifndef GPUMC_RUN_TOTALS_H
#define GPUMC_RUN_TOTALS_H

#include "kernels/tally.h"

__extension__ typedef __int128 wide_sum;

/* Of paths 0 to `paths`. */
typedef struct {
    wide_sum sums[REPLICATES]; /* in SUM_LOW_UNITs */
    wide_sum squares[3];
    uint64_t paths, paying, too_large, not_finite;
} totals;

/* A mean, and each replicate's share of its error: their squares sum to the variance. Any linear combination
 * of estimates is again one, whatever numbers they share. */
typedef struct {
    double mean;
    double deviations[REPLICATES];
} estimate;

void mc_totals_add(totals *sums, const tally *more, uint64_t paths);
long double mc_totals_sum(const totals *sums);
void mc_totals_estimate(const totals *sums, estimate *result);

/* Of one path's value. */
double mc_totals_mean(const totals *sums);
double mc_totals_variance(const totals *sums);

void mc_estimate_add(estimate *sum, double factor, const estimate *term);
double mc_estimate_error(const estimate *value);

/* Stretches the deviations to an error that is known better than they show it. */
void mc_estimate_set_error(estimate *value, double error);

#endif
