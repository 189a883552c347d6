#include "exercise/bound.h"

#include "error.h"
#include "exercise/continuity.h"
#include "exercise/dates.h"
#include "exercise/fit.h"

#include <float.h>

/* Each measured part of the bias is stated this many standard errors high. */
#define CONFIDENCE 2

/* The gap is sampled until its error is within either share. */
static constexpr double SHARE_OF_GAP = 0.2;
static constexpr double SHARE_OF_PRICE = 1e-4;

/* The share of its payoff that a rule may lose on a path too rare for the fit to have learnt from. */
static constexpr double UNSEEN_LOSS = 0.05;

/* Of the price. It stands in for a gap that is not measured, in the errors of Greeks. */
static constexpr double USUAL_GAP = 2e-4;

/* A path that jumps past the boundary loses twice its continuity correction. Halving the dates shows
 * 3 - EVEN_DATES_CORRECTION_RATIO of what is missing then. */
static constexpr double CORRECTED_BIAS_RATIO = 1 / (3 - EVEN_DATES_CORRECTION_RATIO);

/* An American is priced again only on this many times the dates. */
static constexpr double WORTH_REFITTING = 1.5;

/* Of the trade's budget. */
static constexpr double BUDGET_SHARE = 0.01;

/* The cost grows as the square of the dates. Past this, there is no upper bound unless a budget allows one.
 * With MANY_DATES, a smaller budget forbids one too.
 */
static constexpr double MOST_COST = 1e11;

enum { DUAL, EVEN_DATES };
enum { FEWEST_OUTER_PATHS = 64, FIRST_OUTER_PATHS = 512, MOST_OUTER_PATHS = 1 << 16, MANY_DATES = 256 };

/* `gap` is how far waiting may be worth more than its lower bound. */
static gpumc_status conclude(pricing *p, double gap) {
    TRY(mc_pricing_reset_others(p, 0));
    const figure waiting = mc_pricing_price(p);
    const double offer = mc_offer_today(&p->trade);
    p->exercise_bias = gap;
    p->near_boundary = mc_boundary_errors(&p->trade, &p->how, waiting.value.mean, waiting.error);
    if (offer <= 0 || offer < waiting.value.mean)
        return mc_pricing_finish(p);
    const double most =
        waiting.value.mean + CONFIDENCE * waiting.error + mc_pricing_bias(p, waiting.value.mean);
    p->exercise_bias = most <= offer ? 0 : most - offer;
    p->step_bias = 0;
    p->missed = false;
    mc_exercise_only_at(&p->trade, 0);
    return mc_pricing_begin(p);
}

/* What the price lacks for want of dates is in proportion to their spacing, so to halve them loses as much
 * again. */
static figure measure_date_bias(const pricing *p) {
    if (p->other_count <= EVEN_DATES)
        return (figure){0};
    figure change;
    estimate coarse;
    mc_sample_estimate(&p->main, &change.value);
    mc_sample_estimate(&p->others[EVEN_DATES], &coarse);
    mc_estimate_add(&change.value, -1, &coarse);
    change.error = mc_estimate_error(&change.value);
    change.value.mean *= p->trade.exercise->has_correction ? CORRECTED_BIAS_RATIO : 1;
    return change;
}

/* An outer path is a point, all of whose paths have its value. */
static uint64_t affordable_paths(const pricing *p, double outer_paths) {
    const double most = BUDGET_SHARE * p->budget / (p->others[DUAL].plan.code.path_cost * REPLICATES);
    return (uint64_t)fmax(fmin(outer_paths, fmin(most, MOST_OUTER_PATHS)), FEWEST_OUTER_PATHS) * REPLICATES;
}

/* A budget that allows few outer paths does not make the payoff a rare one. */
static double unseen_loss(const pricing *p, double price, double outer_paths) {
    const double usual = fmax(outer_paths, FIRST_OUTER_PATHS);
    return p->how.certain ? 0 : UNSEEN_LOSS * mc_pricing_rare_value(p, price, usual) * usual / outer_paths;
}

