/* The law of an Asian's averages. */
#ifndef GPUMC_PLAN_AVERAGE_H
#define GPUMC_PLAN_AVERAGE_H

#include "input/contract.h"

/* The weight of each fixing, past or to come. */
static inline double fixing_weight(const contract *trade) {
    return 1 / (double)(trade->fixing_count + trade->past_count);
}

/* The part of the arithmetic average that past fixings have settled. */
double mc_settled_average(const contract *trade);

/* The mean of the rest, seen from `start`. */
double mc_forward_average(const contract *trade, double start);

/* Curran's control under a lognormal model; kernels/payoffs/asian_residual.h simulates what it leaves. */
typedef struct {
    double mean;                    /* of the control, not discounted */
    double log_mean, log_deviation; /* of the geometric average of the fixings to come */
    double threshold;               /* where that average meets the strike, in deviations */
    double depth;                   /* of the layer under the threshold in which the residual pays */
} curran_control;

/* All but the mean. */
curran_control mc_curran_layer(const contract *trade, double start);

/* `loadings` gets each fixing's covariance with the standardised log of that average. */
curran_control mc_curran_control(const contract *trade, double start, double *loadings);

#endif
