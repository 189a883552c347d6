/* The constants of each model's steps. */
#ifndef GPUMC_PLAN_MODEL_TERMS_H
#define GPUMC_PLAN_MODEL_TERMS_H

#include "plan/builder.h"

/* For `steps` equal steps from `from` to `to`. */
uint32_t mc_put_step_terms(builder *b, double from, double to, int steps);

/* The bytes that one step adds to their offset: 0 if all steps share their constants. */
uint32_t mc_step_terms_stride(const builder *b);

/* Sets the stretch's jump tables, for the jumps of a time `length`. */
void mc_put_jump_odds(builder *b, double length, stretch *run);

#endif
