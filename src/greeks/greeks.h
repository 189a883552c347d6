/* Greeks as differences between scenarios that walk the same paths. */
#ifndef GPUMC_GREEKS_GREEKS_H
#define GPUMC_GREEKS_GREEKS_H

#include "price/pricing.h"

/* The stage that follows the price. */
[[nodiscard]] gpumc_status mc_greeks_begin(pricing *p);

#endif
