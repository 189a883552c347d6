#include "price/pricing.h"

#include "error.h"
#include "exercise/bound.h"
#include "exercise/certain.h"
#include "exercise/dates.h"
#include "exercise/dense_steps.h"
#include "exercise/fit.h"
#include "greeks/greeks.h"
#include "kernels/catalogue.h"
#include "plan/importance.h"
#include "plan/moments.h"
#include "plan/script.h"
#include "plan/timeline.h"
#include "price/escrow.h"
#include "price/importance_search.h"
#include "price/steps.h"
#include "price/unseen.h"

#include <float.h>

static constexpr double DEFAULT_TOLERANCE = 1e-3;
static constexpr double VERY_FINE_TOLERANCE = 1e-6;

/* Single precision is chosen where its rounding should be under the first share of the error, and given up if
 * it turns out over the second. */
static constexpr double ROUNDING_SHARE = 0.1;
static constexpr double MOST_ROUNDING_SHARE = 0.25;

/* An error above this share of the price may come from rare paths, and fall faster than it seems to. */
static constexpr double WELL_MEASURED = 0.01;

/* Of the default budget, for a tolerance that looks out of reach. */
static constexpr double SMALL_SHARE = 0x1p-8;

/* Where waiting is worth less than exercise today, it need only be known to this share of the difference. */
static constexpr double SHARE_OF_SHORTFALL = 0.03;

/* Roughly, in steps of a path on one core. */
static constexpr double COMPILATION_COST = 2e8;

/* With fewer, one path on an unsampled branch would move the price by over half its error. */
static constexpr double MIN_EFFECTIVE_PATHS = 4;
static constexpr uint64_t MAX_BRANCH_SEARCH_PATHS = 1 << 20;

enum { UNIT_BITS_A_TRY = 14, MOST_UNIT_BITS = 300 };

double mc_tolerance(const gpumc_options *options, double price, double least) {
    const double relative = options->rel_tol > 0 ? options->rel_tol : DEFAULT_TOLERANCE;
    return options->tol > 0 ? options->tol : fmax(relative * fabs(price), least);
}

double mc_pricing_asked_tolerance(const pricing *p, double price) {
    return mc_tolerance(p->options, fmax(fabs(price), p->offsetting_value), p->least_tolerance);
}

double mc_pricing_tolerance(const pricing *p, double price) {
    const double shortfall = p->trade.exercise ? mc_offer_today(&p->trade) - price : 0;
    return fmax(fmax(mc_pricing_asked_tolerance(p, price), p->eased_tolerance),
                SHARE_OF_SHORTFALL * shortfall);
}

/* The normal quantile is good to about twelve digits. */
static double least_error(const pricing *p, double price) {
    return p->how.sobol ? 1e-12 * fabs(price - p->main.plan.price.known) + 8 * DBL_EPSILON * fabs(price) : 0;
}

/* What an outcome that no path has met yet could add: one in the count of paths, times a usual payoff. */
static double unseen_value(const pricing *p) {
    const method *how = &p->how;
    const double deviation = sqrt(mc_largest_variance(&p->trade, timeline_end(how)));
    double payoff = payoff_needs(how->payoff) & HAS_EDGES ? 1 : fmin(deviation, 1);
    if (how->payoff == exercise_payoff)
        payoff = fmin(sqrt(mc_largest_variance(&p->trade, mc_get_exercise_time_scale(&p->trade))), 1) *
                 fmin(p->trade.strike / how->scale, 1);
    const bool tails_seen =
        p->trade.asset_count == 1 && !how->has_jumps && (how->conditioned || how->spread > 2);
    return fabs(p->main.plan.price.unit) * payoff * (tails_seen ? 0.01 : 1) / (double)p->main.sums.paths;
}

double mc_pricing_rare_value(const pricing *p, double price, double paths) {
    const double unseen = unseen_value(p) * (double)p->main.sums.paths / paths;
    return fabs(price) < ENOUGH_PAYING * unseen ? unseen : 0;
}

/* What may lie beyond the widened sample. If few paths leave the baseline, so may outcomes that only a few
 * have met, and the price does not show their size. */
