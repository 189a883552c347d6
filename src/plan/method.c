#include "plan/method.h"

#include "error.h"
#include "exercise/tables.h"
#include "kernels/catalogue.h"
#include "kernels/job.h"
#include "plan/average.h"
#include "plan/correlation.h"
#include "plan/importance.h"
#include "plan/moments.h"
#include "plan/payoff_terms.h"
#include "plan/script.h"
#include "plan/timeline.h"

#include <float.h>
#include <string.h>

static void become_cash_today(contract *trade, double amount) {
    trade->payoff = PAYOFF_RANGE;
    trade->cash = amount;
    trade->lower = 0;
    trade->upper = INFINITY;
    trade->maturity = 0;
    trade->fixing_count = 0;
}

double mc_barrier_distance(const contract *trade) {
    const double spot = trade->assets->spot;
    return trade->payoff == PAYOFF_BARRIER ? fmin(log(spot / trade->lower), log(trade->upper / spot))
                                           : INFINITY;
}

bool mc_monitors_spot(const contract *trade) {
    const bool starts_today = trade->payoff == PAYOFF_LOOKBACK && trade->extreme == 0;
    return trade->continuous || trade->fixes_today || starts_today;
}

/* Today's fixing is the value that the row gave for it, or else the spot. */
static bool is_hit_today(const contract *trade) {
    const bool has_fixing = trade->past_count && mc_is_fixed_today(trade, trade->past_count - 1);
    const double level = has_fixing ? trade->past_fixings[trade->past_count - 1] : trade->assets->spot;
    return (has_fixing || mc_monitors_spot(trade)) && (level <= trade->lower || level >= trade->upper);
}

void mc_contract_settle(contract *trade) {
    if (trade->expired || mc_was_called(trade)) {
        become_cash_today(trade, 0);
    } else if (trade->payoff == PAYOFF_BARRIER) {
        if (!trade->touched && !is_hit_today(trade))
            return;
        if (trade->knock_in)
            trade->payoff = PAYOFF_EUROPEAN;
        else
            become_cash_today(trade, trade->touched ? 0 : trade->rebate);
    }
}

static int kernel_model(const contract *trade, bool euler) {
    if (has_stochastic_variance(trade))
        return euler ? heston_euler_model : heston_model;
    if (trade->model == MODEL_LOCAL_VOL)
        return local_vol_model;
    return euler ? euler_model : lognormal_model;
}

static bool sees_only_the_end(const method *how) {
    return !(payoff_needs(how->payoff) & (SEES_DATES | SEES_STEPS));
}

static bool steps_matter(const contract *trade, const method *how) {
    if (how->model != lognormal_model)
        return true;
    const bool discounts_hits =
        trade->rebate != 0 && !trade->knock_in && (trade->rate != 0 || trade->log_discounts.count);
    return (payoff_needs(how->payoff) & SEES_STEPS) &&
           (how->has_jumps || discounts_hits || mc_has_escrow(trade, 0));
}

/* The coarsest grid compared is about two steps a year, and finer where the variance moves fast. */
static void choose_steps(const contract *trade, int forced_steps, method *how) {
    if (how->gap_count == 0)
        return;
    if (forced_steps) {
        mc_timeline_divide(how, forced_steps);
        return;
    }
    how->inexact = steps_matter(trade, how);
    if (!how->inexact)
        return;
    double a_year = 2;
    for (int i = 0; has_stochastic_variance(trade) && i < trade->asset_count; i++)
        a_year = fmax(a_year, fmax(trade->assets[i].xi, fmin(trade->assets[i].kappa / 2, 16)));
    const double longest = fmin(1 / a_year, timeline_end(how) / 2);
    double start = 0;
    how->base_steps = 0;
    how->level = 1;
    for (gap *g = how->gaps; g < how->gaps + how->gap_count; start = g++->end) {
        const double limit = fmin(longest, mc_get_max_local_vol_step(trade, how, g->end));
        g->steps = (int)fmax(1, ceil((g->end - start) / limit - 1e-9));
        how->base_steps += g->steps;
        if ((g->end - start) / g->steps > limit / 2)
            how->level = 2;
    }
}

/* A continuous barrier near the spot is mostly hit early, and so the first step holds most of the bias. It is
 * divided into steps that each end four times later than the one before, the first near the usual time of a
 * hit. */
