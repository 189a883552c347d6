#include "exercise/dates.h"

#include "error.h"
#include "normal_law.h"
#include "plan/moments.h"
#include "price/pricing.h"
#include "user/payoff.h"

#include <math.h>

/* A call is best exercised just before a cash dividend: this long, in years. */
static constexpr double DIVIDEND_EVE = 1e-7;

/* Exercise on dates alone loses about this share of what waiting one date costs. */
static constexpr double USUAL_LOSS = 0.2;

/* In years. It keeps the closest dates well apart on the timeline. */
static constexpr double MIN_TIME_SCALE = 1e-6;

/* In asset-steps: a fraction of a second on one core, and roughly what a date adds to the smallest run. */
static constexpr double LEAST_ALLOWANCE = 5e8;
static constexpr double DATE_COST = 1e6;

enum { FEWEST_AMERICAN_DATES = 32, MOST_AMERICAN_DATES = 512 };

const asset *mc_leader(const contract *trade) {
    const asset *leader = trade->assets;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        leader = a->spot > leader->spot ? a : leader;
    return leader;
}

static double intrinsic_value(const contract *trade) {
    return fmax(trade->side * (mc_leader(trade)->spot - trade->strike), 0);
}

bool mc_has_early_exercise(const contract *trade) {
    return trade->payoff == PAYOFF_BERMUDAN || trade->payoff == PAYOFF_AMERICAN ||
           (trade->payoff == PAYOFF_USER && trade->user_payoff->has_on_exercise);
}

double mc_offer_today(const contract *trade) {
    const bool allowed =
        trade->payoff == PAYOFF_AMERICAN || (trade->payoff == PAYOFF_BERMUDAN && trade->fixes_today);
    return allowed ? intrinsic_value(trade) : -INFINITY;
}

void mc_exercise_only_at(contract *trade, double time) {
    trade->payoff = trade->asset_count == 1 ? PAYOFF_EUROPEAN : PAYOFF_BEST_OF;
    trade->maturity = time;
    trade->fixing_count = 0;
    trade->exercise = nullptr;
}

double mc_exercise_allowance(const gpumc_options *options, double usual) {
    return options->budget > 0 ? fmax(options->budget, LEAST_ALLOWANCE) : usual;
}

double mc_affordable_dates(const contract *trade, const gpumc_options *options) {
    return options->budget > 0 ? options->budget / (DATE_COST * trade->asset_count) : INFINITY;
}

/* The chance that one lognormal price is ever in the money; 1 for other trades. */
static double chance_of_paying(const contract *trade) {
    const asset *a = trade->assets;
    const double distance = trade->side * log(trade->strike / a->spot);
    if (trade->model != MODEL_GBM || trade->asset_count > 1 || a->cash_dividends.count || !(distance > 0))
        return 1;
    const double variance = mc_diffusion_variance(trade, a, trade->maturity), spread = sqrt(variance);
    const double drift = trade->side * (mc_log_growth(trade, a, 0, trade->maturity) - variance / 2);
    const double reflected =
        exp(2 * drift * distance / variance) * chance_below(-(distance + drift) / spread);
    return fmin(chance_below((drift - distance) / spread) + reflected, 1);
}

double mc_get_exercise_time_scale(const contract *trade) {
    const double maturity = trade->maturity, variance = mc_largest_variance(trade, maturity);
    double outward_drift = INFINITY;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        outward_drift = fmin(outward_drift, -trade->side * mc_log_growth(trade, a, 0, maturity));
    if (trade->payoff != PAYOFF_AMERICAN || !(variance > 0 && outward_drift > sqrt(variance)))
        return maturity;
    return fmin(fmax(maturity * variance / (outward_drift * outward_drift), MIN_TIME_SCALE), maturity);
}

/* Dates are evenly spaced in this function of the time since the last anchor. Their spacing grows in
 * proportion to that time plus `scale`, or is constant if `scale` is infinite. */
static double warp_time(double time, double scale) {
    return isinf(scale) ? time : scale * log1p(time / scale);
}

static double unwarp_time(double warped, double scale) {
    return isinf(scale) ? warped : scale * expm1(warped / scale);
}

static double get_warp_scale(const contract *trade) {
    const double scale = mc_get_exercise_time_scale(trade);
    return scale < trade->maturity ? scale / 2 : INFINITY;
}