static double estimate_unsampled_branches(const pricing *p, double price) {
    const bool is_sparse = p->main.sums.paying < ENOUGH_PAYING;
    const double paths = (double)p->main.sums.paths / (is_sparse ? sqrt(ENOUGH_PAYING) : 1);
    return fmax(fabs(price), is_sparse ? fabs(p->main.plan.price.unit) : 0) *
           mc_estimate_unsampled_probability(&p->how, p->trade.asset_count, paths);
}

/* Independent paths give a far steadier figure than their replicates do. */
static double noise_of(const pricing *p) {
    const sample *s = &p->main;
    if (!p->how.sobol)
        return fabs(s->plan.price.unit) * sqrt(mc_totals_variance(&s->sums) / (double)s->sums.paths);
    estimate price;
    mc_sample_estimate(s, &price);
    return mc_estimate_error(&price);
}

figure mc_pricing_price(const pricing *p) {
    const sample *s = &p->main;
    figure price;
    mc_sample_estimate(s, &price.value);
    price.value.mean += p->step_correction;
    if (p->how.certain) {
        price.value = (estimate){.mean = price.value.mean};
        price.error = 0;
        return price;
    }
    price.error = noise_of(p);
    if (p->how.targets_rare_branches)
        price.error = hypot(price.error, estimate_unsampled_branches(p, price.value.mean));
    else if (s->sums.paying < ENOUGH_PAYING || (price.error == 0 && !p->options->paths))
        price.error = hypot(price.error, unseen_value(p));
    else if (p->trade.exercise) /* Hedges pay on every path, and a control leaves only what exercise adds. */
        price.error = hypot(price.error, mc_pricing_rare_value(p, price.value.mean - s->plan.price.known,
                                                               (double)s->sums.paths));
    price.error = hypot(price.error, mc_unseen_tails(&p->trade, &p->how, (double)s->sums.paths));
    if (price.error > 0)
        price.error = fmax(price.error, least_error(p, price.value.mean));
    mc_estimate_set_error(&price.value, price.error);
    return price;
}

static double rounding_of(const pricing *p, const method *how, double price) {
    return mc_method_rounding(&p->trade, how,
                              is_script(&p->trade) && !p->trade.exercise ? price
                                                                         : price - p->main.plan.price.known);
}

/* The sums have a fixed point, which shows only where discounting makes their unit huge. */
static double rounding_of_sums(const pricing *p, double price) {
    const double last_place = fabs(p->main.plan.price.unit) * SUM_LOW_UNIT;
    return last_place > DBL_EPSILON * fmax(fabs(price), p->least_tolerance / LEAST_TOLERANCE) ? last_place
                                                                                              : 0;
}

/* The error of the bias's estimate is independent of the price's, so it widens two errors only in quadrature.
 */
static double get_reported_step_bias(const pricing *p) {
    if (!(p->step_bias > 0))
        return p->step_bias;
    const double error = mc_pricing_price(p).error;
    return fmax(p->step_bias - 2 * (error + p->step_bias_error - hypot(error, p->step_bias_error)), 0);
}

double mc_pricing_bias(const pricing *p, double price) {
    return rounding_of_sums(p, price) + get_reported_step_bias(p) + p->exercise_bias +
           (p->main.plan.code.single ? rounding_of(p, &p->how, price) : 0);
}

/* A payoff file is compiled for each precision, and the pilot has run in double. */
static bool repays_compiling(const pricing *p, const method *how) {
    if (!p->main.plan.code.user)
        return true;
    const double excess = mc_pricing_price(p).error / p->aim;
    const double paths =
        p->options->paths ? (double)p->options->paths : (double)p->main.sums.paths * excess * excess;
    return paths * mc_path_cost(&p->trade, how) > COMPILATION_COST;
}

bool mc_pricing_suits_single(const pricing *p, const method *how, double price) {
    if (p->options->precision != PRECISION_AUTO)
        return p->options->precision == PRECISION_SINGLE;
    return rounding_of(p, how, price) <= ROUNDING_SHARE * p->aim && repays_compiling(p, how);
}

/* A budget that was given is there to be spent. */
static bool is_out_of_reach(const pricing *p, double cost) {
    return cost > 4 * p->budget && p->options->budget == 0;
}

static double paths_for(const pricing *p, double error, double tolerance) {
    return error > tolerance ? mc_paths_to_shrink(&p->how, p->main.sums.paths, error / tolerance) : 0;
}

