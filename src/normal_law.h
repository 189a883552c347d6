/* The standard normal law, for the host. The kernels have their own, in kernels/maths/normal.h. */
#ifndef GPUMC_NORMAL_LAW_H
#define GPUMC_NORMAL_LAW_H

#include <math.h>

static inline double chance_below(double z) {
    return erfc(-z * M_SQRT1_2) / 2;
}

#endif
