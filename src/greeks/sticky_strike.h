/* Under local volatility, Greeks keep the implied vol of each strike and expiry, as a market file would that
 * changed only in its spot, curve or date. */
#ifndef GPUMC_GREEKS_STICKY_STRIKE_H
#define GPUMC_GREEKS_STICKY_STRIKE_H

#include "greeks/bumps.h"

/* Fits again the surfaces whose forwards have changed with the input. `today` is the time that has passed. */
[[nodiscard]] gpumc_status mc_keep_quotes(contract *moved, double today, input what, arena *pool);

#endif
