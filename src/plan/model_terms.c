#include "plan/model_terms.h"

#include "kernels/catalogue.h"
#include "plan/local_vol_terms.h"
#include "plan/moments.h"
#include "plan/timeline.h"

/* A bound on the forward's relative error over a whole path, of which about a twentieth is ever reached. */
static constexpr double SHORT_STEP_DRIFT = 1e-6;

/* The log growth of one step, less what jumps add to it. */
static double step_growth(const builder *b, const asset *a, double from, double to, int steps) {
    return (mc_log_growth(b->trade, a, from, to) - mc_jump_growth(a) * (to - from)) / steps;
}

/* The integrated variance is taken as linear in its two ends, with the weight that an Ornstein-Uhlenbeck
 * bridge gives them. That makes its mean exact, and the price's share of the variance's noise free of 1 / xi.
 */
static heston_terms heston_step_terms(const asset *a, double growth, double dt, double horizon) {
    const double decay = exp(-a->kappa * dt), decayed = mc_decayed_time(a->kappa, dt);
    const double end_weight = decayed / (1 + decay), explained = a->rho * a->rho * 2 * end_weight / dt;
    heston_terms terms = {
        .drift = growth,
        .xi = a->xi,
        .mean_base = fmax(a->theta * a->kappa * decayed, 1e-12),
        .mean_slope = decay,
        .spread_base = a->theta * a->kappa * decayed * decayed,
        .spread_slope = 2 * decay * decayed,
        .area_base = a->theta * fmax(dt - 2 * end_weight, 0),
        .area_slope = end_weight,
        .shock_loading = a->rho * (1 + a->kappa * end_weight) - explained * end_weight * a->xi / 2,
        .own_share = fmax(1 - explained, 0),
        .inverse_xi = a->xi > 1e-12 ? 1 / a->xi : 0,
        .variance_slope = a->rho * a->xi * 2 * end_weight,
    };
    /* Under the exact law the correction is linear in the variance, and the scheme's own differs from it by
     * less than the cube of `strain` a step. */
    const double load = terms.shock_loading, strain = load * a->xi * decayed / 2;
    terms.short_step = fabs(strain * strain * strain) * horizon / dt < SHORT_STEP_DRIFT;
    if (terms.short_step != 0) {
        terms.correction_slope = load * load * terms.spread_slope / 4 / (1 - strain);
        terms.correction_base = load * load * terms.spread_base / 4 * (1 + strain * (2.0 / 3 + strain / 2));
    }
    return terms;
}

static void add_shared_terms(builder *b, const asset *a, double from, double to, int steps) {
    const double growth = step_growth(b, a, from, to, steps), dt = fmax((to - from) / steps, 1e-300);
    if (b->how->model == heston_model) {
        const heston_terms terms = heston_step_terms(a, growth, dt, timeline_end(b->how));
        mc_add_reals(b, &terms, sizeof terms);
    } else if (b->how->model == heston_euler_model) {
        const heston_euler_terms terms = {growth, a->xi,         a->rho,  sqrt(1 - a->rho * a->rho),
                                          dt,     a->kappa * dt, a->theta};
        mc_add_reals(b, &terms, sizeof terms);
    } else {
        const double variance = mc_variance_between(b->trade, a, from, to) / steps;
        const lognormal_terms terms = {b->how->model == euler_model ? growth : growth - variance / 2,
                                       sqrt(variance)};
        mc_add_reals(b, &terms, sizeof terms);
    }
}

uint32_t mc_put_step_terms(builder *b, double from, double to, int steps) {
    if (b->how->model == local_vol_model)
        return mc_put_local_vol_steps(b, from, to, steps);
    const uint32_t offset = mc_put_bytes(b, nullptr, 0);
    for (int i = 0; i < b->trade->asset_count; i++)
        add_shared_terms(b, &b->trade->assets[i], from, to, steps);
    return offset;
}

uint32_t mc_step_terms_stride(const builder *b) {
    const uint32_t bytes =
        (uint32_t)b->trade->asset_count * sizeof(local_vol_terms) / (b->how->single ? 2 : 1);
    return b->how->model == local_vol_model ? bytes : 0;
}

void mc_put_jump_odds(builder *b, double length, stretch *run) {
    const contract *trade = b->trade;
    double most = 0;
    for (int i = 0; i < trade->asset_count; i++)
        most = fmax(most, trade->assets[i].jump_rate * length);
    /* More jumps than this are rarer than the smallest uniform. */
    run->jump_counts = (int)(most + 8 * sqrt(most) + 10);
    double *odds = mc_scratch(b, (size_t)run->jump_counts, sizeof *odds);
    run->jump_odds = mc_put_bytes(b, nullptr, 0);
    for (int i = 0; odds && i < trade->asset_count; i++) {
        const double mean = trade->assets[i].jump_rate * length;
        int sign;
        for (int k = run->jump_counts - 1; k > 0; k--)
            odds[k - 1] = mean > 0 ? odds[k] + exp(k * log(mean) - mean - lgamma_r(k + 1, &sign)) : 0;
        mc_add_reals(b, odds, (size_t)run->jump_counts * sizeof *odds);
    }
}
