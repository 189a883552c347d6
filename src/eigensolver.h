/* Eigenvectors of small symmetric matrices. They decide which random number drives which asset, so they must
 * have the same bits on every installation and MPI rank, which LAPACK's do not. */
#ifndef GPUMC_EIGENSOLVER_H
#define GPUMC_EIGENSOLVER_H

#include "arena.h"
#include <gpumc/gpumc.h>

typedef struct {
    int size;
    double *values;  /* in descending order */
    double *vectors; /* orthonormal; row k belongs to values[k] */
} eigensystem;

[[nodiscard]] gpumc_status mc_compute_eigensystem(int size, const double *matrix, arena *pool,
                                                  eigensystem *result);

/* Replaces the vectors of each (nearly) repeated eigenvalue by a basis that depends only on their span, and
 * fixes every vector's sign. Rounding errors in the matrix then barely change the vectors. */
void mc_canonicalize_eigenvectors(const eigensystem *system);

#endif
