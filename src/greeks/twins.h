/* The cheap route to the standard Greeks: one job walks each path and its moved twins together. See
 * kernels/twins/terms.h. */
#ifndef GPUMC_GREEKS_TWINS_H
#define GPUMC_GREEKS_TWINS_H

#include "greeks/survey.h"

extern const route mc_twins_route;

/* Whether the route can take this trade. If so, the survey's method and style are fitted to it. */
bool mc_twins_take(const pricing *p, survey *s);

#endif
