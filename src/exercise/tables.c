#include "exercise/tables.h"

#include "error.h"
#include "exercise/continuity.h"
#include "exercise/dates.h"
#include "kernels/catalogue.h"
#include "normal_law.h"
#include "plan/moments.h"
#include "plan/timeline.h"
#include "price/unseen.h"

/* These two are in deviations of the log price up to the maturity. */
static constexpr double DISPERSION = 0.25;
static constexpr double RIVALS_REACH = 2.5;

/* A hedge has mean 0 only with its tail, so none is held once FEW_PATHS would miss this share of a forward.
 */
static constexpr double MOST_UNSEEN_SHARE = 0.3;

static constexpr double MAX_TIME_SCALES = 3;

enum { FEW_PATHS = 1024, MOST_BATCHES = 16, USUAL_GROWTH = 8 };

static double date_time(const contract *trade, double start, int date) {
    return date == 0 ? start : trade->fixings[date - 1];
}

double mc_dividends_between(const contract *trade, const asset *a, double from, double to) {
    const series *dividends = &a->cash_dividends;
    double value = 0;
    for (size_t k = 0; k < dividends->count && dividends->times[k] <= to + SAME_TIME; k++)
        if (dividends->times[k] > from + SAME_TIME)
            value += dividends->values[k] * exp(mc_log_growth(trade, a, dividends->times[k], to));
    return value;
}

/* If exercise is over long before the maturity, the European to the maturity says nothing of the option. One
 * whose life is the time scale of exercise has nearly its delta, and takes its place in the regression. */
static bool has_short_european(const contract *trade) {
    return MAX_TIME_SCALES * mc_get_exercise_time_scale(trade) < trade->maturity;
}

static rule_asset look_ahead(const contract *trade, const asset *a, double time, double end, double scale) {
    rule_asset ahead = {.log_growth = mc_log_growth(trade, a, time, end),
                        .dividends = mc_dividends_between(trade, a, time, end) / scale,
                        .variance_base = mc_jump_variance(a, end - time)};
    if (has_stochastic_variance(trade)) {
        ahead.variance_slope = mc_decayed_time(a->kappa, end - time);
        ahead.variance_base += a->theta * fmax(end - time - ahead.variance_slope, 0);
    } else {
        ahead.variance_base +=
            fmax(mc_diffusion_variance(trade, a, end) - mc_diffusion_variance(trade, a, time), 0);
    }
    return ahead;
}

static void narrow(const void *doubles, size_t count, float *floats) {
    for (size_t k = 0; k < count; k++)
        floats[k] = (float)((const double *)doubles)[k];
}

/* By Jensen's inequality, waiting is worth at least the payoff of the leader's next forward. A put on the
 * highest of several prices is not convex, and has no such bound. */
static void outline_date(const contract *trade, exercise *rule, int date) {
    const int n = trade->asset_count;
    const double time = date_time(trade, 0, date),
                 next = date_time(trade, 0, date + (date < rule->layout.last_date));
    const bool convex = n == 1 || trade->side > 0;
    const double weight = convex * trade->side * exp(-mc_log_discount_between(trade, next, trade->maturity));
    float *assets = rule->tables + (ptrdiff_t)(rule->layout.last_date + 1) * RULE_DATE_REALS;
    const double correction_time =
        date > 0 ? mc_get_correction_time(trade, date_time(trade, 0, date - 1), time) : 0;
    const double european_end = has_short_european(trade)
                                    ? fmin(time + mc_get_exercise_time_scale(trade), trade->maturity)
                                    : trade->maturity;
    double variance = 0, dividends = 0;
    for (int i = 0; i < n; i++) {
        const asset *a = &trade->assets[i];
        rule_asset ahead = look_ahead(trade, a, time, european_end, rule->scale);
        ahead.wait_slope = weight * exp(mc_log_growth(trade, a, time, next));
        ahead.correction_yield = a->dividend * correction_time;
        variance += (ahead.variance_base + ahead.variance_slope * a->v0) / n;
        dividends = trade->side > 0 ? fmax(dividends, mc_dividends_between(trade, a, time, next)) : 0;
        narrow(&ahead, RULE_ASSET_REALS, assets + (ptrdiff_t)(date * n + i) * RULE_ASSET_REALS);
    }
    const rule_date outline = {.discount = exp(-mc_log_discount_between(trade, time, trade->maturity)),
                               .wait_base = -weight * (trade->strike + dividends) / rule->scale,
                               .reach = 1 / (RIVALS_REACH * sqrt(variance) + 1e-6)};
    narrow(&outline, RULE_DATE_REALS, rule->tables + (ptrdiff_t)date * RULE_DATE_REALS);
}

