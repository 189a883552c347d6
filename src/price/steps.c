/* A ladder of grids, each twice as fine as the next, simulates the same Sobol paths. The changes in price
 * from grid to grid, and the scheme's order, give the bias of any finer grid. Measuring a small bias takes
 * many times the paths of the price itself, so the ladder stops as soon as it is cheaper to price on a finer
 * grid than to go on. */
#include "price/steps.h"

#include "error.h"
#include "kernels/catalogue.h"

enum { MOST_RUNGS = 3, FIRST_PATHS = 4096 };

/* Halving the step divides the bias by 2 at first order and by 4 at second. Until it is measured, the ratio
 * is taken as their geometric mean, and anything that rests on it is uncertain by a third. */
static constexpr double FIRST_ORDER_RATIO = 2;
static constexpr double SECOND_ORDER_RATIO = 4;
static constexpr double RATIO_UNCERTAINTY = 1.0 / 3;

/* A change is significant beyond so many standard errors. */
static constexpr double SIGNIFICANCE = 3;

typedef struct {
    method how; /* of the finest grid, which is `others[0]` */
    uint64_t paths;
} ladder;

typedef struct {
    double price, price_error;
    double change, change_error; /* of the price, to the finest grid; estimated from all the grids */
    double ratio;                /* of one change to the next */
    bool is_significant;
    bool is_extrapolated; /* the order is known, so the rest of the series is added to the price */
} reading;

static gpumc_status review(pricing *p);

static gpumc_status start_rung(pricing *p, const ladder *l, size_t index) {
    method rung = l->how;
    rung.level -= (int)index;
    return mc_sample_start(&p->others[index], &(scenario){.trade = &p->trade}, &rung, l->paths);
}

static gpumc_status start_rungs(pricing *p, ladder *l, double price) {
    l->how.single = mc_pricing_suits_single(p, &l->how, price);
    TRY(mc_pricing_reset_others(p, l->how.level < MOST_RUNGS ? (size_t)l->how.level + 1 : MOST_RUNGS));
    for (size_t k = 0; k < p->other_count; k++)
        TRY(start_rung(p, l, k));
    p->next = review;
    return GPUMC_OK;
}

/* Keeps the grids that are still on the ladder. */
static gpumc_status climb_ladder(pricing *p, ladder *l, double price) {
    l->how.level++;
    if (p->other_count < MOST_RUNGS || mc_pricing_suits_single(p, &l->how, price) != l->how.single)
        return start_rungs(p, l, price);
    for (size_t k = MOST_RUNGS - 1; k > 0; k--)
        mc_sample_swap(&p->others[k], &p->others[k - 1]);
    return start_rung(p, l, 0);
}

static figure measure_change(const sample *finer) {
    figure change;
    estimate coarser;
    mc_sample_estimate(finer, &change.value);
    mc_sample_estimate(finer + 1, &coarser);
    mc_estimate_add(&change.value, -1, &coarser);
    change.error = mc_estimate_error(&change.value);
    return change;
}

static reading read_ladder(const pricing *p) {
    estimate price;
    mc_sample_estimate(p->others, &price);
    const figure fine = measure_change(p->others);
    /* Monitoring between steps is of first order in the end, however fast its first changes fall. */
    const bool is_first_order = p->options->euler || payoff_needs(p->how.payoff) & SEES_STEPS;
    reading now = {.price = price.mean,
                   .price_error = mc_estimate_error(&price),
                   .change = fine.value.mean,
                   .change_error = fine.error,
                   .ratio = is_first_order ? FIRST_ORDER_RATIO : sqrt(FIRST_ORDER_RATIO * SECOND_ORDER_RATIO),
                   .is_significant = fabs(fine.value.mean) > SIGNIFICANCE * fine.error};
    double misfit = 0;
    if (p->other_count > 2) {
        const figure coarse = measure_change(p->others + 1);
        if (!is_first_order && now.is_significant)
            now.ratio = fmin(fmax(coarse.value.mean / now.change, FIRST_ORDER_RATIO), SECOND_ORDER_RATIO);
        /* The coarser change predicts the finer one. The two are weighted by their inverse variances. */
        const double predicted = coarse.value.mean / now.ratio;
        const double predicted_error =
            hypot(coarse.error / now.ratio, RATIO_UNCERTAINTY * fmax(fabs(predicted), fabs(now.change)));
        const double share = fine.error > 0 ? pow(fine.error / hypot(fine.error, predicted_error), 2) : 0;
        now.change += share * (predicted - now.change);
        now.change_error *= sqrt(1 - share);
        now.is_significant = fmax(fabs(now.change), fabs(predicted)) > SIGNIFICANCE * now.change_error;
        /* A change vanishes where the bias turns, and then disagrees with its prediction. */
        misfit = fabs(predicted - now.change);
    }
    now.is_extrapolated = is_first_order && !p->options->euler && !p->trade.exercise;
    now.change_error = hypot(now.change_error, RATIO_UNCERTAINTY * hypot(now.change, misfit));
    return now;
}

