#include "greeks/greeks.h"

#include "error.h"
#include "exercise/passing_time.h"
#include "greeks/fixed_error.h"
#include "greeks/net_spot.h"
#include "greeks/pricing_equation.h"
#include "greeks/scenarios.h"
#include "greeks/twins.h"
#include "kernels/catalogue.h"
#include "plan/hedge_tables.h"
#include "plan/moments.h"
#include "plan/timeline.h"

#include <float.h>

/* Greeks are sampled until their relative errors are within `slack` times the price's tolerance. Past
 * USUAL_EXTRA_PATHS times the price's paths, they go on only while an error is above `coarsest`. */
typedef struct {
    double slack, coarsest;
} goal;

static const goal first_order = {5, 0.02}, second_order = {25, 0.1};

/* The most rounding that a certain price is taken to have, as a share of it and the spot. */
static constexpr double CERTAIN_ROUNDING = 1e-4;

/* Early exercise has errors that no paths remove. Noise under this share of the whole adds little to them. */
static constexpr double DROWNED_NOISE = 0.5;

/* In asset-steps, past the price's own count of paths. A Greek near 0 could ask for minutes of them. */
static constexpr double MOST_EXERCISE_COST = 1e9;

enum { FIRST_PATHS = 4096, USUAL_EXTRA_PATHS = 8, HEDGED_PATH_RATIO = 4, MOST_EXTRA_PATHS = 1 << 23 };

static goal goal_of(const derivative *d) {
    return d->across || d->along->what.kind == INPUT_TIME ? second_order : first_order;
}

/* What a Greek's error is measured against: the Greek, or the size that it tends to have at such a price. */
static double size_of(const pricing *p, const derivative *d, double price) {
    const asset *assets = p->trade.assets;
    const input_kind kind = d->along->what.kind;
    const double unit = kind == INPUT_SPOT   ? assets[d->along->what.asset].spot
                        : kind == INPUT_RATE ? 1 / p->trade.maturity
                        : kind == INPUT_TIME ? p->trade.maturity
                                             : 1;
    const double usual = price / unit / (d->across ? assets[d->across->what.asset].spot : 1);
    return fmax(fabs(d->result->value.mean), usual) + DBL_MIN;
}

/* Fills in the derivative's result, and returns the sampling error that is worth more paths. */
static double evaluate(const pricing *p, const survey *s, const derivative *d) {
    figure *result = d->result;
    if (d->along->moves.width == 0) {
        *result = (figure){{.mean = NAN}, NAN};
        return 0;
    }
    if (!is_cross(d))
        result->value = d->across ? d->along->curvature : d->along->slope;
    if (p->gammas_of_choice && d->across == d->along)
        result->value.mean += p->gammas_of_choice[d->along->what.asset];
    double noise = mc_estimate_error(&result->value);
    if (p->how.certain && noise == 0 && result->value.mean == 0) {
        result->error = mc_exercise_error(p, s, d);
        return 0;
    }
    result->error = hypot(noise, mc_fixed_error(p, s, d));
    estimate other;
    double fixed;
    if (mc_greek_by_equation(p, s, d, &other, &fixed) &&
        hypot(mc_estimate_error(&other), fixed) < result->error / 2) {
        noise = mc_estimate_error(&other);
        *result = (figure){other, hypot(noise, fixed)};
    }
    result->error = hypot(result->error, mc_exercise_error(p, s, d));
    mc_estimate_set_error(&result->value, result->error);
    return p->trade.exercise && noise < DROWNED_NOISE * result->error ? 0 : noise;
}

/* Evaluates every Greek, and returns the count of paths that they call for. */
static double evaluate_all(const pricing *p, const survey *s, uint64_t paths, double path_cost) {
    const double price = fabs(s->price.value.mean);
    double excess = 0, coarseness = 0;
    for (const derivative *d = s->derivatives; d < s->derivatives + s->derivative_count; d++) {
        const goal aim = goal_of(d);
        const double noise = evaluate(p, s, d), wanted = aim.slack * s->style.accuracy;
        excess = fmax(excess, noise / size_of(p, d, price) / fmin(wanted, aim.coarsest));
        coarseness =
            fmax(coarseness, noise / size_of(p, d, price + p->least_tolerance) / fmax(wanted, aim.coarsest));
    }
    /* A hedge saves more paths on the price than on its second derivatives. */
    const double own = fmax((double)p->main.sums.paths, FIRST_PATHS) *
                       (mc_can_hedge(&p->trade, &s->how) ? HEDGED_PATH_RATIO : 1);
    const double most = p->trade.exercise ? fmax(own, MOST_EXERCISE_COST / path_cost) : INFINITY;
    const double usual = fmin(USUAL_EXTRA_PATHS * own, most);
    const double extra =
        coarseness > 1 ? fmin(mc_paths_to_shrink(&s->how, paths, coarseness), MOST_EXTRA_PATHS) : 0;
    return fmax(excess > 1 ? fmin(mc_paths_to_shrink(&s->how, paths, excess), usual) : 0,
                extra > most ? 0 : extra);
}

