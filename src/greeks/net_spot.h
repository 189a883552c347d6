/* Bumps of the rate and of time leave a spot that is net of escrowed dividends unchanged. The quoted spot is
 * what stays fixed, so the chain rule adds each delta times the change in the escrow's value. */
#ifndef GPUMC_GREEKS_NET_SPOT_H
#define GPUMC_GREEKS_NET_SPOT_H

#include "greeks/survey.h"

/* Call it once after each reading of the probes. */
void mc_add_escrow_sensitivities(const contract *trade, survey *s);

#endif
