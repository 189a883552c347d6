/* The script in a user's file. The file itself comes after the driver, so that its names and macros cannot
 * harm it. src/user/source.c defines the USER_ macros. */
#ifndef GPUMC_USER_H
#define GPUMC_USER_H

#include "kernels/payoffs/script.h"

typedef struct {
    real USER_PARAMETERS;
} user_parameters;

typedef struct {
    real USER_STATE;
} user_state;

#define user_on_date on_date
#define user_at_maturity at_maturity
GPU_PLAIN_FUNCTION user_state user_begin(user_parameters p);
GPU_PLAIN_FUNCTION real on_date(user_parameters p, user_state *s, fixing now);
GPU_PLAIN_FUNCTION real at_maturity(user_parameters p, user_state *s);
#if WALK != WALK_TO_END
GPU_PLAIN_FUNCTION real on_exercise(user_parameters p, user_state *s, fixing now);
#define NO_EXERCISE (-(real)INFINITY)
#endif

#define SCRIPT(name) user_##name
#include "kernels/payoffs/script_hooks.h"

#endif
