#include "plan/local_vol_terms.h"

#include "market/surface.h"
#include "plan/hedge_tables.h"
#include "plan/moments.h"

#include <string.h>

/* A step too long for the smile would get a correction that means nothing. */
static constexpr double MOST_CORRECTION = 0.25;

/* See mc_surface_get_roughness. A price's relative error is a tenth of it, or less. */
static constexpr double MAX_ROUGHNESS = 1.5e-3;

/* Each pass over the samples uses up one at each end. */
enum { EXTRA_SAMPLES = 5, MAX_SAMPLES = MAX_LOCAL_VOL_CELLS + EXTRA_SAMPLES };

/* Equal steps share a table for as long as the local vol stands still. */
struct shared_table {
    uint32_t offset;
    double step, until;
    double first, spacing; /* of its cells, in log M */
};

static double bend_at(const double *values, int k) {
    return values[k - 1] - 2 * values[k] + values[k + 1];
}

/* From the Ito-Taylor expansion: the deviation that gives a step its variance to second order. */
static double corrected(const double *deviations, int k, double spacing) {
    const double slope = (deviations[k + 1] - deviations[k - 1]) / (2 * spacing);
    const double change = deviations[k] * (bend_at(deviations, k) / (spacing * spacing) - 3 * slope) / 4;
    const double share = change / MOST_CORRECTION;
    return deviations[k] * (1 + change / sqrt(1 + share * share));
}

/* A quadratic spline through samples at the cells' middles. Its slope is continuous, so a path moves smoothly
 * with the market. */
static void fit_table(const double *samples, int cell_count, local_vol_table *table) {
    const int count = cell_count + EXTRA_SAMPLES;
    double controls[MAX_SAMPLES] = {};
    for (int k = 2; k < count - 2; k++)
        controls[k] = samples[k] - bend_at(samples, k) / 8;
    /* Level at both ends, as it is beyond them. */
    controls[2] = controls[3];
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): cell_count is from MIN_ to MAX_LOCAL_VOL_CELLS
    controls[count - 2] = controls[count - 3] = controls[count - 4];
    for (int cell = 0, k = 3; cell < cell_count; cell++, k++) {
        table->value[cell] = (controls[k - 1] + controls[k]) / 2;
        table->slope[cell] = controls[k] - controls[k - 1];
        table->curvature[cell] = bend_at(controls, k) / 2;
    }
}

/* Writes the rows into the free cells of the latest full-size table, or of a new one. */
static uint32_t put_rows(builder *b, const local_vol_table *table, int cell_count) {
    const size_t narrowing = b->how->single ? 2 : 1, row_size = (size_t)cell_count * sizeof(double);
    if (b->free_cell_count < cell_count) {
        b->free_cells = mc_put_bytes(b, nullptr, sizeof *table / narrowing);
        b->free_cell_count = MAX_LOCAL_VOL_CELLS;
    }
    if (b->status != GPUMC_OK)
        return 0;
    const uint32_t offset = b->free_cells;
    mc_set_reals(b, offset + offsetof(local_vol_table, value) / narrowing, table->value, row_size);
    mc_set_reals(b, offset + offsetof(local_vol_table, slope) / narrowing, table->slope, row_size);
    mc_set_reals(b, offset + offsetof(local_vol_table, curvature) / narrowing, table->curvature, row_size);
    b->free_cells += (uint32_t)(row_size / narrowing);
    b->free_cell_count -= cell_count;
    return offset;
}

/* Refining the steps does not reveal a table's error, so the table is made fine enough beforehand. It errs as
 * the fourth power of a cell's width. */
static int choose_cell_count(const contract *trade) {
    double error = 0;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        error = a->surface ? fmax(error, mc_surface_get_roughness(a->surface)) : error;
    int count = MIN_LOCAL_VOL_CELLS;
    while (count < MAX_LOCAL_VOL_CELLS && error * pow((double)ROUGHNESS_CELLS / count, 4) > MAX_ROUGHNESS)
        count *= 2;
    return count;
}

