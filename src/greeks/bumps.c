#include "greeks/bumps.h"

#include "error.h"
#include "exercise/passing_time.h"
#include "greeks/sticky_strike.h"
#include "kernels/catalogue.h"
#include "market/surface.h"
#include "plan/correlation.h"
#include "plan/moments.h"
#include "plan/script.h"
#include "plan/timeline.h"
#include "price/escrow.h"

/* Keeps differences clear of rounding where next to nothing is random, and where nothing is. */
static constexpr double LEAST_WIDTH = 1e-4;
static constexpr double STILL_WIDTH = 1e-2;

/* The floor in double precision for the layer in which a fast drift allows exercise. */
static constexpr double MIN_LAYER_WIDTH = 1e-6;

static bool has_surface(const contract *trade, const asset *underlying) {
    return trade->model == MODEL_LOCAL_VOL && underlying->surface;
}

size_t mc_expiry_count(const contract *trade, const asset *underlying) {
    return has_surface(trade, underlying) ? mc_surface_expiry_count(underlying->surface)
                                          : underlying->implied_vols.count;
}

/* A move as a share of the width. The rougher a path's value, the more noise a small move lets through. */
static double move_share(const method *how, bump_style style, input_kind kind) {
    if (how->smoothness == VALUE_JUMPS || (kind == INPUT_TIME && how->has_jumps))
        return fmin(fmax(0.4 * pow(style.accuracy, 0.2), 0.02), 0.1);
    /* Only a second derivative gains from a large move across a kink. */
    if (kind != INPUT_SPOT && how->model == lognormal_model && !how->has_jumps && !how->has_dividends)
        return how->single ? 0.01 : 0.001;
    const double most = how->smoothness == VALUE_SMOOTH        ? 0.004
                        : how->payoff == asian_residual_payoff ? 0.01
                                                               : 0.04;
    return fmax(fmin(0.4 * cbrt(style.accuracy), most), how->single ? 0.02 : 0.001);
}

static double log_width(const contract *trade, const method *how, const asset *underlying) {
    if (mc_largest_variance(trade, timeline_end(how)) == 0)
        return STILL_WIDTH;
    return fmin(fmax(sqrt(mc_diffusion_variance(trade, underlying, timeline_end(how))), LEAST_WIDTH), 1);
}

static stencil both_ways(double width, double share) {
    return (stencil){{width * share, -width * share}, width};
}

/* Both ways if the input has room for half the move, or else twice away from the nearer bound. */
static stencil within(double value, double low, double high, double width, double share) {
    const double move = width * share, room = 0.99 * fmin(value - low, high - value);
    if (room >= move / 2)
        return both_ways(width, fmin(share, room / width));
    const double away = value - move < low ? move : -move;
    return (stencil){{away / 2, away}, width};
}

/* A rainbow or a spread bends where two prices meet, and those that move together part slowly. */
static double width_among_rivals(const contract *trade, const method *how, const asset *underlying) {
    const double own = log_width(trade, how, underlying);
    const double *correlations = trade->correlation + (underlying - trade->assets) * trade->asset_count;
    double width = own;
    for (int j = 0; j < trade->asset_count; j++) {
        const asset *rival = &trade->assets[j];
        if (rival == underlying || (how->payoff != rainbow_payoff && rival->weight * underlying->weight >= 0))
            continue;
        const double other = log_width(trade, how, rival);
        width =
            fmin(width,
                 sqrt(fmax(own * own + other * other - 2 * correlations[j] * own * other, own * own / 100)));
    }
    return width;
}

