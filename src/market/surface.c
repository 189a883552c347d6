#include "error.h"
#include "market/surface_parts.h"
#include <math.h>
#include <string.h>

static const double REFIT_TOLERANCE = 1e-4, FURTHEST_DEVIATIONS = 14;

/* Of the at-the-money value. */
static constexpr double MIN_VALUE_SHARE = 0.02;

static bool ends_at_expiry(const vol_surface *surface, const slice *part) {
    return part->time == surface->expiries[part->expiry].time;
}

/* Marks the quotes that the fit set aside, and finds the largest error among the rest. */
static void report_fit(const vol_surface *surface, const quoted_expiry *expiries, fit_report *report) {
    report->vol_error = 0;
    for (const slice *part = surface->slices; part < surface->slices + surface->count; part++) {
        const size_t expiry = surface->expiries[part->expiry].quoted_expiry;
        for (size_t i = 0; ends_at_expiry(surface, part) && i < part->quote_count; i++) {
            const target *aim = &part->targets[i];
            const double error = fabs(part->fitted_vols[i] - expiries[expiry].vols[aim->quote]);
            if (aim->weight == 0)
                report->statuses[expiry][aim->quote] = QUOTE_NOT_FITTED;
            else if (error >= report->vol_error)
                *report = (fit_report){expiry, aim->quote, error, report->statuses};
        }
    }
}

/* Fits again in shorter slices, and keeps them unless that has cost the fit at an expiry. */
static gpumc_status cut_long_slices(vol_surface *surface, arena *pool) {
    size_t count = mc_pieces_count(surface->slices, surface->count);
    if (count == surface->count)
        return GPUMC_OK;
    slice *pieces = ARENA_NEW(pool, slice, count);
    if (!pieces)
        return mc_out_of_memory();
    TRY(mc_pieces_from_slices(surface->grid, surface->slices, surface->count, pool, pieces));
    TRY(mc_slices_fit(surface->grid, pieces, count, true, pool));
    for (const slice *piece = pieces; piece < pieces + count; piece++)
        for (size_t i = 0; ends_at_expiry(surface, piece) && i < piece->quote_count; i++)
            if (piece->targets[i].weight * fabs(piece->fitted_vols[i] - piece->targets[i].quoted_vol) >
                REFIT_TOLERANCE)
                return GPUMC_OK;
    surface->slices = pieces;
    surface->count = count;
    return GPUMC_OK;
}

/* Sets the slice's max_slope, and returns its roughness. Points are weighted by the value of their
 * out-of-the-money option. */
static double measure_shape(const vol_surface *surface, slice *part) {
    const double min_weight = MIN_VALUE_SHARE * part->values[surface->grid->centre];
    const surface_extent extent = mc_surface_extent(surface, part->start, part->time);
    const double spacing = (extent.highest - extent.lowest) / (ROUGHNESS_CELLS - 1);
    double log_vols[ROUGHNESS_CELLS], sum = 0, total_weight = 0;
    for (int i = 0; i < ROUGHNESS_CELLS; i++)
        log_vols[i] = mc_spline_log_vol(&part->spline, extent.lowest + i * spacing);
    for (int i = 2; i < ROUGHNESS_CELLS - 2; i++) {
        const stencil at = mc_grid_stencil(surface->grid, extent.lowest + i * spacing);
        const double weight = fmax(mc_stencil_apply(&at, part->values), LEAST_VALUE), *v = &log_vols[i];
        sum += weight * fabs(v[-2] - 4 * v[-1] + 6 * v[0] - 4 * v[1] + v[2]);
        total_weight += weight;
        if (weight > min_weight)
            part->max_slope = fmax(part->max_slope, fabs(exp(v[1]) - exp(v[0])) / spacing);
    }
    return sum / total_weight;
}

double mc_surface_get_roughness(const vol_surface *surface) {
    return surface->roughness;
}

static gpumc_status check_expiry(const quoted_expiry *expiry, double previous_time) {
    if (!(expiry->time > previous_time))
        return mc_fail(GPUMC_INVALID, "expiry %s: expiries must rise from after today", expiry->label);
    if (!(expiry->forward > expiry->dividends_to_come))
        return mc_fail(GPUMC_INVALID, "expiry %s: the cash dividends are worth more than the forward",
                       expiry->label);
    for (size_t quote = 0; quote < expiry->count; quote++)
        if (!(expiry->strikes[quote] > (quote ? expiry->strikes[quote - 1] : 0)))
            return mc_fail(GPUMC_INVALID, "expiry %s, strike %g: strikes must be positive and rising",
                           expiry->label, expiry->strikes[quote]);
    return GPUMC_OK;
}

