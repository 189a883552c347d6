/* The Sobol tables that the kernels read, built as far as they are needed. */
#ifndef GPUMC_RUN_SOBOL_TABLE_H
#define GPUMC_RUN_SOBOL_TABLE_H

#include "kernels/random/sobol.h"

/* The first `dimensions` entries are ready, and never change. */
const sobol_dimension *mc_sobol_table(int dimensions);

#endif
