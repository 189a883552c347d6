#include "plan/payoff_terms.h"

#include "error.h"
#include "exercise/tables.h"
#include "kernels/catalogue.h"
#include "plan/average.h"
#include "plan/importance.h"
#include "plan/moments.h"
#include "plan/script.h"

gpumc_status mc_kernel_payoff(const contract *trade, int *payoff) {
    switch (trade->payoff) {
    case PAYOFF_EUROPEAN:
    case PAYOFF_BASKET:
    case PAYOFF_SPREAD:
        *payoff = basket_payoff;
        break;
    case PAYOFF_DIGITAL:
    case PAYOFF_RANGE:
        *payoff = range_payoff;
        break;
    case PAYOFF_BEST_OF:
    case PAYOFF_WORST_OF:
        *payoff = rainbow_payoff;
        break;
    case PAYOFF_ASIAN:
    case PAYOFF_AVERAGE_STRIKE:
        *payoff = asian_payoff;
        break;
    case PAYOFF_GEOMETRIC_ASIAN:
        *payoff = geometric_payoff;
        break;
    case PAYOFF_BARRIER:
        *payoff = trade->continuous ? watched_barrier_payoff : barrier_payoff;
        break;
    case PAYOFF_LOOKBACK:
        *payoff = trade->continuous ? watched_lookback_payoff : lookback_payoff;
        break;
    case PAYOFF_AUTOCALL:
        *payoff = autocall_payoff;
        break;
    case PAYOFF_CLIQUET:
        *payoff = cliquet_payoff;
        break;
    case PAYOFF_BERMUDAN:
    case PAYOFF_AMERICAN:
        *payoff = exercise_payoff;
        break;
    case PAYOFF_USER:
        *payoff = user_payoff;
        break;
    default:
        return mc_fail(GPUMC_INVALID, "this payoff has no kernel");
    }
    return GPUMC_OK;
}

double mc_price_scale(const contract *trade) {
    if (trade->exercise)
        return trade->exercise->scale;
    double largest = 0;
    for (int i = 0; i < trade->asset_count; i++)
        largest = fmax(largest, fabs(trade->assets[i].weight) * trade->assets[i].spot);
    const double amounts = fmax(fabs(trade->strike), fmax(fabs(trade->rebate), trade->extreme));
    return ldexp(largest > 0 ? fmax(largest, amounts / 1024) : 1, trade->unit_bits);
}

static double forward_of(const contract *trade, const asset *underlying, double start) {
    return underlying->spot * exp(mc_log_growth(trade, underlying, start, trade->maturity));
}

double mc_forward_payoff(const contract *trade, double start) {
    if (trade->payoff == PAYOFF_ASIAN || trade->payoff == PAYOFF_AVERAGE_STRIKE) {
        const double average = mc_settled_average(trade) + mc_forward_average(trade, start);
        return trade->payoff == PAYOFF_ASIAN ? average - trade->strike
                                             : forward_of(trade, trade->assets, start) - average;
    }
    double sum = -trade->strike;
    for (int i = 0; i < trade->asset_count; i++)
        sum += trade->assets[i].weight * forward_of(trade, &trade->assets[i], start);
    return sum;
}

/* In the kernels' unit. A level that no price reaches becomes FAR. */
static double log_level(const builder *b, double level) {
    return level <= 0 ? -FAR : fmin(log(level / b->how->scale), FAR);
}

/* A hit between dates is discounted from the middle of its step. */
static void put_rebate_dates(builder *b) {
    const contract *trade = b->trade;
    const double *times = trade->continuous ? mc_step_times(b) : trade->fixings;
    const size_t count = trade->continuous ? (size_t)method_steps(b->how) : trade->fixing_count;
    b->header.has_events = true;
    b->header.dates = mc_put_bytes(b, nullptr, 0);
    for (size_t k = 0; times && k < count; k++) {
        const double time = trade->continuous ? (times[k] + times[k + 1]) / 2 : times[k];
        const date_terms date = {.discount = exp(-mc_log_discount_between(trade, time, trade->maturity))};
        mc_add_reals(b, &date, sizeof date);
    }
}

