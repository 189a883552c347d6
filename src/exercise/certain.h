/* An option on which nothing is random needs no rule, since its best date is known today. */
#ifndef GPUMC_EXERCISE_CERTAIN_H
#define GPUMC_EXERCISE_CERTAIN_H

#include "price/pricing.h"

/* Replaces such an option by the European on that date, and leaves any other trade as it is. */
[[nodiscard]] gpumc_status mc_exercise_if_certain(pricing *p);

#endif
