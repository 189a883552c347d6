/* Two fine grids differ by less than the noise of paths that exercise on one and not on the other. So the
 * bias is measured on the European, on coarse grids where it shows, and shrunk in proportion to the step. */
#include "exercise/dense_steps.h"

#include "error.h"
#include "exercise/dates.h"
#include "kernels/catalogue.h"
#include "price/steps.h"

/* The option may feel the steps more than its European does. */
#define SAFETY 2

enum { EUROPEAN_STEPS = 16, RUNGS = 3, PATHS = 8192 };

static double longest_step(const method *how, int level) {
    double from = 0, longest = 0;
    for (const gap *g = how->gaps; g < how->gaps + how->gap_count; from = g++->end)
        longest = fmax(longest, (g->end - from) / (g->steps << level));
    return longest;
}

bool mc_has_dense_dates(const pricing *p) {
    return p->how.payoff == exercise_payoff && p->how.inexact && !p->options->euler &&
           longest_step(&p->how, 0) * DENSE_DATES < p->trade.maturity;
}

static gpumc_status review(pricing *p) {
    const method *european = p->state;
    for (size_t k = 0; k < p->other_count; k++)
        TRY(mc_pricing_check(&p->others[k]));
    const double bias =
        SAFETY * mc_ladder_bias(p) * longest_step(&p->how, 0) / longest_step(european, european->level);
    TRY(mc_pricing_reset_others(p, 0));
    if (bias > STEP_BIAS_SHARE * p->aim) {
        p->how.level = 1;
        return mc_steps_begin(p);
    }
    p->step_bias = bias;
    return mc_pricing_sample(p);
}

gpumc_status mc_dense_steps_begin(pricing *p) {
    method *how = p->state = ARENA_NEW(&p->pool, method, 1);
    if (!how)
        return mc_out_of_memory();
    contract european = p->trade;
    mc_exercise_only_at(&european, european.maturity);
    TRY(mc_method_choose(&european, p->options, true, &p->pool, how));
    while (how->level < RUNGS - 1 || method_steps(how) < EUROPEAN_STEPS)
        how->level++;
    how->single = p->how.single;
    TRY(mc_pricing_reset_others(p, RUNGS));
    method rung = *how;
    for (size_t k = 0; k < RUNGS; k++, rung.level--)
        TRY(mc_sample_start(&p->others[k], &(scenario){.trade = &european}, &rung, PATHS));
    p->next = review;
    return GPUMC_OK;
}