static struct shared_table put_table(builder *b, const asset *underlying, double from, double to) {
    struct shared_table shared = {.step = to - from, .spacing = INFINITY};
    const int cell_count = b->header.last_cell + 1, sample_count = cell_count + EXTRA_SAMPLES;
    double deviations[MAX_SAMPLES] = {}, samples[MAX_SAMPLES] = {};
    if (underlying->surface) {
        const surface_extent extent = mc_surface_extent(underlying->surface, from, to);
        shared.until = extent.until;
        shared.first = extent.lowest;
        shared.spacing = (extent.highest - extent.lowest) / b->header.last_cell;
        mc_surface_step_variances(underlying->surface, from, to, shared.first - 2.5 * shared.spacing,
                                  shared.spacing, (size_t)sample_count, deviations);
    } else {
        shared.until = underlying->implied_vols.count ? to : INFINITY;
        const double variance = mc_variance_between(b->trade, underlying, from, to);
        for (int k = 0; k < sample_count; k++)
            deviations[k] = variance;
    }
    for (int k = 0; k < sample_count; k++)
        deviations[k] = sqrt(deviations[k]);
    for (int k = 1; k < sample_count - 1; k++)
        samples[k] = b->how->first_order ? deviations[k] : corrected(deviations, k, shared.spacing);
    local_vol_table table;
    fit_table(samples, cell_count, &table);
    shared.offset = put_rows(b, &table, cell_count);
    return shared;
}

static local_vol_terms step_terms(builder *b, int i, double from, double to) {
    const contract *trade = b->trade;
    const asset *underlying = &trade->assets[i];
    struct shared_table *table = &b->shared_tables[i];
    if (!table->offset || to > table->until + 1e-12 || fabs(to - from - table->step) > 1e-9 * table->step)
        *table = put_table(b, underlying, from, to);
    local_vol_terms terms = {.drift = mc_log_growth(trade, underlying, from, to), .table = table->offset};
    if (!underlying->surface)
        return terms;
    const double unit = mc_asset_unit(trade, b->how, i);
    const double moving = underlying->spot - mc_dividends_to_come(trade, underlying, b->start);
    const double log_forward = log(moving / unit) + mc_log_growth(trade, underlying, b->start, from);
    terms.grid_scale = 1 / (table->spacing * b->header.last_cell);
    terms.grid_offset = -(log_forward + table->first) * terms.grid_scale;
    terms.dividends_before = mc_dividends_to_come(trade, underlying, from) / unit;
    terms.dividends_after = terms.dividends_before * exp(terms.drift);
    b->header.has_events |= terms.dividends_before > 0;
    return terms;
}

uint32_t mc_put_local_vol_steps(builder *b, double from, double to, int steps) {
    const size_t assets = (size_t)b->trade->asset_count;
    b->header.first_order = b->how->first_order;
    if (!b->shared_tables) {
        b->header.last_cell = choose_cell_count(b->trade) - 1;
        b->shared_tables = mc_scratch(b, assets, sizeof *b->shared_tables);
        b->next_hedge = mc_can_hedge(b->trade, b->how) ? mc_put_hedge_tables(b) : nullptr;
    }
    const size_t narrowing = b->how->single ? 2 : 1, size = sizeof(local_vol_terms) / narrowing;
    /* The room comes first, since tables are added on the way. */
    const uint32_t first = mc_put_bytes(b, nullptr, (size_t)steps * assets * size);
    const double dt = (to - from) / steps;
    uint32_t next = first;
    for (int k = 0; k < steps && b->status == GPUMC_OK; k++) {
        for (int i = 0; i < (int)assets; i++, next += size) {
            local_vol_terms terms = step_terms(b, i, from + k * dt, k + 1 < steps ? from + (k + 1) * dt : to);
            if (b->status != GPUMC_OK)
                break;
            const step_hedge hedge = b->next_hedge ? *b->next_hedge++ : (step_hedge){0};
            terms.hedge_center = hedge.center;
            mc_set_reals(b, next, &terms, sizeof terms);
            memcpy(b->bytes + next + offsetof(local_vol_terms, hedge) / narrowing, &hedge.table,
                   sizeof hedge.table);
            memcpy(b->bytes + next + offsetof(local_vol_terms, table) / narrowing, &terms.table,
                   sizeof terms.table);
        }
    }
    return first;
}