static stencil spot_stencil(const contract *trade, const method *how, const asset *underlying, double share) {
    const double spot = underlying->spot;
    double width = width_among_rivals(trade, how, underlying);
    /* Against a fast drift, a barrier or a boundary of exercise is felt only in a thin layer. */
    const double layer =
        width * width / (fabs(mc_log_growth(trade, underlying, 0, trade->maturity)) + 1e-300);
    const double to_strike = fabs(log(spot / trade->strike));
    if (how->payoff == exercise_payoff) {
        const double first = sqrt(mc_diffusion_variance(trade, underlying, trade->fixings[0]));
        width = fmin(width, fmax(fmax(layer, hypot(to_strike / 4, first)),
                                 how->single ? LEAST_WIDTH : MIN_LAYER_WIDTH));
    }
    /* An option that is exercised today has a kink at its strike. */
    if (trade->payoff == PAYOFF_EUROPEAN && trade->maturity == 0 && to_strike > 0)
        width = fmin(width, fmax(to_strike, LEAST_WIDTH));
    if (trade->payoff == PAYOFF_BARRIER && trade->continuous) {
        width = fmin(width, fmax(fmax(layer, mc_barrier_distance(trade) / 4), LEAST_WIDTH));
        return within(spot, trade->lower, trade->upper, spot * fmin(width, log(trade->upper / trade->lower)),
                      share);
    }
    /* The price has a kink where the spot becomes the extreme. */
    if (trade->payoff == PAYOFF_LOOKBACK && trade->extreme > 0) {
        const bool above = spot == trade->extreme ? trade->side > 0 : spot > trade->extreme;
        return within(spot, above ? trade->extreme : 0, above ? INFINITY : trade->extreme, spot * width,
                      share);
    }
    if (trade->fixing_count && trade->payoff == PAYOFF_BARRIER) {
        const double first = sqrt(mc_diffusion_variance(trade, underlying, trade->fixings[0]));
        width = fmin(width, fmax(hypot(mc_barrier_distance(trade), first), LEAST_WIDTH));
    }
    if (is_script(trade))
        width = fmin(width, fmax(mc_script_log_width(trade, underlying), LEAST_WIDTH));
    const double escrow = underlying->escrow.is_deducted ? 0 : mc_get_escrow_value(trade, underlying, 0);
    return both_ways((spot - escrow) * width, share);
}

static stencil vol_stencil(const contract *trade, const method *how, const asset *underlying, int expiry,
                           double share) {
    const double time = fmax(timeline_end(how), 1e-9);
    const double usual = log_width(trade, how, underlying) / sqrt(time);
    if (has_stochastic_variance(trade))
        return within(sqrt(underlying->v0), 0, INFINITY, usual, share);
    if (!mc_expiry_count(trade, underlying))
        return within(underlying->vol, 0, INFINITY, usual, share);
    /* A quote moves the forward vols beside it many times as far. The price bends no faster when all move. */
    return expiry < 0 ? both_ways(usual, share / 8) : both_ways(usual / 8, share);
}

/* Time cannot pass the first event, and a fast drift soon carries a price across its width. Shorter moves
 * meet fewer jumps, so with those the width has a floor. */
static double time_width(const contract *trade, const method *how) {
    if (!how->gap_count)
        return fmin(fmax(trade->maturity, 1e-9), 1);
    const double first = fmax(how->gaps->end, mc_squeeze_end(trade, how));
    double width = first;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        const double drift = mc_log_growth(trade, a, 0, first) / first - mc_jump_growth(a);
        width = fmin(width, log_width(trade, how, a) / (fabs(drift) + 1e-9));
    }
    return fmax(width, how->has_jumps ? first / 50 : 0);
}

static gpumc_status correlation_stencil(const contract *trade, input what, double share, arena *pool,
                                        stencil *chosen) {
    const double size = fabs(trade->correlation[what.asset * trade->asset_count + what.other]);
    *chosen = (stencil){0};
    for (int halvings = 1; halvings < 12 && chosen->width == 0; halvings += 2) {
        const double width = ldexp(fmax(1 - size, 0.01), -halvings);
        bool possible[2];
        for (int side = 0; side < 2; side++) {
            scenario moved = {.trade = trade};
            double smallest = 0;
            TRY(mc_bump(&moved, what, (side ? 1 : -1) * width * share, pool));
            TRY(mc_smallest_eigenvalue(trade->asset_count, moved.trade->correlation, pool, &smallest));
            possible[side] = smallest > -1e-10;
        }
        if (possible[0] || possible[1])
            *chosen = within(0, possible[0] ? -1 : 0, possible[1] ? 1 : 0, width, share);
    }
    return GPUMC_OK;
}

gpumc_status mc_bump_stencil(const contract *trade, const method *how, bump_style style, input what,
                             arena *pool, stencil *chosen) {
    const asset *a = &trade->assets[what.asset];
    const double share = move_share(how, style, what.kind), life = fmax(trade->maturity, 1e-9);
    switch (what.kind) {
    case INPUT_SPOT:
        *chosen = spot_stencil(trade, how, a, share);
        break;
    case INPUT_VOL:
        *chosen = vol_stencil(trade, how, a, what.other, share);
        break;
    case INPUT_RATE: {
        double width = 1;
        for (int i = 0; i < trade->asset_count; i++)
            width = fmin(width, log_width(trade, how, &trade->assets[i]));
        *chosen = both_ways(width / life, share);
        break;
    }
    case INPUT_TIME: {
        const bool back = style.turns_time_back && how->model != local_vol_model;
        *chosen = within(0, back ? -INFINITY : 0, INFINITY, time_width(trade, how),
                         (back && (how->has_jumps || trade->exercise) ? 1 : 2) * share);
        break;
    }
    case INPUT_CORRELATION:
        return correlation_stencil(trade, what, share, pool, chosen);
    case INPUT_KAPPA:
        *chosen = within(a->kappa, 0, INFINITY, fmax(a->kappa, 1 / life), share);
        break;
    case INPUT_THETA:
        *chosen = within(a->theta, 0, INFINITY, fmax(fmax(a->theta, a->v0), 1e-4), share);
        break;
    case INPUT_XI:
        *chosen = within(a->xi, 0, INFINITY, fmax(a->xi, 0.1), share);
        break;
    case INPUT_RHO:
        *chosen = within(a->rho, -1, 1, fmax(1 - fabs(a->rho), 0.05), share);
        break;
    }
    return GPUMC_OK;
}

