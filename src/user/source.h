/* The text that is compiled for one kernel of a user's payoff. */
#ifndef GPUMC_USER_SOURCE_H
#define GPUMC_USER_SOURCE_H

#include "user/payoff.h"

/* What a kernel is specialised for. */
typedef struct {
    int model, assets, has_events;
    int draw, bits, walk;
} kernel_variant;

/* The caller frees it. nullptr if memory has run out. */
char *mc_user_source(const struct user_payoff *payoff, kernel_variant variant, bool for_gpu);

#endif
