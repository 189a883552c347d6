/* Normals from random words, and the elementary functions behind them, in both precisions. */
#ifndef GPU_NORMAL_H
#define GPU_NORMAL_H

#define GPU_REAL_BITS 32
#include "gpu_real.h"
#undef GPU_REAL_BITS

#define GPU_REAL_BITS 64
#include "gpu_real.h" /* NOLINT(readability-duplicate-include) */
#undef GPU_REAL_BITS

#endif
