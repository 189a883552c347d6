/* The route that suits every trade: each move is a job of its own, and all walk the same paths. */
#ifndef GPUMC_GREEKS_SCENARIOS_H
#define GPUMC_GREEKS_SCENARIOS_H

#include "greeks/survey.h"

extern const route mc_scenarios_route;

#endif