static double *own_values(series *points, arena *pool) {
    double *copy = mc_arena_copy(pool, points->values, points->count * sizeof *copy);
    points->values = copy;
    return copy;
}

static gpumc_status move_spot(contract *trade, int i, double move, arena *pool) {
    trade->assets[i].spot += move;
    if (!trade->fixes_today || trade->past_count == 0)
        return GPUMC_OK;
    const size_t cells = trade->past_count * (size_t)trade->asset_count;
    trade->past_fixings = mc_arena_copy(pool, trade->past_fixings, cells * sizeof(double));
    if (!trade->past_fixings)
        return mc_out_of_memory();
    trade->past_fixings[cells - (size_t)(trade->asset_count - i)] += move;
    return GPUMC_OK;
}

static gpumc_status move_vol(const contract *trade, asset *a, int expiry, double move, arena *pool) {
    if (has_surface(trade, a))
        return mc_surface_shift(a->surface, expiry, move, pool, &a->surface);
    if (has_stochastic_variance(trade)) {
        a->v0 = (sqrt(a->v0) + move) * (sqrt(a->v0) + move);
        a->theta = a->has_constant_variance ? a->v0 : a->theta;
        return GPUMC_OK;
    }
    a->vol += move;
    double *vols = own_values(&a->implied_vols, pool);
    for (size_t k = 0; vols && k < a->implied_vols.count; k++)
        vols[k] += expiry < 0 || (size_t)expiry == k ? move : 0;
    return vols ? GPUMC_OK : mc_out_of_memory();
}

static gpumc_status move_rate(contract *trade, double move, arena *pool) {
    trade->rate += move;
    double *logs = own_values(&trade->log_discounts, pool);
    for (size_t k = 0; logs && k < trade->log_discounts.count; k++)
        logs[k] -= move * trade->log_discounts.times[k];
    return logs ? GPUMC_OK : mc_out_of_memory();
}

static gpumc_status move_correlation(contract *trade, input what, double move, arena *pool) {
    const int n = trade->asset_count;
    trade->correlation = mc_arena_copy(pool, trade->correlation, (size_t)(n * n) * sizeof(double));
    if (!trade->correlation)
        return mc_out_of_memory();
    trade->correlation[what.asset * n + what.other] += move;
    trade->correlation[what.other * n + what.asset] += move;
    return GPUMC_OK;
}

gpumc_status mc_bump(scenario *state, input what, double move, arena *pool) {
    contract *trade = mc_arena_copy(pool, state->trade, sizeof *trade);
    if (!trade ||
        !(trade->assets = mc_arena_copy(pool, trade->assets, (size_t)trade->asset_count * sizeof(asset))))
        return mc_out_of_memory();
    state->trade = trade;
    asset *a = &trade->assets[what.asset];
    switch (what.kind) {
    case INPUT_SPOT:
        TRY(move_spot(trade, what.asset, move, pool));
        break;
    case INPUT_VOL:
        TRY(move_vol(trade, a, what.other, move, pool));
        break;
    case INPUT_RATE:
        TRY(move_rate(trade, move, pool));
        break;
    case INPUT_CORRELATION:
        return move_correlation(trade, what, move, pool);
    case INPUT_TIME:
        state->start += trade->maturity > 0 ? move : 0;
        break;
    case INPUT_KAPPA:
        a->kappa += move;
        break;
    case INPUT_THETA:
        a->theta += move;
        break;
    case INPUT_XI:
        a->xi += move;
        break;
    case INPUT_RHO:
        a->rho += move;
        break;
    }
    TRY(mc_refit_escrow_vols(trade, state->start, pool));
    return mc_keep_quotes(trade, state->start, what, pool);
}
