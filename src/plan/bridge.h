/* The tables of the Brownian bridge, and the Sobol dimensions that a job takes. */
#ifndef GPUMC_PLAN_BRIDGE_H
#define GPUMC_PLAN_BRIDGE_H

#include "plan/builder.h"

void mc_put_bridge(builder *b);

#endif