/* Enough that the loss should be near the tolerance. The upper bound measures what it really is. */
static double american_date_count(const contract *trade, const gpumc_options *options) {
    if (options->steps)
        return fmin(options->steps, MAX_FIXINGS);
    const double interest = trade->side * trade->strike * mc_log_discount_between(trade, 0, trade->maturity);
    double yield = 0;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        yield = fmax(yield, trade->side * a->dividend * a->spot * trade->maturity);
    const double deviation = fmin(sqrt(mc_largest_variance(trade, mc_get_exercise_time_scale(trade))), 2);
    const double chance = chance_of_paying(trade), spot = mc_leader(trade)->spot;
    const double price = intrinsic_value(trade) + chance * 0.4 * deviation * spot;
    const double tolerance = mc_tolerance(options, price, LEAST_TOLERANCE * spot);
    const double warped_fraction = warp_time(trade->maturity, get_warp_scale(trade)) / trade->maturity;
    const double count = USUAL_LOSS * chance * (fmax(interest, 0) + yield) * warped_fraction / tolerance;
    return fmin(fmax(fmin(count, mc_affordable_dates(trade, options)), FEWEST_AMERICAN_DATES),
                MOST_AMERICAN_DATES);
}

static bool has_ex_date(const contract *trade, double time) {
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        for (size_t k = 0; k < a->cash_dividends.count; k++)
            if (fabs(a->cash_dividends.times[k] - time) < DIVIDEND_EVE / 2)
                return true;
    return false;
}

bool mc_is_at_ex_date(const contract *trade, double time) {
    return has_ex_date(trade, time + (trade->side > 0 ? DIVIDEND_EVE : 0));
}

/* The first time after `from` at which exercise may suddenly be best, or else the maturity. */
static double next_anchor(const contract *trade, double from) {
    double anchor = trade->maturity;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        for (size_t k = 0; k < a->cash_dividends.count; k++) {
            const double time = a->cash_dividends.times[k] - (trade->side > 0 ? DIVIDEND_EVE : 0);
            if (time > from + DIVIDEND_EVE / 2 && time < trade->maturity - DIVIDEND_EVE / 2)
                anchor = fmin(anchor, time);
        }
    }
    return anchor;
}

/* Returns their count, and stores them if `times` is not nullptr. */
static size_t spread_dates(const contract *trade, double wanted, double *times) {
    const double scale = get_warp_scale(trade);
    double total_length = 0;
    for (double from = 0; from < trade->maturity;) {
        const double to = next_anchor(trade, from);
        total_length += warp_time(to - from, scale);
        from = to;
    }
    size_t count = 0;
    for (double from = 0; from < trade->maturity;) {
        const double to = next_anchor(trade, from), length = warp_time(to - from, scale);
        const size_t dates = 2 * (size_t)fmax(round(wanted / 2 * length / total_length), 1);
        for (size_t k = 1; times && k <= dates; k++)
            times[count + k - 1] =
                k < dates ? from + unwarp_time(length * (double)k / (double)dates, scale) : to;
        count += dates;
        from = to;
    }
    return count;
}

gpumc_status mc_american_dates(contract *trade, const gpumc_options *options, double wanted, arena *pool) {
    wanted = wanted > 0 ? wanted : american_date_count(trade, options);
    trade->fixing_count = spread_dates(trade, wanted, nullptr);
    if (!(trade->fixings = ARENA_NEW(pool, double, trade->fixing_count)))
        return mc_out_of_memory();
    spread_dates(trade, wanted, trade->fixings);
    return GPUMC_OK;
}

gpumc_status mc_exercise_schedule(contract *trade, const gpumc_options *options, arena *pool) {
    if (trade->payoff != PAYOFF_BERMUDAN && trade->payoff != PAYOFF_AMERICAN)
        return GPUMC_OK;
    if (trade->payoff == PAYOFF_AMERICAN && trade->maturity > 0 && !trade->fixing_count) {
        /* A call is never held through a dividend on its last day. */
        if (trade->side > 0 && has_ex_date(trade, trade->maturity))
            trade->maturity -= DIVIDEND_EVE;
        TRY(mc_american_dates(trade, options, 0, pool));
    }
    if (trade->fixing_count)
        trade->maturity = trade->fixings[trade->fixing_count - 1];
    else
        mc_exercise_only_at(trade, 0);
    return GPUMC_OK;
}