gpumc_status mc_rule_outline(const contract *trade, const method *how, arena *pool, exercise *rule) {
    const size_t dates = trade->fixing_count + 1;
    /* Values are in money of the last date, and must stay within the sums. */
    double log_growth = -mc_log_discount_between(trade, 0, trade->maturity);
    for (const asset *a = trade->assets; a < trade->assets + trade->asset_count; a++)
        log_growth = fmax(log_growth, mc_log_growth(trade, a, 0, trade->maturity));
    rule->scale = how->scale * fmax(exp(log_growth) / USUAL_GROWTH, 1);
    rule->layout = (rule_layout){
        .by_variance = has_stochastic_variance(trade),
        .by_rivals = trade->asset_count > 1,
        .scripted = how->payoff == user_payoff,
        .european_is_exact = how->payoff != user_payoff && trade->asset_count == 1 &&
                             how->model == lognormal_model && !how->has_jumps && !has_short_european(trade) &&
                             (!how->has_dividends || trade->assets->escrow.dividends.count),
        .last_date = (int32_t)trade->fixing_count};
    rule->table_reals = dates * (RULE_DATE_REALS + (size_t)trade->asset_count * RULE_ASSET_REALS);
    rule->tables = ARENA_NEW(pool, float, rule->table_reals);
    rule->wide_tables = ARENA_NEW(pool, double, rule->table_reals);
    if (!rule->tables || !rule->wide_tables)
        return mc_out_of_memory();
    for (int date = 0; date <= rule->layout.last_date; date++)
        outline_date(trade, rule, date);
    return GPUMC_OK;
}

void mc_share_rule(const exercise *rule, program *code) {
    code->shared = code->single ? (const void *)rule->tables : rule->wide_tables;
    code->shared_bytes = rule->table_reals * (code->single ? sizeof(float) : sizeof(double));
    code->job->shared = (int64_t)((uintptr_t)code->shared - (uintptr_t)code->job);
}

/* A price that a dividend takes to zero has another mean, so there must be next to no chance of that. */
static bool means_are_known(const builder *b, double from, double to) {
    const contract *trade = b->trade;
    bool known = b->how->model != euler_model;
    for (const asset *a = trade->assets; b->how->has_dividends && a < trade->assets + trade->asset_count;
         a++) {
        if (!a->escrow.dividends.count && mc_dividends_between(trade, a, from, to) > 0) {
            const double deviation = sqrt(mc_diffusion_variance(trade, a, to) + mc_jump_variance(a, to));
            const double room =
                log(a->spot / mc_dividends_between(trade, a, 0, to)) + mc_log_growth(trade, a, 0, to);
            known &= room > (b->how->model == lognormal_model && !b->how->has_jumps ? 7 : 14) * deviation +
                                deviation * deviation;
        }
    }
    return known;
}

static bool has_tails_out_of_reach(const builder *b, double time) {
    bool heavy = false;
    for (const asset *a = b->trade->assets; a < b->trade->assets + b->trade->asset_count; a++)
        heavy |= mc_share_out_of_reach(b->trade, b->how, a, time, FEW_PATHS) > MOST_UNSEEN_SHARE;
    return heavy;
}

/* With no jump among the fit's paths, a gain is the drift that pays for jumps. Unless the diffusion hides
 * that, the fit takes it for a constant, and holds any amount of it. */
static bool has_bare_drift(const builder *b, double from, double to) {
    bool bare = false;
    for (const asset *a = b->trade->assets; b->how->has_jumps && a < b->trade->assets + b->trade->asset_count;
         a++) {
        const double drift = mc_jump_growth(a) * (to - from);
        bare |= a->jump_rate * (to - from) * FEW_PATHS < 1 &&
                drift * drift > mc_variance_between(b->trade, a, from, to);
    }
    return bare;
}

