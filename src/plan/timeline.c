#include "plan/timeline.h"

#include "error.h"
#include "kernels/catalogue.h"
#include "market/surface.h"
#include "plan/script.h"

#include <stdlib.h>

/* Limits on the variance of a gap between a surface's expiries: as shares of the total, and over the variance
 * before the gap. */
static constexpr double MIN_GAP_SHARE = 1.0 / 64;
static constexpr double MAX_GAP_SHARE = 1.0 / 12;
static constexpr double GAP_GROWTH = 3;

enum { MAX_BASE_STEPS = 64, FINAL_GAP_COUNT = 4 };

/* Counts events if it has no room for them yet, and stores them if it has. */
typedef struct {
    gap *events;
    size_t count;
    double horizon;
    bool sorted;
} collector;

static void add(collector *all, gap event) {
    if (event.end <= 0 || event.end > all->horizon + SAME_TIME)
        return;
    if (all->events) {
        all->sorted &= all->count == 0 || all->events[all->count - 1].end <= event.end;
        all->events[all->count] = event;
    }
    all->count++;
}

static void add_series(collector *all, const series *points, bool pays_dividend) {
    for (size_t k = 0; k < points->count; k++)
        add(all, (gap){.end = points->times[k], .pays_dividend = pays_dividend});
}

/* The local vol changes at each expiry, but a step may average over several. Each gap gets the same count of
 * steps, so a gap for every daily expiry would spend most steps, and the first Sobol dimensions, on a small
 * share of the variance. Early gaps are shorter, since the smile is steeper then. */
static void add_expiries(collector *all, const vol_surface *surface) {
    const size_t count = mc_surface_expiry_count(surface);
    if (mc_surface_expiry_time(surface, 0) >= all->horizon)
        return;
    const double total = mc_surface_total_variance(surface, all->horizon, 0);
    double gap_start = 0,
           variance = mc_surface_total_variance(surface, mc_surface_expiry_time(surface, 0), 0);
    for (size_t k = 0; k < count && mc_surface_expiry_time(surface, k) < all->horizon; k++) {
        const double next_time = k + 1 < count ? mc_surface_expiry_time(surface, k + 1) : INFINITY;
        const double next =
            next_time < all->horizon ? mc_surface_total_variance(surface, next_time, 0) : total;
        const double limit = fmin(fmax(GAP_GROWTH * gap_start, MIN_GAP_SHARE * total), MAX_GAP_SHARE * total);
        if (next - gap_start > limit && variance - gap_start > limit / 4) {
            add(all, (gap){.end = mc_surface_expiry_time(surface, k)});
            gap_start = variance;
        }
        variance = next;
    }
}

/* The hedge of plan/hedge_tables.h fails in the last steps before a discontinuous payoff, so they are short.
 */
static void add_final_gaps(const contract *trade, collector *all) {
    const double barrier = trade->side > 0 ? trade->upper : trade->lower;
    const bool pays_at_barrier = trade->payoff == PAYOFF_BARRIER && trade->continuous && barrier > 0 &&
                                 isfinite(barrier) && trade->side * (barrier - trade->strike) > 0;
    const bool is_discontinuous =
        pays_at_barrier || trade->payoff == PAYOFF_DIGITAL || trade->payoff == PAYOFF_RANGE;
    for (int k = 0; is_discontinuous && trade->asset_count == 1 && k < FINAL_GAP_COUNT; k++)
        add(all, (gap){.end = all->horizon * (1 - ldexp(1, -3 - 2 * k))});
}

static void collect(const contract *trade, int needs, collector *all) {
    for (size_t k = 0; (needs & SEES_DATES) && k < trade->fixing_count; k++)
        add(all, (gap){.end = trade->fixings[k], .observed = true});
    add(all, (gap){.end = all->horizon});
    /* A bridge is exact only while drift and volatility stay constant. */
    const bool watched = needs & SEES_STEPS;
    if (watched)
        add_series(all, &trade->log_discounts, false);
    for (int i = 0; i < trade->asset_count; i++) {
        const asset *underlying = &trade->assets[i];
        add_series(all, &underlying->cash_dividends, true);
        /* So is a correlation, while the volatilities keep their ratio. */
        if (watched || trade->asset_count > 1)
            add_series(all, &underlying->implied_vols, false);
        if (trade->model == MODEL_LOCAL_VOL && underlying->surface) {
            add_expiries(all, underlying->surface);
            add_final_gaps(trade, all);
        }
    }
}

static int by_time(const void *left, const void *right) {
    const gap *a = left, *b = right;
    return (a->end > b->end) - (a->end < b->end);
}

/* An average or a script is known on its last fixing, however much later it is paid. */
static double horizon_of(const contract *trade) {
    if (trade->payoff != PAYOFF_ASIAN && trade->payoff != PAYOFF_GEOMETRIC_ASIAN && !is_script(trade))
        return trade->maturity;
    return trade->fixing_count ? trade->fixings[trade->fixing_count - 1] : 0;
}

gpumc_status mc_timeline_build(const contract *trade, arena *pool, method *how) {
    collector all = {.horizon = horizon_of(trade), .sorted = true};
    collect(trade, payoff_needs(how->payoff), &all);
    all.events = ARENA_NEW(pool, gap, all.count);
    if (!all.events)
        return mc_out_of_memory();
    all.count = 0;
    collect(trade, payoff_needs(how->payoff), &all);
    if (!all.sorted)
        qsort(all.events, all.count, sizeof(gap), by_time);

    how->gaps = all.events;
    how->gap_count = 0;
    for (size_t k = 0; k < all.count; k++) {
        const gap event = all.events[k];
        gap *last = how->gap_count ? &how->gaps[how->gap_count - 1] : nullptr;
        if (!last || event.end - last->end > SAME_TIME || (event.observed && last->observed)) {
            last = &how->gaps[how->gap_count++];
            *last = (gap){.steps = 1};
        }
        last->end = event.end;
        last->observed |= event.observed;
        last->pays_dividend |= event.pays_dividend;
        how->has_dividends |= event.pays_dividend;
    }
    how->base_steps = (int)how->gap_count;
    return GPUMC_OK;
}

/* Over a longer step the local vol changes by its own size, and coarse grids may agree while all are wrong.
 */
double mc_get_max_local_vol_step(const contract *trade, const method *how, double end) {
    double slope = 0;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        slope = a->surface ? fmax(slope, mc_surface_get_max_slope(a->surface, end)) : slope;
    return slope > 0 ? fmax(1 / (slope * slope), timeline_end(how) / MAX_BASE_STEPS) : INFINITY;
}

void mc_timeline_divide(method *how, int steps) {
    const double per_year = steps / timeline_end(how);
    const int gaps = (int)how->gap_count;
    how->base_steps = 0;
    for (int k = 0; k < gaps; k++) {
        const double due = fmin(round(how->gaps[k].end * per_year), steps - (gaps - 1 - k));
        how->gaps[k].steps = (int)fmax(due - how->base_steps, 1);
        how->base_steps += how->gaps[k].steps;
    }
}

void mc_timeline_times(const method *how, double start, double *times) {
    *times = start;
    for (const gap *g = how->gaps; g < how->gaps + how->gap_count; g++) {
        const int steps = g->steps << how->level;
        const double from = *times, dt = (g->end - from) / steps;
        for (int k = 1; k < steps; k++)
            *++times = from + k * dt;
        *++times = g->end;
    }
}
