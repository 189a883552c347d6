/* From quotes on the price to the targets that the fit aims at. */
#include "error.h"
#include "market/surface_parts.h"
#include <math.h>

/* In deviations from the forward. Quotes count in full up to the first. Beyond the second an option is worth
 * under a millionth of a deviation, and its vol says nothing. */
static const double FULL_WEIGHT_REACH = 2.5, REACH = 4.5;

/* A quote may be this far from the fit: in vol, or as a share of its vol. */
static constexpr double VOL_TOLERANCE = 0.02;
static constexpr double RELATIVE_VOL_TOLERANCE = 0.05;

/* In deviations: how far guides keep from other targets, and how far they go from the forward. */
static const double GUIDE_GAP = 0.25, GUIDE_REACH = 4;
static const double LEAST_GUIDE_ERROR = 2e-4, GREATEST_GUIDE_ERROR = 0.05;
enum { MAX_GUIDES = 48 };

double mc_wing_weight(double deviations_away) {
    return deviations_away > REACH ? 0 : pow(FULL_WEIGHT_REACH / fmax(deviations_away, FULL_WEIGHT_REACH), 4);
}

double mc_get_vol_tolerance(double vol) {
    return fmax(VOL_TOLERANCE, RELATIVE_VOL_TOLERANCE * vol);
}

target mc_plain_target(double log_strike, double deviation, double time, double weight) {
    return (target){.log_strike = log_strike,
                    .deviation = deviation,
                    .quoted_log_strike = log_strike,
                    .quoted_vol = deviation / sqrt(time),
                    .value_ratio = 1,
                    .weight = weight};
}

/* A neighbour's vol counts too, or a vol typed far too low would put its own quote out of reach. */
double mc_get_quote_distance(const quoted_expiry *expiry, size_t quote) {
    double vol = expiry->vols[quote];
    if (expiry->strikes[quote] < expiry->forward && quote + 1 < expiry->count)
        vol = fmax(vol, expiry->vols[quote + 1]);
    if (expiry->strikes[quote] > expiry->forward && quote > 0)
        vol = fmax(vol, expiry->vols[quote - 1]);
    return fabs(log(expiry->strikes[quote] / expiry->forward)) / (vol * sqrt(expiry->time));
}

static quote_status add_quote(const quoted_expiry *expiry, size_t quote, slice *part) {
    double strike = expiry->strikes[quote], vol = expiry->vols[quote];
    double away = mc_get_quote_distance(expiry, quote);
    double deviation = vol * sqrt(expiry->time), floor = expiry->dividends_to_come;
    if (away > REACH)
        return QUOTE_OUT_OF_REACH;
    target aim = {.log_strike = log((strike - floor) / (expiry->forward - floor)),
                  .quoted_log_strike = log(strike / expiry->forward),
                  .quoted_vol = vol,
                  .value_ratio = sqrt((1 - floor / strike) * (1 - floor / expiry->forward)),
                  .weight = mc_wing_weight(away),
                  .quote = quote};
    double value = mc_black_value(aim.quoted_log_strike, deviation) / aim.value_ratio;
    if (!(strike > floor && value < exp(-fabs(aim.log_strike) / 2)))
        return QUOTE_BELOW_DIVIDENDS;
    aim.deviation = value > LEAST_VALUE ? mc_black_deviation(aim.log_strike, value, deviation) : deviation;
    part->targets[part->quote_count++] = aim;
    return QUOTE_FITTED;
}

static void replace_statuses(quote_status *statuses, size_t count, quote_status old, quote_status new) {
    for (size_t quote = 0; quote < count; quote++)
        statuses[quote] = statuses[quote] == old ? new : statuses[quote];
}

static gpumc_status read_quotes(const quoted_expiry *expiry, quote_status *statuses, arena *pool,
                                slice *part) {
    part->time = expiry->time;
    part->targets = ARENA_NEW(pool, target, expiry->count + MAX_GUIDES);
    double *vols = ARENA_NEW(pool, double, expiry->count);
    if (!part->targets || !vols)
        return mc_out_of_memory();
    /* A vol that was set aside must not decide its neighbor's distance. */
    quoted_expiry screened = *expiry;
    screened.vols = vols;
    for (size_t quote = 0; quote < expiry->count; quote++)
        vols[quote] = statuses[quote] == QUOTE_FITTED ? expiry->vols[quote] : NAN;
    for (size_t quote = 0; quote < expiry->count; quote++)
        if (statuses[quote] == QUOTE_FITTED)
            statuses[quote] = add_quote(&screened, quote, part);
    const rejection_count count = mc_count_rejections(expiry, statuses);
    if (!part->quote_count) {
        replace_statuses(statuses, expiry->count, QUOTE_OUT_OF_REACH, QUOTE_EXPIRY_OUT_OF_REACH);
    } else if (count.rejected > 1 && 2 * count.rejected > count.total) {
        replace_statuses(statuses, expiry->count, QUOTE_FITTED, QUOTE_EXPIRY_REJECTED);
        part->quote_count = 0;
    }
    part->target_count = part->quote_count;
    return GPUMC_OK;
}

