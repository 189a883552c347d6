#include "market/quoted_surface.h"

#include "error.h"
#include "run/watch.h"
#include <string.h>

static gpumc_status fit_quotes(quoted_surface *quotes) {
    const vol_surface *fitted = nullptr;
    fit_report report;
    gpumc_status status =
        mc_surface_fit(quotes->expiries, quotes->expiry_count, &quotes->pool, &fitted, &report);
    if (status == GPUMC_OK) {
        const char *notes =
            mc_describe_fit(quotes->name, quotes->expiries, quotes->expiry_count, &report, &quotes->pool);
        if (notes) {
            quotes->fitted = fitted;
            quotes->notes = notes;
            return GPUMC_OK;
        }
        status = mc_out_of_memory();
    }
    mc_arena_free(&quotes->pool);
    if (status != GPUMC_INVALID)
        return status;
    quotes->error = mc_arena_copy(&quotes->pool, gpumc_error(), strlen(gpumc_error()) + 1);
    return quotes->error ? GPUMC_OK : mc_out_of_memory();
}

gpumc_status mc_get_fitted_surface(quoted_surface *quotes, const vol_surface **surface) {
    if (!quotes->notes) {
        mc_watch_lock(&quotes->lock);
        gpumc_status status = quotes->fitted || quotes->error ? GPUMC_OK : fit_quotes(quotes);
        if (quotes->error)
            status = mc_fail(GPUMC_INVALID, "%s: %s", quotes->location, quotes->error);
        pthread_mutex_unlock(&quotes->lock);
        TRY(status);
    }
    *surface = quotes->fitted;
    return GPUMC_OK;
}

void mc_free_quoted_surface(quoted_surface *quotes) {
    if (!quotes)
        return;
    mc_arena_free(&quotes->pool);
    pthread_mutex_destroy(&quotes->lock);
}