static gpumc_status grade_first_step(const contract *trade, arena *pool, method *how) {
    constexpr int MAX_SPLITS = 3;
    const double distance = mc_barrier_distance(trade), length = how->gaps->end / how->gaps->steps;
    int splits = 0;
    while (splits < MAX_SPLITS &&
           mc_diffusion_variance(trade, trade->assets, ldexp(length, -2 * (splits + 1))) >
               distance * distance)
        splits++;
    if (splits == 0)
        return GPUMC_OK;
    const int added = how->gaps->steps > 1 ? splits + 1 : splits;
    gap *gaps = ARENA_NEW(pool, gap, how->gap_count + (size_t)added);
    if (!gaps)
        return mc_out_of_memory();
    for (int k = 0; k < added; k++)
        gaps[k] = (gap){.end = ldexp(length, -2 * (splits - k)), .steps = 1};
    memcpy(gaps + added, how->gaps, how->gap_count * sizeof *gaps);
    gaps[added].steps -= added - splits;
    how->gaps = gaps;
    how->gap_count += (size_t)added;
    how->base_steps += splits;
    return GPUMC_OK;
}

static bool is_conditionable(const contract *trade, const method *how) {
    const bool linear_in_lead =
        how->model == lognormal_model || (how->model == heston_model && trade->asset_count == 1);
    return linear_in_lead && !how->has_dividends && (payoff_needs(how->payoff) & INTEGRATES_LEAD);
}

static gpumc_status choose_factors(const contract *trade, arena *pool, method *how) {
    const int n = trade->asset_count;
    double exposures[MAX_ASSETS], aligned[MAX_ASSETS];
    for (int i = 0; i < n; i++) {
        const asset *underlying = &trade->assets[i];
        const double size =
            how->payoff == basket_payoff ? underlying->weight * underlying->spot / how->scale : 1;
        exposures[i] = size * sqrt(mc_diffusion_variance(trade, underlying, trade->maturity) + 1e-12);
    }
    if (how->payoff != basket_payoff) {
        TRY(mc_sign_by_first_component(n, trade->correlation, pool, exposures));
    } else if (how->conditioned) {
        memcpy(aligned, exposures, sizeof exposures);
        how->conditioned = mc_align_lead(n, trade->correlation, aligned);
        if (how->conditioned)
            memcpy(exposures, aligned, sizeof exposures);
    }
    how->rotation = ARENA_NEW(pool, double, (size_t)n *(size_t)n);
    if (!how->rotation)
        return mc_out_of_memory();
    TRY(mc_choose_rotation(n, trade->correlation, exposures, pool, how->rotation));
    return mc_rotated_root(n, trade->correlation, how->rotation, pool, how->mixing);
}

static bool lead_is_everything(const contract *trade, const method *how) {
    if (how->model != lognormal_model || how->has_jumps || (how->gap_count > 1 && !sees_only_the_end(how)))
        return false;
    for (int i = 0; i < trade->asset_count; i++)
        if (fabs(how->mixing[(ptrdiff_t)i * trade->asset_count]) < 1 - 1e-9)
            return false;
    return true;
}

static void choose_conditioning(const contract *trade, method *how) {
    const bool two_factors = trade->asset_count > 1 || how->model == heston_model;
    how->own_noise_integrated = how->conditioned && how->model == heston_model && sees_only_the_end(how);
    bool widened = how->payoff != asian_residual_payoff && how->payoff != autocall_payoff &&
                   how->payoff != cliquet_payoff;
    if (how->conditioned && lead_is_everything(trade, how)) {
        /* Integrating all of it would be the closed form, and prices come from simulation. */
        how->lead_sampled = 1.0 / 3;
    } else if (how->conditioned) {
        how->lead_sampled = 0;
        how->wide_factor = two_factors ? 1 : -1;
        widened = trade->asset_count == 2;
    } else if (how->model == heston_model && trade->asset_count == 1 &&
               fabs(trade->assets->rho) > M_SQRT1_2) {
        how->wide_factor = 1;
    }
    how->spread = widened && how->sobol ? USUAL_SPREAD : 1;
    if (trade->exercise) {
        how->wide_factor = -1;
        how->spread = 1;
    }
}

/* Under Heston's model a negative rho can keep the right tail thin however large the variance is. If the
 * fourth moment never explodes, the Riccati equation's fixed point bounds the log of the second. */
static double get_right_tail_variance(const contract *trade) {
    const double variance = mc_largest_variance(trade, trade->maturity);
    double bound = 0;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        if (trade->model != MODEL_HESTON || a->kappa - 4 * a->rho * a->xi <= sqrt(12) * a->xi)
            return variance;
        const double reversion = a->kappa - 2 * a->rho * a->xi;
        const double fixed_point = 2 / (reversion + sqrt(reversion * reversion - 2 * a->xi * a->xi));
        bound = fmax(bound, fixed_point * (a->v0 + a->kappa * a->theta * trade->maturity));
    }
    return fmin(variance, bound);
}

