#include "greeks/sticky_strike.h"

#include "error.h"
#include "market/surface.h"
#include "plan/moments.h"

static gpumc_status keep_quotes_of(const contract *trade, asset *a, double today, arena *pool) {
    const size_t count = mc_expiry_count(trade, a);
    /* Only a trade with nothing left to simulate lets so much time pass. */
    if (today > mc_surface_expiry_time(a->surface, 0) / 2)
        return GPUMC_OK;
    forward_parts *forwards = ARENA_NEW(pool, forward_parts, count);
    if (!forwards)
        return mc_out_of_memory();
    const double moving = a->spot - mc_dividends_to_come(trade, a, today);
    for (size_t k = 0; k < count; k++) {
        const double expiry = mc_surface_expiry_time(a->surface, k);
        forwards[k] = (forward_parts){moving * exp(mc_log_growth(trade, a, today, expiry)),
                                      mc_dividends_to_come(trade, a, expiry)};
    }
    return mc_surface_keep_quotes(a->surface, forwards, today, trade->maturity, pool, &a->surface);
}

gpumc_status mc_keep_quotes(contract *moved, double today, input what, arena *pool) {
    for (int i = 0; moved->model == MODEL_LOCAL_VOL && i < moved->asset_count; i++) {
        const bool changed = what.kind == INPUT_RATE || what.kind == INPUT_TIME ||
                             (what.kind == INPUT_SPOT && what.asset == i);
        if (changed && moved->assets[i].surface)
            TRY(keep_quotes_of(moved, &moved->assets[i], today, pool));
    }
    return GPUMC_OK;
}
