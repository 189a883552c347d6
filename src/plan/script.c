#include "plan/script.h"

#include "plan/moments.h"

/* Half the width of a blurred step, in deviations of the move from the nearest other date. The mean then
 * moves by about a thousandth of what a shift of the level by one deviation does. */
static constexpr double BLUR_DEVIATIONS = 0.4;

bool mc_is_fixed_today(const contract *trade, size_t past) {
    return trade->past_times ? trade->past_times[past] == 0
                             : trade->fixes_today && past + 1 == trade->past_count;
}

static script_date past_date(const contract *trade, size_t past) {
    const double unknown = mc_is_fixed_today(trade, past) ? 0 : NAN;
    script_date date = {.time = trade->past_times ? trade->past_times[past] : unknown, .worst = INFINITY};
    for (int i = 0; i < trade->asset_count; i++) {
        const double price = trade->past_fixings[past * (size_t)trade->asset_count + (size_t)i];
        date.worst = fmin(date.worst, price / trade->assets[i].initial);
        date.best = fmax(date.best, price / trade->assets[i].initial);
    }
    return date;
}

bool mc_was_called(const contract *trade) {
    for (size_t k = 0; trade->payoff == PAYOFF_AUTOCALL && k < trade->past_count; k++) {
        const bool last = k + 1 == trade->past_count && !trade->fixing_count;
        if (!last && !mc_is_fixed_today(trade, k) && past_date(trade, k).worst >= trade->parameters[0])
            return true;
    }
    return false;
}

double mc_get_script_floor(const contract *trade) {
    const double global_floor = trade->parameters[2];
    const bool has_floor = trade->payoff == PAYOFF_CLIQUET && global_floor > 0;
    return has_floor ? ldexp(global_floor, -trade->unit_bits) : 0;
}

static double sharpness_at(const contract *trade, size_t k) {
    double least = INFINITY;
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++) {
        const double here = mc_diffusion_variance(trade, a, trade->fixings[k]);
        least = fmin(least, here - mc_diffusion_variance(trade, a, k ? trade->fixings[k - 1] : 0));
        if (k + 1 < trade->fixing_count)
            least = fmin(least, mc_diffusion_variance(trade, a, trade->fixings[k + 1]) - here);
    }
    return least > 1e-12 ? 1 / (BLUR_DEVIATIONS * sqrt(fmin(least, 0.25))) : 0;
}

static void put_dates(builder *b, double weight) {
    const contract *trade = b->trade;
    b->header.dates = mc_put_bytes(b, nullptr, 0);
    for (size_t k = 0; k < trade->past_count; k++) {
        script_date date = past_date(trade, k);
        date.weight = mc_is_fixed_today(trade, k)
                          ? weight * exp(-mc_log_discount_between(trade, 0, trade->maturity))
                          : 0;
        mc_add_reals(b, &date, sizeof date);
    }
    for (size_t k = 0; k < trade->fixing_count; k++) {
        const double time = trade->fixings[k];
        const script_date date = {.weight =
                                      weight * exp(-mc_log_discount_between(trade, time, trade->maturity)),
                                  .time = time,
                                  .sharpness = b->how->blurred ? sharpness_at(trade, k) : 0};
        mc_add_reals(b, &date, sizeof date);
    }
    mc_add_reals(b, &(script_date){.weight = weight}, sizeof(script_date));
}

double mc_put_script(builder *b) {
    const contract *trade = b->trade;
    const size_t assets = (size_t)trade->asset_count;
    /* A note is summed in units of its notional, unless the method's unit had to grow. */
    const double growth = ldexp(1, trade->unit_bits);
    put_dates(b, 1 / (trade->payoff == PAYOFF_USER ? b->how->scale : growth));
    script_terms terms = {.past_count = (int32_t)trade->past_count,
                          .count = (int32_t)(trade->past_count + trade->fixing_count)};
    terms.ordinary_count = b->how->blurred ? 0 : terms.count - 1;
    terms.parameters = mc_put_reals(b, trade->parameters, sizeof trade->parameters);
    terms.past = mc_put_bytes(b, nullptr, 0);
    if (trade->past_count)
        mc_add_reals(b, trade->past_fixings, trade->past_count * assets * sizeof(double));
    terms.initial = mc_put_bytes(b, nullptr, 0);
    for (size_t i = 0; i < assets; i++)
        mc_add_reals(b, &trade->assets[i].initial, sizeof(double));
    b->header.script = mc_put_bytes(b, &terms, sizeof terms);
    return trade->payoff == PAYOFF_USER ? b->how->scale : growth * trade->cash;
}

/* The first fixing is the sharpest, and matters as far as a level is near. Any parameter may be a level, as
 * a price or as a fraction of the initial one; so may a level that only the script's state knows. */
double mc_script_log_width(const contract *trade, const asset *underlying) {
    if (!trade->fixing_count)
        return INFINITY;
    const double first = sqrt(mc_diffusion_variance(trade, underlying, trade->fixings[0]));
    double distance = trade->payoff == PAYOFF_CLIQUET ? 0
                      : trade->payoff == PAYOFF_USER  ? 4 * first
                                                      : INFINITY;
    for (const double *level = trade->parameters; level < trade->parameters + MAX_PARAMETERS; level++) {
        if (*level > 0) {
            const double as_price = log(underlying->spot / *level);
            distance = fmin(distance, fmin(fabs(as_price), fabs(as_price - log(underlying->initial))));
        }
    }
    return hypot(distance, first);
}