static uint32_t put_market_dates(builder *b, const exercise *rule, bool controlled) {
    const contract *trade = b->trade;
    const int last = rule->layout.last_date;
    const uint32_t offset = mc_put_bytes(b, nullptr, 0);
    const bool heavy = has_tails_out_of_reach(b, trade->maturity);
    for (int date = 0; date <= last; date++) {
        const double time = date_time(trade, b->start, date);
        market_date market = {.discount = exp(-mc_log_discount_between(trade, time, trade->maturity)),
                              .may_exercise = date == 0
                                                  ? rule->layout.scripted
                                                  : rule->task != FOLLOW_ON_EVEN_DATES || date % 2 == 0};
        if (date < last && !rule->plain) {
            const double next = trade->fixings[date];
            market.hedged = means_are_known(b, time, next) && !has_bare_drift(b, time, next) &&
                            !(heavy && has_tails_out_of_reach(b, next));
            market.variance_hedged = b->how->model == heston_model;
        }
        if (date > 0 && rule->has_correction) {
            const double previous = date_time(trade, b->start, date - 1);
            const double rate = -mc_log_discount_between(trade, previous, time) / (time - previous);
            market.correction_interest =
                rate * mc_get_correction_time(trade, previous, time) * trade->strike / rule->scale;
        }
        if (controlled) {
            const rule_asset ahead = look_ahead(trade, trade->assets, time, trade->maturity, rule->scale);
            market.log_growth = ahead.log_growth;
            market.escrow = ahead.dividends * exp(-ahead.log_growth);
            market.deviation = sqrt(ahead.variance_base);
        }
        mc_add_reals(b, &market, sizeof market);
    }
    return offset;
}

static uint32_t put_market_assets(builder *b, const exercise *rule) {
    const contract *trade = b->trade;
    const bool flat = !trade->log_discounts.count && !b->how->has_dividends;
    const uint32_t offset = mc_put_bytes(b, nullptr, 0);
    market_asset means[MAX_ASSETS];
    double length = -1;
    for (int date = 0; date < rule->layout.last_date; date++) {
        const double from = date_time(trade, b->start, date), to = trade->fixings[date];
        if (!flat || fabs(to - from - length) > 1e-14 * to) {
            length = to - from;
            for (int i = 0; i < trade->asset_count; i++) {
                const asset *a = &trade->assets[i];
                means[i] = (market_asset){.growth = expm1(mc_log_growth(trade, a, from, to)),
                                          .dividends = mc_dividends_between(trade, a, from, to) /
                                                       mc_asset_unit(trade, b->how, i),
                                          .variance_base = -a->theta * expm1(-a->kappa * length),
                                          .variance_slope = exp(-a->kappa * length)};
            }
        }
        mc_add_reals(b, means, (size_t)trade->asset_count * sizeof *means);
    }
    return offset;
}

/* Not discounted. */
static double european_value(const contract *trade, double start) {
    const rule_asset ahead = look_ahead(trade, trade->assets, start, trade->maturity, 1);
    const double forward = trade->assets->spot * exp(ahead.log_growth) - ahead.dividends,
                 deviation = sqrt(ahead.variance_base);
    if (deviation == 0 || trade->strike <= 0)
        return fmax(trade->side * (forward - trade->strike), 0);
    const double high = log(forward / trade->strike) / deviation + deviation / 2, side = trade->side;
    return side *
           (forward * chance_below(side * high) - trade->strike * chance_below(side * (high - deviation)));
}

double mc_put_exercise(builder *b) {
    const contract *trade = b->trade;
    const exercise *rule = trade->exercise;
    const size_t dates = trade->fixing_count + 1;
    exercise_terms terms = {
        .notes = rule->notes,
        .layout = rule->layout,
        .controlled = rule->layout.european_is_exact && !rule->plain,
        .most_batches = MOST_BATCHES,
        .dispersion = (float)(DISPERSION *
                              fmin(sqrt(mc_largest_variance(trade, mc_get_exercise_time_scale(trade))), 1))};
    if (rule->has_correction)
        terms.correction_scale =
            (float)(rule->task == FOLLOW_ON_EVEN_DATES ? EVEN_DATES_CORRECTION_RATIO : 1);
    terms.rule_assets =
        (uint32_t)(dates * RULE_DATE_REALS * (b->how->single ? sizeof(float) : sizeof(double)));
    terms.market_dates = put_market_dates(b, rule, terms.controlled);
    terms.market_assets = put_market_assets(b, rule);
    b->header.exercise = mc_put_bytes(b, &terms, sizeof terms);
    b->header.walk = rule->task == NOTE_PATHS || rule->task == BOUND_RULE ? WALK_TO_STUDY : WALK_BY_RULE;
    return terms.controlled ? european_value(trade, b->start) : 0;
}

double mc_exercise_cost(const contract *trade, double steps_cost) {
    const double dates = (double)trade->fixing_count;
    const double cost = steps_cost + dates * (trade->asset_count > 1 ? 8 + trade->asset_count : 5);
    /* Nested paths start on some of the dates, and walk some of the rest. */
    return trade->exercise->task == BOUND_RULE ? cost * (1 + dates / 4) : cost;
}

bool mc_exercise_suits_sobol(const contract *trade, const gpumc_options *options) {
    if (options->sampler != SAMPLER_AUTO)
        return options->sampler == SAMPLER_SOBOL;
    return trade->fixing_count * (size_t)trade->asset_count <= 64;
}
