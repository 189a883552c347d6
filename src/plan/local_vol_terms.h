/* The steps' constants and tables under local volatility. */
#ifndef GPUMC_PLAN_LOCAL_VOL_TERMS_H
#define GPUMC_PLAN_LOCAL_VOL_TERMS_H

#include "plan/builder.h"

/* Returns the offset of local_vol_terms[step][asset]. */
uint32_t mc_put_local_vol_steps(builder *b, double from, double to, int steps);

#endif
