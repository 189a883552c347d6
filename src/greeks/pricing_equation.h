/* With one lognormal asset, the pricing equation gives gamma from theta and delta. Where a path's value has
 * kinks, those first derivatives are far steadier than a second one. With early exercise it gives theta. */
#ifndef GPUMC_GREEKS_PRICING_EQUATION_H
#define GPUMC_GREEKS_PRICING_EQUATION_H

#include "greeks/survey.h"

/* False if the equation does not hold. `fixed_error` is as in fixed_error.h. */
bool mc_greek_by_equation(const pricing *p, const survey *s, const derivative *d, estimate *value,
                          double *fixed_error);

#endif