/* The targets nearest a log strike on each side; beyond the ends, both are the end. */
typedef struct {
    const target *left, *right;
    double share;
} neighbours;

static neighbours find_neighbours(const target *targets, size_t count, double log_strike) {
    const target *left = nullptr, *right = nullptr;
    for (const target *aim = targets; aim < targets + count; aim++) {
        if (aim->log_strike <= log_strike && (!left || aim->log_strike > left->log_strike))
            left = aim;
        if (aim->log_strike > log_strike && (!right || aim->log_strike < right->log_strike))
            right = aim;
    }
    if (left && right)
        return (neighbours){left, right,
                            (log_strike - left->log_strike) / (right->log_strike - left->log_strike)};
    const target *end = left ? left : right ? right : targets;
    return (neighbours){end, end, 0};
}

static double rough_deviation(const slice *part, double log_strike) {
    neighbours near = find_neighbours(part->targets, part->target_count, log_strike);
    return near.left->deviation + near.share * (near.right->deviation - near.left->deviation);
}

/* Slices are fitted in order, so where an expiry has no quotes it could take a shape that a later one cannot
 * grow out of. Guides prevent that. They stand where later expiries are quoted, and are trusted the more the
 * nearer those are. Their vols here are rough, and the fit refines them. */
static void borrow_guides(slice *part, const slice *next) {
    double centre = rough_deviation(part, 0), scale = fmin(centre / rough_deviation(next, 0), 1);
    double added_error = 0.1 * (1 - part->time / next->time) * centre / sqrt(part->time);
    for (size_t i = 0; i < next->target_count && part->target_count < part->quote_count + MAX_GUIDES; i++) {
        const target *later = &next->targets[i];
        neighbours near = find_neighbours(part->targets, part->target_count, later->log_strike);
        double gap = fmin(fabs(later->log_strike - near.left->log_strike),
                          fabs(later->log_strike - near.right->log_strike));
        double error = added_error + (i < next->quote_count ? LEAST_GUIDE_ERROR : 1 / later->weight);
        if (gap > GUIDE_GAP * centre && fabs(later->log_strike) < GUIDE_REACH * scale * later->deviation &&
            error < GREATEST_GUIDE_ERROR)
            part->targets[part->target_count++] =
                mc_plain_target(later->log_strike, scale * later->deviation, part->time, 1 / error);
    }
}

void mc_slice_place(const strike_grid *grid, slice *part) {
    double deviation = rough_deviation(part, 0), lowest = -3 * deviation, highest = 3 * deviation;
    for (target *aim = part->targets; aim < part->targets + part->target_count; aim++) {
        aim->at = mc_grid_stencil(grid, aim->log_strike);
        lowest = fmin(lowest, aim->log_strike - aim->deviation);
        highest = fmax(highest, aim->log_strike + aim->deviation);
    }
    part->spline = mc_spline_spanning(deviation, lowest, highest);
}

gpumc_status mc_slices_from_quotes(const quoted_expiry *expiries, size_t expiry_count,
                                   quote_status *const *statuses, arena *pool, slice *slices,
                                   size_t *slice_count, strike_grid *grid) {
    size_t count = 0;
    for (size_t i = 0; i < expiry_count; i++) {
        slices[count] = (slice){
            .start = count ? slices[count - 1].time : 0, .expiry = count, .quoted_expiry = i, .own_shift = 1};
        TRY(read_quotes(&expiries[i], statuses[i], pool, &slices[count]));
        count += slices[count].quote_count > 0;
    }
    TRY(mc_check_rejections(expiries, expiry_count, statuses));
    *slice_count = count;
    for (size_t i = count - 1; i > 0; i--)
        borrow_guides(&slices[i - 1], &slices[i]);
    mc_grid_lay_out(rough_deviation(&slices[0], 0), grid);
    for (size_t i = 0; i < count; i++)
        mc_slice_place(grid, &slices[i]);
    return GPUMC_OK;
}

double mc_target_vol(const target *aim, double time, const double *values, double *slope) {
    double value = mc_stencil_apply(&aim->at, values), root_time = sqrt(time);
    double deviation = mc_black_deviation(aim->quoted_log_strike, aim->value_ratio * fmax(value, LEAST_VALUE),
                                          aim->quoted_vol * root_time);
    if (slope) {
        double vega = root_time * mc_black_value_slope(aim->quoted_log_strike, deviation);
        *slope = value > LEAST_VALUE && vega > 0 ? aim->value_ratio / vega : 0;
    }
    return deviation / root_time;
}
