/* Surfaces for Greeks: the fit follows a small move of the vols, or of the forwards and the date. */
#include "error.h"
#include "market/surface_parts.h"
#include <math.h>

/* The change of log vol that scales a variance by 1 + 2 move, eased so that the variance stays positive and
 * bounded. Total variances are nearly linear in local ones. */
static double eased(double move) {
    return 0.5 * log1p(2 * move / pow(1 + pow(move / (move < 0 ? 0.45 : 2), 4), 0.25));
}

/* Bends a slice's spline until it gives its targets their `quoted_vol`. The count of rounds is fixed, which
 * keeps the result smooth in the move. */
static gpumc_status follow(const vol_surface *surface, slice *part, int rounds, arena *pool) {
    const vol_spline unmoved = part->spline;
    const double today = surface->slices->start;
    double moves[KNOTS] = {0};
    forward_solve solve;
    for (int round = 0;; round++) {
        mc_solve_forward(surface->grid, &part->spline, start_values(surface, part), part->time - part->start,
                         &solve, nullptr);
        if (round == rounds)
            break;
        for (size_t i = 0; i < part->quote_count; i++) {
            const target *aim = &part->targets[i];
            double miss = aim->quoted_vol - mc_target_vol(aim, part->time - today, solve.values, nullptr);
            for (int knot = 0; knot < KNOTS; knot++)
                moves[knot] += aim->weight * miss * part->response[i * KNOTS + (size_t)knot];
        }
        for (int knot = 0; knot < KNOTS; knot++)
            part->spline.log_vols[knot] = unmoved.log_vols[knot] + eased(moves[knot]);
    }
    part->values = mc_arena_copy(pool, solve.values, (size_t)surface->grid->count * sizeof(double));
    return part->values ? GPUMC_OK : mc_out_of_memory();
}

/* With slices and targets of its own; nullptr if there is no room. */
static vol_surface *copy_of(const vol_surface *surface, arena *pool) {
    vol_surface *copy = mc_arena_copy(pool, surface, sizeof *surface);
    if (!copy || !(copy->slices = mc_arena_copy(pool, surface->slices, surface->count * sizeof(slice))))
        return nullptr;
    for (slice *part = copy->slices; part < copy->slices + copy->count; part++)
        if (!(part->targets = mc_arena_copy(pool, part->targets, part->quote_count * sizeof(target))))
            return nullptr;
    return copy;
}

gpumc_status mc_surface_shift(const vol_surface *surface, int expiry, double shift, arena *pool,
                              const vol_surface **shifted) {
    vol_surface *moved = copy_of(surface, pool);
    if (!moved)
        return mc_out_of_memory();
    for (slice *part = moved->slices; part < moved->slices + moved->count; part++) {
        int later_by = (int)part->expiry - expiry;
        if (later_by < 0)
            continue;
        double share = (expiry < 0 || later_by == 0 ? part->own_shift : 0) +
                       (expiry < 0 || later_by == 1 ? part->earlier_shift : 0);
        for (size_t i = 0; i < part->quote_count; i++) {
            part->targets[i].quoted_vol = part->fitted_vols[i] + share * shift;
            part->targets[i].weight = 1;
        }
        TRY(follow(moved, part, 2, pool));
    }
    *shifted = moved;
    return GPUMC_OK;
}

/* A slice between expiries takes its forward from both. */
static forward_parts forward_of(const vol_surface *surface, const forward_parts *forwards,
                                const slice *part) {
    const slice *expiry = &surface->expiries[part->expiry];
    const forward_parts late = forwards[part->expiry], early = forwards[part->expiry ? part->expiry - 1 : 0];
    const double share = (expiry->time - part->time) / (expiry->time - expiry->start);
    return (forward_parts){late.moving + share * (early.moving - late.moving),
                           late.dividends + share * (early.dividends - late.dividends)};
}

static void restrike(const strike_grid *grid, target *aim, forward_parts forward, double strike) {
    const double whole = forward.moving + forward.dividends;
    const double moving_strike = fmax(strike - forward.dividends, 1e-9 * strike);
    aim->log_strike = log(moving_strike / forward.moving);
    aim->quoted_log_strike = log(strike / whole);
    aim->value_ratio = sqrt(moving_strike / strike * forward.moving / whole);
    aim->at = mc_grid_stencil(grid, aim->log_strike);
}

/* A move may carry a short expiry's strikes to where values say nothing of vols. Such a target fades out. */
static double heed(const target *aim, double time) {
    const double away = fabs(aim->log_strike) / (aim->quoted_vol * sqrt(time));
    return 1 / (1 + pow(away / 5, 24));
}

gpumc_status mc_surface_keep_quotes(const vol_surface *surface, const forward_parts *forwards, double today,
                                    double horizon, arena *pool, const vol_surface **kept) {
    vol_surface *moved = copy_of(surface, pool);
    if (!moved ||
        !(moved->forwards = mc_arena_copy(pool, forwards, surface->expiry_count * sizeof *forwards)))
        return mc_out_of_memory();
    while (moved->count > 1 && moved->slices[moved->count - 1].start >= horizon)
        moved->count--;
    moved->slices->start = today;
    for (slice *part = moved->slices; part < moved->slices + moved->count; part++) {
        const forward_parts before = forward_of(surface, surface->forwards, part),
                            after = forward_of(surface, forwards, part);
        for (target *aim = part->targets; aim < part->targets + part->quote_count; aim++) {
            const double strike = before.dividends + before.moving * exp(aim->log_strike);
            restrike(surface->grid, aim, before, strike);
            aim->quoted_vol = mc_target_vol(aim, part->time - surface->slices->start, part->values, nullptr);
            restrike(surface->grid, aim, after, strike);
            aim->weight = heed(aim, part->time - today);
        }
        /* The knots stay with the strikes. */
        part->spline.centre += log(before.moving / after.moving);
        TRY(follow(moved, part, 4, pool));
    }
    *kept = moved;
    return GPUMC_OK;
}