/* What unmet outcomes add to the error can fall far faster than noise, so it is approached in strides. */
static double next_paths(const pricing *p, double error, double tolerance) {
    const double all = paths_for(p, error, tolerance), stride = 4 * (double)p->main.sums.paths;
    const double path_cost = p->main.plan.code.path_cost;
    if (p->how.sobol || (is_out_of_reach(p, all * path_cost) && stride * path_cost > SMALL_SHARE * p->budget))
        return all;
    return fmax(fmin(all, stride), paths_for(p, noise_of(p), tolerance));
}

/* Settles for the error in hand, once its noise shows that the tolerance cannot be met. */
static void ease_if_hopeless(pricing *p, const figure *price) {
    const double mean = price->value.mean, tolerance = mc_pricing_tolerance(p, mean), noise = noise_of(p);
    if (p->options->paths || price->error <= tolerance || price->error > WELL_MEASURED * fabs(mean))
        return;
    /* An inexact scheme needs more steps as well. */
    const double path_cost = p->main.plan.code.path_cost * (p->how.inexact ? cbrt(noise / tolerance) : 1);
    if (is_out_of_reach(p, tolerance < least_error(p, mean) ? INFINITY
                                                            : paths_for(p, noise, tolerance) * path_cost))
        p->eased_tolerance = price->error;
}

uint64_t mc_pricing_affordable(const pricing *p, const method *how, double paths, double path_cost) {
    const double most = p->budget / path_cost * (is_out_of_reach(p, paths * path_cost) ? SMALL_SHARE : 1);
    const uint64_t rounded = mc_round_paths(how, paths);
    return (double)rounded <= most ? rounded : mc_round_paths(how, how->sobol ? most / 2 + 1 : most);
}

gpumc_status mc_pricing_check(const sample *s) {
    if (s->sums.not_finite || !isfinite(s->plan.price.known + s->plan.price.unit))
        return mc_fail(GPUMC_FAILED, "its payoff is NaN or infinite on some paths");
    if (s->sums.too_large)
        return mc_fail(GPUMC_FAILED, "its payoff is too large on some paths to be summed");
    return GPUMC_OK;
}

gpumc_status mc_pricing_reset_others(pricing *p, size_t count) {
    while (p->other_count > 0)
        mc_sample_free(&p->others[--p->other_count]);
    p->others = count ? ARENA_NEW(&p->pool, sample, count) : nullptr;
    if (count && !p->others)
        return mc_out_of_memory();
    p->other_count = count;
    return GPUMC_OK;
}

void mc_pricing_free(pricing *p) {
    (void)mc_pricing_reset_others(p, 0);
    mc_sample_free(&p->main);
    mc_arena_free(&p->pool);
}

static gpumc_status restart(pricing *p, uint64_t paths) {
    return mc_sample_start(&p->main, &(scenario){.trade = &p->trade}, &p->how, paths);
}

static bool has_overflowed(const pricing *p, const totals *sums) {
    const bool out_of_range = p->trade.exercise && p->trade.payoff != PAYOFF_USER; /* of single precision */
    return sums->not_finite ? out_of_range : sums->too_large != 0;
}

int mc_pricing_larger_unit(const pricing *p) {
    bool overflowed = has_overflowed(p, &p->main.sums);
    for (size_t k = 0; k < p->other_count; k++)
        overflowed |= has_overflowed(p, &p->others[k].sums);
    return overflowed && p->trade.unit_bits < MOST_UNIT_BITS ? p->trade.unit_bits + UNIT_BITS_A_TRY : 0;
}

/* True if single precision overflowed, and the sample is to start again in double. */
static bool leaves_single(pricing *p) {
    const bool leaves = p->main.sums.not_finite && p->how.single && p->options->precision == PRECISION_AUTO;
    p->how.single &= !leaves;
    return leaves;
}

static uint64_t fixed_paths(const pricing *p) {
    return p->how.sobol ? mc_round_paths(&p->how, (double)p->options->paths) : p->options->paths;
}

