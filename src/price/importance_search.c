/* A pattern search over the shifts of the first two factors: each round tries a step either way along each,
 * keeps the best method, and halves the step. */
#include "price/importance_search.h"

#include "error.h"
#include "plan/importance.h"
#include "plan/script.h"

/* In standard deviations. */
static constexpr double FIRST_SHIFT_STEP = 2;
static constexpr double LAST_SHIFT_STEP = 0.5;

/* In asset-steps: about a second of one core. */
static constexpr double MIN_RUN_COST = 1e8;

/* A search tries about 16 candidates, and so takes from a half to a sixteenth of the run's paths. */
static constexpr double MIN_CANDIDATES_PER_RUN = 32;
static constexpr double CANDIDATES_PER_RUN = 256;
static constexpr double MAX_CANDIDATE_PATHS = 1 << 16;

/* Above an at-the-money option's 1.3, so that those start at once. */
static constexpr double MIN_RELATIVE_DEVIATION = 1.5;

/* Two scores of 32 replicates differ by this ratio through sampling error alone. */
static constexpr double SIGNIFICANT_RATIO = 0.85;

enum { MAX_CANDIDATES = 6 };

typedef struct {
    stage next;
    double step;
    method candidates[MAX_CANDIDATES];
} search;

/* Sobol points converge as 1 / paths in a few dimensions, and little faster than its root in many. */
static double project_path_count(const pricing *p) {
    const figure price = mc_pricing_price(p);
    const double excess = price.error / mc_pricing_tolerance(p, price.value.mean);
    return (double)p->main.sums.paths * pow(excess, p->how.sobol && method_steps(&p->how) <= 2 ? 1 : 2);
}

/* An inexact scheme's final grid is usually some levels finer than the pilot's. */
static bool is_long_run(const pricing *p) {
    const double path_count = project_path_count(p);
    return path_count > MIN_CANDIDATES_PER_RUN * (double)p->main.sums.paths &&
           fmin(path_count * p->main.plan.code.path_cost * (p->how.inexact ? 4 : 1), p->budget) >
               MIN_RUN_COST;
}

bool mc_needs_importance_search(const pricing *p) {
    const sample *s = &p->main;
    if (p->how.draw != DRAW_BY_BRIDGE || p->options->paths || p->trade.exercise || p->how.certain)
        return false;
    const double price = s->plan.price.known + s->plan.price.unit * mc_totals_mean(&s->sums);
    return mc_sample_get_deviation(s) > MIN_RELATIVE_DEVIATION * fabs(price) && is_long_run(p);
}

/* The replicates' error is what counts, and the paths' deviation is far better measured: take both. A sample
 * that seldom pays shows neither. */
static double compute_score(const sample *s) {
    if (s->sums.paying < ENOUGH_PAYING || s->sums.not_finite || s->sums.too_large)
        return INFINITY;
    estimate price;
    mc_sample_estimate(s, &price);
    return cbrt(pow(mc_estimate_error(&price), 2) * mc_sample_get_deviation(s));
}

static size_t list_candidates(const pricing *p, search *s) {
    size_t count = 0;
    method centre = p->how;
    centre.spread = 1;
    if (p->how.spread != 1)
        s->candidates[count++] = centre;
    for (int factor = 0; factor < 2; factor++) {
        for (int sign = -1; sign <= 1 && mc_can_shift_factor(&centre, p->trade.asset_count, factor);
             sign += 2) {
            s->candidates[count] = centre;
            s->candidates[count++].shifts[factor] += sign * s->step;
        }
    }
    /* A payoff of either sign can be worth nothing, and then needs another scale for its tolerance. */
    if (is_script(&p->trade) && s->step == FIRST_SHIFT_STEP) {
        s->candidates[count] = p->how;
        s->candidates[count].baseline = 0;
        s->candidates[count++].is_absolute = true;
    }
    return count;
}

static gpumc_status review_round(pricing *p);

static gpumc_status start_round(pricing *p, search *s) {
    const size_t count = s->step >= LAST_SHIFT_STEP && is_long_run(p) ? list_candidates(p, s) : 0;
    TRY(mc_pricing_reset_others(p, count));
    for (size_t k = 0; k < count; k++)
        TRY(mc_sample_start(&p->others[k], &(scenario){.trade = &p->trade}, &s->candidates[k],
                            p->main.wanted));
    p->next = review_round;
    return count ? GPUMC_OK : s->next(p);
}

static gpumc_status review_round(pricing *p) {
    search *s = p->state;
    size_t best = p->other_count;
    double best_score = SIGNIFICANT_RATIO * compute_score(&p->main);
    for (size_t k = 0; k < p->other_count; k++) {
        const double score = compute_score(&p->others[k]);
        if (s->candidates[k].is_absolute && isfinite(score)) {
            estimate absolute;
            mc_sample_estimate(&p->others[k], &absolute);
            p->offsetting_value = fabs(absolute.mean) - fabs(mc_pricing_price(p).value.mean);
        } else if (score < best_score) {
            best = k;
            best_score = score;
        }
    }
    if (best < p->other_count) {
        p->how = s->candidates[best];
        mc_sample_swap(&p->main, &p->others[best]);
    }
    s->step /= 2;
    return start_round(p, s);
}

gpumc_status mc_begin_importance_search(pricing *p, stage next) {
    search *s = p->state = ARENA_NEW(&p->pool, search, 1);
    if (!s)
        return mc_out_of_memory();
    *s = (search){.next = next, .step = FIRST_SHIFT_STEP};
    const double path_count = fmin(project_path_count(p) / CANDIDATES_PER_RUN, MAX_CANDIDATE_PATHS);
    p->main.wanted = mc_round_paths(&p->how, fmax(path_count, (double)p->main.sums.paths));
    return start_round(p, s);
}