/* The bias of the grid that is `levels` finer than the ladder's finest, over the last change: a geometric
 * series. */
static double get_remaining_share(const reading *now, int levels) {
    return pow(now->ratio, -levels) / (now->ratio - 1);
}

static double bound_bias(const reading *now, int levels) {
    return get_remaining_share(now, levels) *
           ((now->is_extrapolated ? 0 : fabs(now->change)) + 2 * now->change_error);
}

double mc_ladder_bias(const pricing *p) {
    const reading now = read_ladder(p);
    return bound_bias(&now, 0);
}

static method finer_by(method how, int levels) {
    how.level += levels;
    return how;
}

static bool can_refine(const pricing *p, const ladder *l, int levels) {
    const method finer = finer_by(l->how, levels);
    return method_steps(&finer) <= MAX_STEPS &&
           method_steps(&finer) * p->trade.asset_count <= MAX_ASSET_STEPS &&
           2 * mc_path_cost(&p->trade, &finer) * FIRST_PATHS <= p->budget;
}

/* Of pricing on the grid that is `levels` finer. */
static double price_cost(const pricing *p, const ladder *l, const reading *now, int levels) {
    const double error = p->how.sobol ? now->price_error : mc_pricing_price(p).error;
    const double so_far = (double)(p->how.sobol ? l->paths : p->main.sums.paths);
    const double paths =
        p->options->paths ? (double)p->options->paths : fmax(so_far * pow(error / p->aim, 2), FIRST_PATHS);
    const method finer = finer_by(l->how, levels);
    return fmin(paths * mc_path_cost(&p->trade, &finer), p->budget);
}

static gpumc_status finish(pricing *p, const ladder *l, const reading *now, int levels) {
    const double bias = bound_bias(now, levels);
    p->missed = !p->options->paths && bias > p->aim;
    /* A scheme that the user forced is priced as it is. */
    p->step_bias = p->options->euler ? 0 : bias;
    p->step_bias_error = get_remaining_share(now, levels) * now->change_error;
    p->step_correction = now->is_extrapolated ? get_remaining_share(now, levels) * now->change : 0;
    p->first_order_step_bias =
        p->options->euler ? 0 : ldexp(fabs(now->change) + 2 * now->change_error, -levels);
    p->how.level = l->how.level + levels;
    p->how.single = mc_pricing_suits_single(p, &p->how, now->price);
    if (p->how.sobol && levels <= 0)
        mc_sample_swap(&p->main, &p->others[-levels]);
    TRY(mc_pricing_reset_others(p, 0));
    return mc_pricing_sample(p);
}

static gpumc_status review(pricing *p) {
    ladder *l = p->state;
    for (size_t k = 0; k < p->other_count; k++)
        TRY(mc_pricing_check(&p->others[k]));
    const reading now = read_ladder(p);
    if (!p->options->paths)
        p->aim = mc_pricing_tolerance(p, now.price);
    else /* With nothing random the aim would be 0, which rounding never meets. */
        p->aim = fmax(p->aim, 1e-12 * fabs(now.price));
    /* The second grid is the cheaper one to go on with only if most of the paths are still to come. */
    int levels = now.price_error > 2 * p->aim && !p->options->euler ? -1 : 0;
    while (bound_bias(&now, levels) > STEP_BIAS_SHARE * p->aim &&
           (levels < 0 || can_refine(p, l, levels + 1)))
        levels++;
    if (levels <= 0)
        return finish(p, l, &now, levels);

    /* A significant change calls for a finer grid, and one lost in noise for four times the paths on all the
     * grids. Either is worth a third of the price's cost at most, since it may save a level. */
    const double finest_cost = p->others[0].plan.code.path_cost * (double)l->paths;
    if (finest_cost * (now.is_significant ? 4 : 6) > price_cost(p, l, &now, levels) / 3)
        return finish(p, l, &now, levels);
    if (now.is_significant)
        return climb_ladder(p, l, now.price);
    l->paths *= 4;
    for (size_t k = 0; k < p->other_count; k++)
        p->others[k].wanted = l->paths;
    return GPUMC_OK;
}

gpumc_status mc_steps_begin(pricing *p) {
    ladder *l = p->state = ARENA_NEW(&p->pool, ladder, 1);
    if (!l)
        return mc_out_of_memory();
    l->how = p->how;
    if (!p->how.sobol)
        TRY(mc_method_choose(&p->trade, p->options, true, &p->pool, &l->how));
    l->paths = mc_pricing_affordable(p, &l->how, fmax((double)p->main.sums.paths, FIRST_PATHS),
                                     mc_path_cost(&p->trade, &l->how));
    return start_rungs(p, l, mc_pricing_price(p).value.mean);
}
