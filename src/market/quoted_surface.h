/* An underlying's implied vol quotes, which are fitted when a trade first uses them. */
#ifndef GPUMC_MARKET_QUOTED_SURFACE_H
#define GPUMC_MARKET_QUOTED_SURFACE_H

#include "market/surface.h"
#include <pthread.h>

typedef struct quoted_surface {
    const char *name, *location; /* of the underlying, and of the quotes in the market file */
    const quoted_expiry *expiries;
    size_t expiry_count;

    pthread_mutex_t lock; /* on the rest */
    arena pool;
    const vol_surface *fitted;
    const char *error;
    const char *_Atomic notes; /* set after `fitted`, which then needs no lock */
} quoted_surface;

/* Safe from many threads, of which one fits. A refusal is kept; an interrupted fit starts again next time. */
[[nodiscard]] gpumc_status mc_get_fitted_surface(quoted_surface *quotes, const vol_surface **surface);

void mc_free_quoted_surface(quoted_surface *quotes);

#endif
