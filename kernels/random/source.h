/* What the driver gives a sampler: which paths these are. */
#ifndef GPUMC_SOURCE_H
#define GPUMC_SOURCE_H

#include "kernels/random/sobol.h"
#include "kernels/tile.h"

typedef struct {
    uint64_t first_path; /* of lane 0 */
    const sobol_dimension *sobol;
    scrambles keys;
    lane_reals *pending; /* the bridge's stack; apart, so that the rest can stay in registers */
} source;

#endif
