#include "price/escrow.h"

#include "error.h"
#include "kernels/catalogue.h"
#include "market/curves.h"
#include "plan/moments.h"
#include "plan/payoff_terms.h"
#include "plan/timeline.h"

/* Equal implied vols on both sides of an ex-date can be a calendar arbitrage. X then keeps this fraction of
 * the quoted forward variance, and the earlier quote is missed. */
static constexpr double MIN_FORWARD_VARIANCE_FRACTION = 0.25;

static size_t count_times_before(const series *points, double time) {
    size_t count = 0;
    while (count < points->count && points->times[count] < time)
        count++;
    return count;
}

/* An expiry before the horizon is matched at the money, where X's vol is the quoted one times F / (F - D). */
static gpumc_status fit_escrow_vols(const contract *trade, asset *a, double start, double horizon,
                                    arena *pool) {
    const series *quotes = &a->implied_vols;
    const size_t count = count_times_before(quotes, horizon - SAME_TIME);
    if (count == 0)
        return GPUMC_OK;
    double *times = ARENA_NEW(pool, double, count + 1), *vols = ARENA_NEW(pool, double, count + 1);
    if (!times || !vols)
        return mc_out_of_memory();
    start = fmin(start, quotes->times[0] / 2);
    const double net_spot =
        a->spot - mc_get_escrow_value(trade, a, 0) * exp(mc_log_growth(trade, a, 0, start));
    const double elapsed = mc_total_variance(quotes, start);
    /* `vols` first holds the variances from `start`. */
    double later_quoted = vols[count] = mc_total_variance(quotes, horizon) - elapsed;
    times[count] = horizon;
    for (size_t k = count; k-- > 0;) {
        const double time = times[k] = quotes->times[k], quoted = mc_total_variance(quotes, time) - elapsed;
        const double net_forward = net_spot * exp(mc_log_growth(trade, a, start, time));
        const double ratio = 1 + mc_get_escrow_value(trade, a, time) / net_forward;
        vols[k] = fmin(quoted * ratio * ratio,
                       vols[k + 1] - MIN_FORWARD_VARIANCE_FRACTION * (later_quoted - quoted));
        later_quoted = quoted;
    }
    const double before_start = vols[0] * start / (times[0] - start);
    for (size_t k = 0; k <= count; k++)
        vols[k] = sqrt(fmax(before_start + vols[k], 0) / times[k]);
    a->escrow.vols = (series){count + 1, times, vols};
    return GPUMC_OK;
}

static gpumc_status find_horizon(const contract *trade, arena *pool, double *horizon) {
    method how = {0};
    TRY(mc_kernel_payoff(trade, &how.payoff));
    TRY(mc_timeline_build(trade, pool, &how));
    *horizon = timeline_end(&how);
    return GPUMC_OK;
}

static bool reads_final_prices(const contract *trade) {
    int payoff;
    return mc_kernel_payoff(trade, &payoff) == GPUMC_OK &&
           !(payoff_needs(payoff) & (SEES_DATES | SEES_STEPS));
}

gpumc_status mc_escrow_dividends(contract *trade, arena *pool) {
    double horizon = NAN;
    for (asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        if (!a->vol_is_implied || !a->cash_dividends.count)
            continue;
        if (isnan(horizon))
            TRY(find_horizon(trade, pool, &horizon));
        a->escrow = (dividend_escrow){.dividends = a->cash_dividends};
        a->escrow.dividends.count = count_times_before(&a->cash_dividends, horizon + SAME_TIME);
        if (a->escrow.dividends.count)
            TRY(fit_escrow_vols(trade, a, 0, horizon, pool));
    }
    return GPUMC_OK;
}

gpumc_status mc_refit_escrow_vols(contract *trade, double start, arena *pool) {
    for (asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        if (a->escrow.vols.count)
            TRY(fit_escrow_vols(trade, a, start, a->escrow.vols.times[a->escrow.vols.count - 1], pool));
    return GPUMC_OK;
}

void mc_deduct_escrow(contract *trade) {
    for (asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        if (a->escrow.dividends.count && !a->escrow.is_deducted && reads_final_prices(trade)) {
            a->spot -= mc_get_escrow_value(trade, a, 0);
            a->cash_dividends = (series){0};
            a->escrow = (dividend_escrow){.dividends = a->escrow.dividends, .is_deducted = true};
        }
    }
}