static gpumc_status review(pricing *p) {
    for (size_t k = 0; k < p->other_count; k++)
        TRY(mc_pricing_check(&p->others[k]));
    sample *dual = &p->others[DUAL];
    const double unit = dual->plan.price.unit, outer_paths = (double)dual->sums.paths / REPLICATES;
    const double mean = unit * (double)mc_totals_sum(&dual->sums) / (double)dual->sums.paths;
    const double price = mc_pricing_price(p).value.mean;
    const double unseen = unseen_loss(p, price, outer_paths);
    const double error = hypot(unit * sqrt(mc_totals_variance(&dual->sums) / (outer_paths - 1)), unseen);
    const double aim = fmax(SHARE_OF_GAP * mean, fmax(SHARE_OF_PRICE * fabs(price), p->least_tolerance));
    if (error > aim) {
        dual->wanted = affordable_paths(p, outer_paths * fmax(error * error / (aim * aim), 1.5));
        if (dual->wanted > dual->sums.paths)
            return GPUMC_OK;
    }
    /* The rule is fitted and bounded in single precision, even where the price is not. It compares prices
     * with the strike. */
    const double compared = fmin(p->trade.strike + mc_leader(&p->trade)->spot, 100 * fabs(price));
    const double rounding = p->how.single || p->how.certain ? 0 : FLT_EPSILON * (fabs(price) + 2 * compared);
    p->rule_gap = mean + CONFIDENCE * error + rounding;
    /* The errors of the two parts are independent of the price's, so they widen its interval in quadrature.
     */
    const figure dates = measure_date_bias(p);
    const double own_error = mc_pricing_price(p).error;
    const double added_error = hypot(own_error, hypot(error, dates.error)) - own_error;
    /* A change within its noise is covered by that, and is not counted again. */
    const double date_noise = CONFIDENCE * dates.error;
    const double date_bias = sqrt(fmax(dates.value.mean * dates.value.mean - date_noise * date_noise, 0));
    return conclude(p, mean + rounding + date_bias + CONFIDENCE * added_error);
}

static gpumc_status start_task(const pricing *p, exercise_task task, const method *how, sample *s) {
    contract trade = p->trade;
    exercise rule = *trade.exercise;
    rule.task = task;
    rule.plain &= task != BOUND_RULE;
    trade.exercise = &rule;
    return mc_sample_start(s, &(scenario){.trade = &trade}, how, p->main.sums.paths);
}

gpumc_status mc_exercise_afresh(pricing *p, double dates) {
    p->trade.exercise = nullptr;
    if (p->trade.payoff == PAYOFF_AMERICAN)
        TRY(mc_american_dates(&p->trade, p->options, dates, &p->pool));
    TRY(mc_pricing_reset_others(p, 0));
    mc_sample_free(&p->main);
    p->step_bias = 0;
    p->missed = false;
    return mc_pricing_begin(p);
}

gpumc_status mc_exercise_bound(pricing *p) {
    const figure waiting = mc_pricing_price(p);
    const double dates = fmin(mc_dates_to_clear_boundary(&p->trade, waiting.value.mean, waiting.error),
                              mc_affordable_dates(&p->trade, p->options));
    if (dates > WORTH_REFITTING * (double)p->trade.fixing_count && !p->options->steps)
        return mc_exercise_afresh(p, dates);
    p->rule_gap = USUAL_GAP * fabs(waiting.value.mean);
    if (p->options->no_upper_bound)
        return conclude(p, NAN);
    const bool american = p->trade.payoff == PAYOFF_AMERICAN;
    TRY(mc_pricing_reset_others(p, american ? 2 : 1));
    if (american)
        TRY(start_task(p, FOLLOW_ON_EVEN_DATES, &p->how, &p->others[EVEN_DATES]));
    method how;
    TRY(mc_study_method(&p->trade, p->options, &p->pool, &how));
    how.level = p->how.level;
    TRY(start_task(p, BOUND_RULE, &how, &p->others[DUAL]));
    const double least_cost = p->others[DUAL].plan.code.path_cost * REPLICATES * FEWEST_OUTER_PATHS;
    const double allowed = mc_exercise_allowance(p->options, MOST_COST);
    if (least_cost > (p->trade.fixing_count > MANY_DATES ? allowed : fmax(allowed, MOST_COST)))
        return conclude(p, NAN);
    /* A path with more dates meets more close choices, and so tells more. */
    p->others[DUAL].wanted =
        affordable_paths(p, FIRST_OUTER_PATHS * fmin(DENSE_DATES / (double)p->trade.fixing_count, 1));
    p->next = review;
    return GPUMC_OK;
}
