/* Small positive definite systems. A fitted surface decides the paths, so it must have the same bits on every
 * installation and MPI rank, which LAPACK's results do not. */
#ifndef GPUMC_CHOLESKY_H
#define GPUMC_CHOLESKY_H

/* Reads a symmetric `matrix` from its upper triangle, and writes its factor to the lower. False if it is not
 * positive definite. */
bool mc_factor_cholesky(int size, double *matrix);

/* Replaces the right-hand side in `vector` by the solution. */
void mc_solve_cholesky(int size, const double *factor, double *vector);

#endif
