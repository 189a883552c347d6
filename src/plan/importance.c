#include "plan/importance.h"

#include "kernels/catalogue.h"
#include "normal_law.h"

/* 4,096 paths then reach events of probability 1e-20 for a rare payoff, and 1e-10 for a rare branch. */
static constexpr double RARE_PAYOFF_SPREAD = 3;
static constexpr double RARE_BRANCH_SPREAD = 2;

/* Sobol points put one point in each cell of a dimension. If a discontinuity lies near a cell's edge, most
 * replicates agree and hide its error. Shifts that span several cells vary its position between replicates.
 */
static constexpr double REPLICATE_SHIFT_RANGE = 0.25;

/* The bridge's first group; see BRIDGED_AT_ONCE. */
static constexpr int MAX_WEIGHTED_FACTORS = 8;

static bool can_widen(const method *how) {
    return how->draw == DRAW_BY_BRIDGE && how->wide_factor >= 0 && !how->targets_rare_branches;
}

bool mc_widen_for_rare_payoff(method *how) {
    if (!can_widen(how) || how->spread == RARE_PAYOFF_SPREAD)
        return false;
    how->spread = RARE_PAYOFF_SPREAD;
    return true;
}

bool mc_widen_for_rare_branches(method *how, int asset_count, double baseline) {
    if (!can_widen(how))
        return false;
    how->targets_rare_branches = true;
    how->spread = fmax(how->spread, RARE_BRANCH_SPREAD);
    /* A branch may be reached through any asset, or a burst of variance. However many the other factors are,
     * this spread makes their weights' mean square at most about 2. */
    const int other_count = (int)fmin(model_kinds(how->model) * asset_count, MAX_WEIGHTED_FACTORS) - 1;
    how->other_spread = other_count ? 1 + 1 / sqrt(other_count) : 0;
    how->baseline = baseline;
    int steps = 0;
    for (const gap *g = how->gaps; g < how->gaps + how->gap_count; g++) {
        steps += g->steps;
        if (g->observed)
            break;
    }
    how->lead_steps = steps < how->base_steps ? steps : 0;
    return true;
}

/* About one path falls beyond `reach` standard deviations. The asset whose variance is widened least gets
 * least far. */
double mc_estimate_unsampled_probability(const method *how, int asset_count, double path_count) {
    double min_variance = INFINITY;
    for (int i = 0; i < asset_count; i++) {
        double variance = 1;
        for (int k = 0; k < asset_count && k < MAX_WEIGHTED_FACTORS; k++)
            variance +=
                (pow(k ? how->other_spread : how->spread, 2) - 1) * pow(how->mixing[i * asset_count + k], 2);
        min_variance = fmin(min_variance, variance);
    }
    const double reach = sqrt(2 * log(fmax(path_count / 8, 1)));
    return chance_below(-reach * sqrt(min_variance));
}

bool mc_can_shift_factor(const method *how, int asset_count, int factor) {
    if (how->draw != DRAW_BY_BRIDGE || how->targets_rare_branches || payoff_needs(how->payoff) & WALKS_TWICE)
        return false;
    return factor == 0 ? how->lead_sampled > 0 : model_kinds(how->model) * asset_count > 1;
}

static factor_law get_law(const method *how, int factor) {
    const double shift = how->shifts[factor];
    const double spread = factor == how->wide_factor ? how->spread : fmax(how->other_spread, 1);
    return (factor_law){shift, shift != 0 ? fmax(spread, USUAL_SPREAD) : spread};
}

int32_t mc_get_weighted_factors(const method *how) {
    return (get_law(how, 0).spread != 1) | (get_law(how, 1).spread != 1) << 1 | (how->other_spread > 0) << 2;
}

void mc_fill_importance_terms(const method *how, job_terms *terms) {
    const double range = how->targets_rare_branches ? REPLICATE_SHIFT_RANGE : 0;
    terms->replicate_shift = range / REPLICATES;
    for (int factor = 0; factor < 2; factor++) {
        terms->laws[factor] = get_law(how, factor);
        terms->laws[factor].shift -= range / 2;
    }
    terms->baseline = how->baseline;
    terms->is_absolute = how->is_absolute;
}