static double put_curran_terms(builder *b, job_terms *terms) {
    const size_t count = b->trade->fixing_count;
    double *loadings = mc_scratch(b, count, sizeof *loadings);
    if (!loadings)
        return 0;
    const curran_control control = mc_curran_control(b->trade, b->start, loadings);
    terms->geometric_mean = (double)count * (control.log_mean - log(b->how->scale));
    terms->geometric_scale = 1 / ((double)count * control.log_deviation);
    terms->threshold = fmin(fmax(control.threshold, -40), 40);
    terms->depth = control.depth;
    b->header.dates = mc_put_bytes(b, nullptr, 0);
    for (size_t k = 0; k < count; k++)
        mc_add_reals(b, &(date_terms){.loading = loadings[k]}, sizeof(date_terms));
    return control.mean;
}

static void fill_average_terms(const builder *b, job_terms *terms) {
    const contract *trade = b->trade;
    const double settled = mc_settled_average(trade) / b->how->scale;
    terms->average_weight = fixing_weight(trade);
    if (trade->payoff == PAYOFF_ASIAN) {
        terms->strike -= settled;
    } else if (trade->payoff == PAYOFF_AVERAGE_STRIKE) {
        terms->average_weight *= -1;
        terms->final_weight = 1;
        terms->strike = settled;
    } else {
        for (size_t k = 0; k < trade->past_count; k++)
            terms->log_average_shift += terms->average_weight * log_level(b, trade->past_fixings[k]);
    }
}

conversion mc_put_payoff_terms(builder *b) {
    const contract *trade = b->trade;
    const method *how = b->how;
    job_terms terms = {
        .side = how->flipped ? -trade->side : trade->side,
        .strike = trade->strike / how->scale,
        .log_strike = log_level(b, trade->strike),
        .lower = log_level(b, trade->lower),
        .upper = log_level(b, trade->upper),
        .rebate = trade->rebate / how->scale,
        .knock_in = trade->knock_in,
        .order = trade->payoff == PAYOFF_WORST_OF ? -1 : 1,
        .reach =
            12 + sqrt(mc_largest_variance(trade, trade->maturity)) * (has_stochastic_variance(trade) ? 3 : 1),
        .lead_sampled = how->lead_sampled,
    };
    mc_fill_importance_terms(how, &terms);
    conversion price = {.known = how->flipped ? trade->side * mc_forward_payoff(trade, b->start) : 0,
                        .unit = how->payoff == range_payoff ? trade->cash : how->scale};
    if (trade->payoff == PAYOFF_DIGITAL) {
        terms.lower = trade->side > 0 ? terms.log_strike : -FAR;
        terms.upper = trade->side > 0 ? FAR : terms.log_strike;
    } else if (is_script(trade)) {
        price.unit = mc_put_script(b);
        price.known = price.unit * how->baseline;
    } else if (trade->payoff == PAYOFF_LOOKBACK) {
        const double today = mc_monitors_spot(trade) ? trade->assets->spot : trade->extreme;
        const double so_far = trade->extreme > 0 ? trade->extreme : today;
        terms.extreme = log_level(b, trade->side > 0 ? fmin(so_far, today) : fmax(so_far, today));
    } else if (trade->payoff == PAYOFF_BARRIER && trade->rebate != 0 && !trade->knock_in) {
        put_rebate_dates(b);
    } else if (how->payoff == asian_payoff || how->payoff == asian_residual_payoff ||
               how->payoff == geometric_payoff) {
        fill_average_terms(b, &terms);
    }
    if (how->payoff == asian_residual_payoff)
        price.known = put_curran_terms(b, &terms);
    if (trade->exercise)
        price.known = mc_put_exercise(b);
    b->header.terms = mc_put_reals(b, &terms, sizeof terms);
    const double discount = exp(mc_log_discount_between(trade, b->start, trade->maturity));
    return (conversion){discount * price.known, discount * price.unit};
}
