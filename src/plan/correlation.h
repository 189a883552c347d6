/* Roots of a correlation matrix, as [asset][factor]. Singular matrices are valid.
 *
 * The root used with Sobol points is the symmetric one times a rotation. Its first factor, the lead, is the
 * one that moves the payoff most, and the rest are principal components. A nearby matrix with the same
 * rotation has a nearby root, which keeps the paths of a correlation scenario alike. */
#ifndef GPUMC_PLAN_CORRELATION_H
#define GPUMC_PLAN_CORRELATION_H

#include "arena.h"
#include <gpumc/gpumc.h>

void mc_cholesky(int n, const double *correlation, double *lower);

/* Tilts the `exposures` until the lead moves every asset the way its exposure's sign says. False if none
 * does. */
bool mc_align_lead(int n, const double *correlation, double *exposures);

/* Gives the exposures the signs of the first principal component, so that the lead moves all assets much. */
[[nodiscard]] gpumc_status mc_sign_by_first_component(int n, const double *correlation, arena *pool,
                                                      double *exposures);

[[nodiscard]] gpumc_status mc_choose_rotation(int n, const double *correlation, const double *exposures,
                                              arena *pool, double *rotation);
[[nodiscard]] gpumc_status mc_rotated_root(int n, const double *correlation, const double *rotation,
                                           arena *pool, double *root);
[[nodiscard]] gpumc_status mc_smallest_eigenvalue(int n, const double *correlation, arena *pool,
                                                  double *smallest);

#endif