static uint64_t pilot_paths(const pricing *p) {
    const method *how = &p->how;
    if (how->certain)
        return REPLICATES;
    const bool easy =
        how->sobol && how->smoothness == VALUE_SMOOTH && !how->has_jumps && p->trade.asset_count == 1;
    /* Weights on several assets leave fewer effective paths in each tail. */
    double paths = easy ? 1024 : how->targets_rare_branches && p->trade.asset_count > 1 ? 65536 : 4096;
    /* Enough to meet each asset's jumps many times. A rare branch may open with one before the next fixing.
     */
    const bool has_early_branch = how->targets_rare_branches && p->trade.fixing_count;
    const double window = has_early_branch ? p->trade.fixings[0] : timeline_end(how);
    for (const asset *a = p->trade.assets; how->has_jumps && a < p->trade.assets + p->trade.asset_count; a++)
        if (a->jump_rate > 0)
            paths = fmax(paths, fmin(256 / (a->jump_rate * window),
                                     has_early_branch ? MAX_BRANCH_SEARCH_PATHS : 0x1p24));
    const uint64_t count = mc_pricing_affordable(p, how, paths, mc_path_cost(&p->trade, how));
    return p->options->paths && fixed_paths(p) <= 2 * count ? fixed_paths(p) : count;
}

/* A script may have a branch that no path has taken, or one that the replicates all resolve alike. This is
 * the count of paths that would each have to move by the payoff's size to make up the sampling error. */
static double count_effective_paths(const pricing *p) {
    const sample *s = &p->main;
    if (!is_script(&p->trade) || p->trade.exercise || p->how.certain)
        return INFINITY;
    estimate price;
    mc_sample_estimate(s, &price);
    const double deviation = mc_sample_get_deviation(s);
    const double ratio =
        noise_of(p) * (double)s->sums.paths / (fmax(fabs(price.mean), 3 * deviation) + DBL_MIN);
    return ratio * ratio;
}

static gpumc_status review_price(pricing *p) {
    sample *s = &p->main;
    if (leaves_single(p))
        return restart(p, s->wanted);
    TRY(mc_pricing_check(s));
    const figure price = mc_pricing_price(p);
    ease_if_hopeless(p, &price);
    const double tolerance = mc_pricing_tolerance(p, price.value.mean);
    if (!p->options->paths && price.error > tolerance) {
        const double paths = next_paths(p, price.error, tolerance);
        s->wanted = mc_pricing_affordable(p, &p->how, paths, s->plan.code.path_cost);
        if (s->wanted > s->sums.paths)
            return GPUMC_OK;
        p->missed = true;
    }
    /* With no importance sampling, only more paths can find a rare branch. */
    if (!p->options->paths && p->how.draw != DRAW_BY_BRIDGE && s->sums.paths < MAX_BRANCH_SEARCH_PATHS &&
        count_effective_paths(p) < MIN_EFFECTIVE_PATHS) {
        s->wanted = mc_pricing_affordable(p, &p->how, 4 * (double)s->sums.paths, s->plan.code.path_cost);
        if (s->wanted > s->sums.paths)
            return GPUMC_OK;
    }
    if (p->how.single && p->options->precision == PRECISION_AUTO &&
        rounding_of(p, &p->how, price.value.mean) > MOST_ROUNDING_SHARE * price.error) {
        p->how.single = p->missed = false;
        return restart(p, s->sums.paths);
    }
    return p->trade.exercise ? mc_exercise_bound(p) : mc_pricing_finish(p);
}

gpumc_status mc_pricing_finish(pricing *p) {
    p->next = nullptr;
    return p->options->greeks ? mc_greeks_begin(p) : GPUMC_OK;
}

gpumc_status mc_pricing_sample(pricing *p) {
    p->next = review_price;
    const uint64_t paths = p->options->paths
                               ? fixed_paths(p)
                               : (uint64_t)fmax((double)p->main.sums.paths, (double)pilot_paths(p));
    const plan *so_far = &p->main.plan;
    if (!so_far->code.job || so_far->code.single != p->how.single || so_far->steps != method_steps(&p->how) ||
        p->main.sums.paths > paths)
        return restart(p, paths);
    p->main.wanted = paths;
    return paths == p->main.sums.paths ? review_price(p) : GPUMC_OK;
}

static bool is_driven_by_tails(const totals *sums) {
    const double paths = (double)sums->paths, mean = mc_totals_mean(sums);
    return (double)sums->paying < 0.05 * paths || mc_totals_variance(sums) > 30 * mean * mean;
}