gpumc_status mc_surface_fit(const quoted_expiry *expiries, size_t count, arena *pool,
                            const vol_surface **surface, fit_report *report) {
    if (!count)
        return mc_fail(GPUMC_INVALID, "a vol surface needs at least one expiry");
    vol_surface *fitted = ARENA_NEW(pool, vol_surface, 1);
    strike_grid *grid = ARENA_NEW(pool, strike_grid, 1);
    slice *slices = ARENA_NEW(pool, slice, count);
    forward_parts *forwards = ARENA_NEW(pool, forward_parts, count);
    *report = (fit_report){.statuses = ARENA_NEW(pool, quote_status *, count)};
    if (!fitted || !grid || !slices || !forwards || !report->statuses)
        return mc_out_of_memory();
    for (size_t i = 0; i < count; i++) {
        TRY(check_expiry(&expiries[i], i ? expiries[i - 1].time : 0));
        report->statuses[i] = ARENA_NEW(pool, quote_status, expiries[i].count);
        if (!report->statuses[i])
            return mc_out_of_memory();
    }
    size_t slice_count = 0;
    TRY(mc_screen_quotes(expiries, count, report->statuses));
    TRY(mc_slices_from_quotes(expiries, count, report->statuses, pool, slices, &slice_count, grid));
    for (size_t i = 0; i < slice_count; i++) {
        const quoted_expiry *expiry = &expiries[slices[i].quoted_expiry];
        forwards[i] = (forward_parts){expiry->forward - expiry->dividends_to_come, expiry->dividends_to_come};
    }
    *fitted = (vol_surface){grid, slice_count, slice_count, slices, slices, forwards, 0};
    TRY(mc_slices_fit(grid, slices, slice_count, false, pool));
    report_fit(fitted, expiries, report);
    TRY(mc_check_rejections(expiries, count, report->statuses));
    TRY(cut_long_slices(fitted, pool));
    report_fit(fitted, expiries, report);
    for (size_t i = 0; i < fitted->count; i++)
        fitted->roughness = fmax(fitted->roughness, measure_shape(fitted, &fitted->slices[i]));
    *surface = fitted;
    return GPUMC_OK;
}

size_t mc_surface_expiry_count(const vol_surface *surface) {
    return surface->expiry_count;
}

double mc_surface_expiry_time(const vol_surface *surface, size_t expiry) {
    return surface->expiries[expiry].time;
}

/* The last slice goes on for ever. */
static const slice *slice_holding(const vol_surface *surface, double time) {
    const slice *part = surface->slices;
    while (part->time < time && part + 1 < surface->slices + surface->count)
        part++;
    return part;
}

double mc_surface_get_max_slope(const vol_surface *surface, double time) {
    return slice_holding(surface, time - 1e-12)->max_slope;
}

double mc_surface_total_variance(const vol_surface *surface, double time, double log_strike) {
    /* The grid resolves no earlier time, and the implied vols barely move before it. */
    double resolved = fmax(time, surface->slices[0].time / 128);
    const slice *part = slice_holding(surface, resolved);
    if (resolved == part->time)
        return pow(mc_grid_deviation(surface->grid, part->values, log_strike), 2);
    forward_solve solve;
    mc_solve_forward(surface->grid, &part->spline, start_values(surface, part), resolved - part->start,
                     &solve, nullptr);
    return pow(mc_grid_deviation(surface->grid, solve.values, log_strike), 2) * fmax(time, 0) / resolved;
}

surface_extent mc_surface_extent(const vol_surface *surface, double start, double end) {
    const slice *first = slice_holding(surface, start + 1e-12), *last = slice_holding(surface, end - 1e-12);
    first = first < last ? first : last;
    const bool is_final = last + 1 == surface->slices + surface->count;
    surface_extent extent = {INFINITY, -INFINITY, first < last ? end : is_final ? INFINITY : last->time};
    for (const slice *part = first; part <= last; part++) {
        const vol_spline *spline = &part->spline;
        const double reach = FURTHEST_DEVIATIONS * spline->deviation;
        extent.lowest = fmin(extent.lowest, fmax(mc_spline_knot(spline, -1), spline->centre - reach));
        extent.highest = fmax(extent.highest, fmin(mc_spline_knot(spline, KNOTS), spline->centre + reach));
    }
    return extent;
}

void mc_surface_integrate_variances(const vol_surface *surface, double start, double end,
                                    const double *log_strikes, size_t count, double *variances) {
    memset(variances, 0, count * sizeof *variances);
    for (const slice *part = slice_holding(surface, start); start < end; part++) {
        double until = part + 1 < surface->slices + surface->count ? fmin(part->time, end) : end;
        if (until > start)
            mc_spline_add_variances(&part->spline, until - start, log_strikes, count, variances);
        start = until;
    }
}

void mc_surface_step_variances(const vol_surface *surface, double start, double end, double first,
                               double spacing, size_t count, double *variances) {
    enum { BATCH = 256 };
    double log_strikes[BATCH];
    for (size_t done = 0; done < count; done += BATCH) {
        const size_t batch = count - done < BATCH ? count - done : BATCH;
        for (size_t i = 0; i < batch; i++)
            log_strikes[i] = first + (double)(done + i) * spacing;
        mc_surface_integrate_variances(surface, start, end, log_strikes, batch, variances + done);
    }
}
