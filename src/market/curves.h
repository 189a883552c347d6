/* Interpolation of a contract's term structures. */
#ifndef GPUMC_MARKET_CURVES_H
#define GPUMC_MARKET_CURVES_H

#include "input/contract.h"

/* Linear from 0 today through the points, and on at the last slope. */
double mc_log_discount(const series *log_discounts, double flat_rate, double time);

/* Total variance to `time`, linear between expiries, and on at the last forward variance. */
double mc_total_variance(const series *vols, double time);

#endif