/* The forward as a control: simulate the side that is out of the money, or the put where tails are heavy. */
static bool is_better_flipped(const contract *trade, const method *how) {
    if ((how->payoff != basket_payoff && how->payoff != asian_payoff) || how->has_dividends ||
        how->model == euler_model)
        return false;
    const double forward = mc_forward_payoff(trade, 0);
    const bool heavy = get_right_tail_variance(trade) > 0.6 && -forward < 3 * how->scale;
    return (forward > 0 || heavy ? -1 : 1) != trade->side;
}

static bool suits_curran(const contract *trade, const method *how) {
    if (trade->payoff != PAYOFF_ASIAN || how->model != lognormal_model || how->has_jumps ||
        how->has_dividends || trade->fixing_count < 2 || trade->strike <= mc_settled_average(trade))
        return false;
    return mc_curran_layer(trade, 0).depth < 0.5;
}

static gpumc_status reduce_variance(const contract *trade, bool keeps_monitoring, arena *pool, method *how) {
    if (suits_curran(trade, how))
        how->payoff = asian_residual_payoff;
    if (how->payoff == watched_barrier_payoff && how->model == heston_model && !how->has_dividends &&
        !keeps_monitoring)
        how->payoff = sampled_barrier_payoff;
    how->flipped = is_better_flipped(trade, how);
    how->conditioned = is_conditionable(trade, how);
    if (trade->asset_count > 1)
        TRY(choose_factors(trade, pool, how));
    else if (how->payoff == basket_payoff && trade->assets->weight <= 0)
        how->conditioned = false;
    choose_conditioning(trade, how);
    how->baseline = mc_get_script_floor(trade);
    return GPUMC_OK;
}

/* A range whose bounds are so far off that missing it is rarer than double precision can show. */
static bool always_pays(const contract *trade, const method *how) {
    bool inside = trade->payoff == PAYOFF_RANGE || trade->payoff == PAYOFF_DIGITAL;
    inside &= how->model == lognormal_model && !how->has_jumps && !how->has_dividends;
    const double lower = trade->payoff == PAYOFF_RANGE ? trade->lower : trade->side > 0 ? trade->strike : 0;
    const double upper = trade->payoff == PAYOFF_RANGE ? trade->upper
                         : trade->side > 0             ? INFINITY
                                                       : trade->strike;
    for (const asset *a = trade->assets; inside && a < trade->assets + trade->asset_count; a++) {
        const double variance = mc_diffusion_variance(trade, a, trade->maturity);
        const double median = a->spot * exp(mc_log_growth(trade, a, 0, trade->maturity) - variance / 2);
        const double reach = exp(9 * sqrt(variance));
        inside = median / reach > lower && median * reach < upper;
    }
    return inside;
}

static smoothness smoothness_of(const contract *trade, const method *how) {
    if (how->certain)
        return VALUE_SMOOTH;
    if (!how->conditioned)
        return payoff_needs(how->payoff) & HAS_EDGES ? VALUE_JUMPS : VALUE_KINKED;
    const bool one_edge =
        how->payoff != barrier_payoff && (trade->asset_count == 1 || how->payoff == basket_payoff);
    return one_edge && how->model == lognormal_model ? VALUE_SMOOTH : VALUE_KINKED;
}

gpumc_status mc_method_choose(const contract *trade, const gpumc_options *options, bool coupled, arena *pool,
                              method *how) {
    *how = (method){
        .model = kernel_model(trade, options->euler), .seed = options->seed, .lead_sampled = 1, .spread = 1};
    how->first_order = options->euler;
    TRY(mc_kernel_payoff(trade, &how->payoff));
    how->scale = mc_price_scale(trade);
    TRY(mc_timeline_build(trade, pool, how));
    for (int i = 0; i < trade->asset_count; i++)
        how->has_jumps |= mc_jump_variance(&trade->assets[i], timeline_end(how)) > 0;
    const bool still = mc_largest_variance(trade, timeline_end(how)) == 0;
    /* Heston's step keeps its variance a little above zero. */
    if (still && how->model == heston_model)
        how->model = lognormal_model;
    how->certain = !coupled && (still || always_pays(trade, how));
    choose_steps(trade, options->steps, how);
    how->inexact &= !still || how->model == euler_model || how->payoff == watched_barrier_payoff;
    if (how->inexact && how->payoff == watched_barrier_payoff && how->model != lognormal_model)
        TRY(grade_first_step(trade, pool, how));

    const int n = trade->asset_count;
    how->correlation = trade->correlation;
    how->mixing = ARENA_NEW(pool, double, (size_t)n *(size_t)n);
    if (!how->mixing)
        return mc_out_of_memory();
    mc_cholesky(n, trade->correlation, how->mixing);
    const bool in_order = options->plain || options->sampler == SAMPLER_VENDOR ||
                          (trade->exercise && !mc_exercise_suits_sobol(trade, options));
    if (how->certain || (!coupled && in_order)) {
        how->draw = options->sampler == SAMPLER_VENDOR ? DRAW_FROM_VENDOR : DRAW_IN_ORDER;
    } else {
        how->draw = DRAW_BY_BRIDGE;
        how->sobol = coupled || options->sampler != SAMPLER_PSEUDO;
        /* Coupled grids must have the step bias of the plain paths that they stand for. */
        TRY(reduce_variance(trade, in_order, pool, how));
    }
    how->smoothness = smoothness_of(trade, how);
    return GPUMC_OK;
}