static bool rounding_shows(const pricing *p, const survey *s) {
    bool shows = false;
    for (const derivative *d = s->derivatives; d < s->derivatives + s->derivative_count; d++) {
        const double wanted = fmin(goal_of(d).slack * s->style.accuracy, goal_of(d).coarsest);
        const double rounding = fmin(mc_rounding_error(s, d), d->result->error);
        shows |= rounding > wanted / 2 * size_of(p, d, fabs(s->price.value.mean) + p->least_tolerance);
    }
    return shows;
}

static uint64_t paths_a_side(const survey *s, uint64_t paths) {
    return s->route->sides > 1 ? mc_round_paths(&s->how, (double)paths / s->route->sides) : paths;
}

static gpumc_status start_route(pricing *p, survey *s, uint64_t paths) {
    TRY(mc_survey_list(p, s));
    return s->route->start(p, s, paths_a_side(s, paths));
}

static gpumc_status review(pricing *p) {
    survey *s = p->state;
    const uint64_t paths = p->others->sums.paths * (uint64_t)s->route->sides;
    /* Twins' sums have the narrower range. */
    if (s->route == &mc_twins_route && p->others->sums.too_large) {
        s->route = &mc_scenarios_route;
        s->rate_follows_spots = s->how.single = false;
        return start_route(p, s, paths);
    }
    double path_cost = 0;
    for (size_t k = 0; k < p->other_count; k++) {
        TRY(mc_pricing_check(&p->others[k]));
        path_cost += p->others[k].plan.code.path_cost / s->route->sides;
    }
    s->route->read(p, s);
    mc_add_escrow_sensitivities(&p->trade, s);
    const uint64_t more = mc_pricing_affordable(p, &s->how, evaluate_all(p, s, paths, path_cost), path_cost);
    if (s->how.single && !p->options->paths && rounding_shows(p, s)) {
        s->how.single = false;
        return start_route(p, s, paths);
    }
    p->greeks = s->greeks;
    p->greek_count = s->greek_count;
    if (p->options->paths || more <= paths) {
        p->next = nullptr;
        return mc_pricing_reset_others(p, 0);
    }
    for (size_t k = 0; k < p->other_count; k++)
        p->others[k].wanted = paths_a_side(s, more);
    return GPUMC_OK;
}

/* A move of the spot shifts all of a barrier's dates alike, and so does the motion of the first steps. To
 * integrate that motion smooths the value where the moves need it. It ends before the barrier is in reach. */
static void lead_with_early_steps(const contract *trade, method *how) {
    const double reach = mc_barrier_distance(trade) / 1.5;
    int steps = 0;
    for (const gap *g = how->gaps; g->end <= timeline_end(how) / 2; g++) {
        if (steps && mc_diffusion_variance(trade, trade->assets, g->end) > reach * reach)
            break;
        steps += g->steps;
    }
    how->lead_steps = steps;
}

/* Single precision needs larger moves, and they leave an error of their own. A fixed count of paths asks for
 * a cost and not for an error. */
static bool suits_single(const pricing *p, const survey *s, double size) {
    if (p->trade.exercise)
        return p->how.single; /* its noise is mostly far above any rounding */
    const bool is_long =
        s->route == &mc_twins_route && method_steps(&s->how) > 8 && p->options->precision == PRECISION_AUTO;
    const bool wanted =
        p->options->paths ? s->how.single : (s->how.single || is_long) && s->style.accuracy > 5e-5;
    return wanted && s->rounding < s->style.accuracy * size;
}

gpumc_status mc_greeks_begin(pricing *p) {
    survey *s = p->state = ARENA_NEW(&p->pool, survey, 1);
    if (!s)
        return mc_out_of_memory();
    s->how = p->how;
    s->price = mc_pricing_price(p);
    const double size = fabs(s->price.value.mean) + p->least_tolerance;
    s->style.accuracy = (p->options->paths ? s->price.error : mc_pricing_tolerance(p, size)) / size;
    uint64_t paths = p->main.sums.paths;
    /* A certain price has scenarios that are not. */
    if (p->how.certain && p->how.gap_count) {
        TRY(mc_method_choose(&p->trade, p->options, true, &p->pool, &s->how));
        paths = FIRST_PATHS;
    } else if (!p->options->paths && !p->how.has_jumps && paths > FIRST_PATHS) {
        paths = FIRST_PATHS;
    }
    if (s->how.payoff == barrier_payoff && s->how.conditioned && s->how.gap_count > 1 && !is_rare(p, s))
        lead_with_early_steps(&p->trade, &s->how);
    s->rounding = mc_method_rounding(&p->trade, &s->how, s->price.value.mean - p->main.plan.price.known);
    if (p->how.certain) /* That allows for a jump in the payoff, which one path does not meet. */
        s->rounding = fmin(s->rounding, CERTAIN_ROUNDING * (size + s->how.scale));
    s->style.turns_time_back = mc_squeeze_end(&p->trade, &s->how) > 0;
    s->how.blurred = true;
    /* Plain sampling draws in groups of four steps, which a moved first gap must not regroup. */
    s->how.first_gap_apart |= s->how.draw != DRAW_BY_BRIDGE && !p->trade.exercise;
    s->route = mc_twins_take(p, s) ? &mc_twins_route : &mc_scenarios_route;
    s->how.single = suits_single(p, s, size);
    p->next = review;
    return start_route(p, s, paths);
}