/* A very fine tolerance calls for the largest fit, so a usual one first shows whether it is within reach. */
static bool has_trial_rule(const pricing *p) {
    const double finest = p->options->tol > 0 ? p->options->tol / p->trade.assets->spot : p->options->rel_tol;
    return mc_has_early_exercise(&p->trade) && !p->options->paths && !p->within_reach && finest > 0 &&
           finest < VERY_FINE_TOLERANCE;
}

static gpumc_status plan_run(pricing *p) {
    method *how = &p->how;
    const totals *sums = &p->main.sums;
    const figure price = mc_pricing_price(p);
    ease_if_hopeless(p, &price);
    if (has_trial_rule(p) && p->eased_tolerance == 0) {
        p->within_reach = true;
        return mc_exercise_afresh(p, 0);
    }
    const double usual_order = !how->sobol                                          ? 0.5
                               : how->smoothness == VALUE_SMOOTH && !how->has_jumps ? 1
                                                                                    : 0.65;
    p->aim = p->options->paths ? price.error * pow((double)sums->paths / (double)fixed_paths(p), usual_order)
                               : mc_pricing_tolerance(p, price.value.mean);
    if (how->inexact)
        return mc_has_dense_dates(p) ? mc_dense_steps_begin(p) : mc_steps_begin(p);
    if (price.error > 1.5 * p->aim)
        how->single = mc_pricing_suits_single(p, how, price.value.mean);
    return mc_pricing_sample(p);
}

/* The pilot's paths count towards the price, unless it calls for another method. */
static gpumc_status review_pilot(pricing *p) {
    const totals *sums = &p->main.sums;
    if (leaves_single(p))
        return restart(p, p->main.wanted);
    TRY(mc_pricing_check(&p->main));
    if (is_driven_by_tails(sums) && mc_widen_for_rare_payoff(&p->how))
        return restart(p, p->main.wanted);
    /* A baseline would make a payoff that is mostly 0 pay on every path. */
    const double excess = sums->paying > sums->paths / 2 ? mc_totals_mean(sums) : 0;
    if (count_effective_paths(p) < MIN_EFFECTIVE_PATHS &&
        mc_widen_for_rare_branches(&p->how, p->trade.asset_count, p->how.baseline + excess))
        return restart(p, (uint64_t)fmax((double)p->main.wanted, (double)pilot_paths(p)));
    return mc_needs_importance_search(p) ? mc_begin_importance_search(p, plan_run) : plan_run(p);
}

gpumc_status mc_pricing_begin(pricing *p) {
    const gpumc_options *options = p->options;
    p->least_tolerance = LEAST_TOLERANCE * (p->trade.cash != 0 ? fabs(p->trade.cash) : p->trade.assets->spot);
    mc_contract_settle(&p->trade);
    TRY(mc_exercise_if_certain(p));
    gpumc_options of_rule = *options;
    if (has_trial_rule(p))
        of_rule.tol = of_rule.rel_tol = 0;
    TRY(mc_exercise_schedule(&p->trade, &of_rule, &p->pool));
    TRY(mc_escrow_dividends(&p->trade, &p->pool));
    mc_deduct_escrow(&p->trade);
    TRY(mc_exercise_prepare(&p->trade, &of_rule, p->devices, &p->pool));
    TRY(mc_method_choose(&p->trade, options, false, &p->pool, &p->how));
    p->how.single = options->precision == PRECISION_SINGLE;
    p->step_bias = p->how.inexact ? NAN : 0;
    if (p->trade.exercise) {
        p->how.single = options->precision != PRECISION_DOUBLE && (p->how.single || !p->how.certain);
        p->how.level = mc_has_dense_dates(p) ? 0 : p->how.level;
        p->exercise_bias = NAN;
    }
    const bool nothing_to_learn = options->paths &&
                                  (options->precision != PRECISION_AUTO || p->trade.exercise) &&
                                  p->how.draw != DRAW_BY_BRIDGE && !p->how.inexact;
    if ((p->how.certain && !p->how.inexact) || nothing_to_learn)
        return mc_pricing_sample(p);
    p->next = review_pilot;
    return restart(p, pilot_paths(p));
}