/* Of what the payoff turns on, relative to its size: a basket's legs may offset each other, and a rainbow may
 * be led by its calmest asset. */
static double payoff_deviation(const contract *trade, const method *how, double time) {
    const int n = trade->asset_count;
    if (n == 1 || (how->payoff != basket_payoff && how->payoff != rainbow_payoff))
        return sqrt(mc_largest_variance(trade, time));
    double legs[MAX_ASSETS], gross = DBL_MIN, least = INFINITY, variance = 0;
    for (int i = 0; i < n; i++) {
        const asset *a = &trade->assets[i];
        const double deviation = sqrt(mc_diffusion_variance(trade, a, time));
        legs[i] = a->weight * a->spot * deviation;
        gross += fabs(a->weight) * a->spot;
        least = fmin(least, deviation);
        for (int k = 0; k <= i; k++)
            variance += (k < i ? 2 : 1) * legs[i] * legs[k] * trade->correlation[i * n + k];
    }
    return how->payoff == rainbow_payoff ? least : sqrt(fmax(variance, 0)) / gross;
}

/* The chance of the thin layer in which an Asian's residual pays. */
static double layer_chance(const contract *trade) {
    const curran_control layer = mc_curran_layer(trade, 0);
    const double nearest = fmax(fabs(layer.threshold - layer.depth) - layer.depth, 0);
    return 0.4 * layer.depth * exp(-nearest * nearest / 2);
}

/* Rounding moves each log price by a few units in the last place, and the price by its exposure to that. */
double mc_method_rounding(const contract *trade, const method *how, double price) {
    const double time = timeline_end(how), deviation = sqrt(mc_largest_variance(trade, time));
    const double steps = (double)method_steps(how),
                 per_deviation = 1 / fmax(payoff_deviation(trade, how, time), 1e-9);
    double holdings = 0, memory = 0, reach = deviation * (1 + deviation / 2);
    for (int i = 0; i < trade->asset_count; i++) {
        const asset *underlying = &trade->assets[i];
        const double offset = fabs(log(underlying->spot / mc_asset_unit(trade, how, i)));
        holdings += fabs(underlying->weight) * underlying->spot * exp(-underlying->dividend * time);
        memory = fmax(memory, mc_decayed_time(underlying->kappa, time) / (time + DBL_MIN));
        reach = fmax(reach, offset + fabs(mc_log_growth(trade, underlying, 0, time)));
    }
    /* Far out of the money, a price moves by at most this much for each unit of log price. */
    const double most = fabs(price) * (1 + 6 * per_deviation);
    double exposure = fabs(price) + fmin(holdings, most) * (how->conditioned ? 2 : 1);
    /* Each edge of a narrow range is rounded by itself. */
    const double edges = trade->lower > 0 ? 2 * trade->asset_count / log(trade->upper / trade->lower) : 0;
    if (how->payoff == range_payoff)
        exposure = fabs(price) + fmin(fabs(trade->cash) * 0.4 * trade->asset_count * per_deviation,
                                      most + edges * fabs(price));
    else if (how->payoff == asian_residual_payoff)
        exposure = fmax(exposure, holdings * layer_chance(trade));
    else if (trade->payoff == PAYOFF_AVERAGE_STRIKE || trade->payoff == PAYOFF_LOOKBACK)
        exposure = fabs(price) + holdings;
    else if (is_script(trade))
        exposure =
            trade->payoff == PAYOFF_USER ? most : fabs(price) + fabs(trade->cash) * (1 + per_deviation / 4);
    else if (trade->payoff == PAYOFF_BARRIER && !trade->knock_in && how->model == local_vol_model)
        exposure = fmin(holdings, most + fabs(price) * 6 / fmax(mc_barrier_distance(trade), 1e-9)) + most / 6;
    else if (trade->payoff == PAYOFF_BARRIER)
        exposure = holdings + most / 6;
    /* Heston's variance decays by the same rounded factor at every step, for as long as it remembers. */
    const double places =
        4 + reach * (2 + sqrt(steps)) + (how->model == heston_model ? steps * memory * deviation / 8 : 0);
    return FLT_EPSILON / 2 * places * exposure;
}
