/* Finds quotes that are wrong beside their neighbors in strike or in time, with no model. It runs before the
 * fit, whose grid, knots and starting point one such quote would spoil. */
#include "error.h"
#include "market/surface_parts.h"
#include <math.h>
#include <string.h>

static constexpr double MIN_VOL = 1e-4;
static constexpr double MAX_VOL = 5;
static constexpr double MIN_DEVIATION = 1e-4;
static constexpr double MAX_DEVIATION = 6;

/* Beyond its last two quotes, a smile may leave their line by these shares of the vol for each deviation. */
static constexpr double END_RISE = 0.4;
static constexpr double END_FALL = 0.2;

/* The same for an inner quote, whose nearest neighbor is far off on a sparse smile. */
static constexpr double INNER_SLACK = 0.1;

/* In deviations: how far beyond its strikes an expiry still bounds the variance of the others. */
static constexpr double CALENDAR_REACH = 0.15;

typedef struct {
    double log_strike, vol;
    double tolerance;
    size_t quote;
} smile_point;

/* The quotes of one expiry that are still in use. */
typedef struct {
    double time;
    size_t count;
    smile_point *points;
} screened_smile;

static quote_status check_range(const quoted_expiry *expiry, size_t quote) {
    const double vol = expiry->vols[quote], deviation = vol * sqrt(expiry->time);
    if (isnan(vol) || vol == 0)
        return QUOTE_MISSING;
    return vol >= MIN_VOL && vol <= MAX_VOL && deviation >= MIN_DEVIATION && deviation <= MAX_DEVIATION
               ? QUOTE_FITTED
               : QUOTE_OUT_OF_RANGE;
}

static double extend_line(const smile_point *first, const smile_point *second, double log_strike) {
    return first->vol + (second->vol - first->vol) * (log_strike - first->log_strike) /
                            (second->log_strike - first->log_strike);
}

/* A smooth or V-shaped smile lies between the chord of its neighbors and the lines through the two points on
 * each side. Returns how far point `index` is outside that range, in tolerances, or 0 if it is within one. */
static double measure_spike(const screened_smile *smile, size_t index) {
    const smile_point *point = &smile->points[index];
    const size_t after = smile->count - 1 - index;
    const double x = point->log_strike;
    const double chord = index && after ? extend_line(point - 1, point + 1, x) : NAN;
    const double from_left = index > 1 ? extend_line(point - 2, point - 1, x) : NAN;
    const double from_right = after > 1 ? extend_line(point + 1, point + 2, x) : NAN;
    double low = fmin(chord, fmin(from_left, from_right)), high = fmax(chord, fmax(from_left, from_right));
    if (!index || !after) {
        const smile_point *inner = index ? point - 1 : point + 1;
        const double distance = fabs(x - inner->log_strike) / sqrt(smile->time);
        low = fmin(low, inner->vol) - END_FALL * distance;
        high = fmax(high, inner->vol) + END_RISE * distance;
    } else {
        const double distance = fmin(x - point[-1].log_strike, point[1].log_strike - x) / sqrt(smile->time);
        low -= INNER_SLACK * distance;
        high += INNER_SLACK * distance;
    }
    const double excess = fmax(low - point->vol, point->vol - high) / point->tolerance;
    return excess > 1 ? excess : 0;
}

static void remove_point(screened_smile *smile, size_t index) {
    memmove(&smile->points[index], &smile->points[index + 1], (--smile->count - index) * sizeof(smile_point));
}

/* The total of the spikes that remain near point `index` if it is removed, less the total before. */
static double measure_removal(const screened_smile *smile, size_t index) {
    enum { REACH = 6 }; /* so that the window's own ends change neither total */
    smile_point points[2 * REACH + 1];
    const size_t first = index > REACH ? index - REACH : 0;
    const size_t end = index + REACH < smile->count ? index + REACH + 1 : smile->count;
    screened_smile window = {smile->time, end - first, points};
    memcpy(points, &smile->points[first], window.count * sizeof *points);
    double change = 0;
    for (size_t i = 0; i < window.count; i++)
        change -= measure_spike(&window, i);
    remove_point(&window, index - first);
    for (size_t i = 0; i < window.count; i++)
        change += measure_spike(&window, i);
    return change;
}

/* A spike makes its neighbors look wrong too, so the one whose removal explains most goes first. */
static void remove_spikes(screened_smile *smile, quote_status *statuses) {
    while (smile->count > 3) {
        size_t worst = smile->count;
        double best_score = INFINITY;
        for (size_t i = 0; i < smile->count; i++) {
            const double spike = measure_spike(smile, i);
            const bool is_inner = i > 0 && i + 1 < smile->count; /* so that both sides tell against it */
            const double score = spike > 0 ? measure_removal(smile, i) - (is_inner ? spike : 0) : INFINITY;
            if (score < best_score) {
                best_score = score;
                worst = i;
            }
        }
        if (worst == smile->count)
            return;
        statuses[smile->points[worst].quote] = QUOTE_OFF_SMILE;
        remove_point(smile, worst);
    }
}

static gpumc_status screen_smile(const quoted_expiry *expiry, arena *pool, quote_status *statuses,
                                 screened_smile *smile) {
    *smile = (screened_smile){expiry->time, 0, ARENA_NEW(pool, smile_point, expiry->count)};
    if (!smile->points)
        return mc_out_of_memory();
    for (size_t quote = 0; quote < expiry->count; quote++) {
        statuses[quote] = check_range(expiry, quote);
        if (statuses[quote] != QUOTE_FITTED)
            continue;
        const double vol = expiry->vols[quote];
        const double weight = fmax(mc_wing_weight(mc_get_quote_distance(expiry, quote)), 0.1);
        smile->points[smile->count++] = (smile_point){log(expiry->strikes[quote] / expiry->forward), vol,
                                                      mc_get_vol_tolerance(vol) / weight, quote};
    }
    remove_spikes(smile, statuses);
    return GPUMC_OK;
}

/* NaN where the smile has no quotes. */
static double interpolate_vol(const screened_smile *smile, double log_strike) {
    if (!smile->count)
        return NAN;
    const smile_point *low = smile->points, *high = low + smile->count - 1;
    if (log_strike <= low->log_strike || log_strike >= high->log_strike) {
        const smile_point *end = log_strike <= low->log_strike ? low : high;
        const double reach = CALENDAR_REACH * end->vol * sqrt(smile->time);
        return fabs(log_strike - end->log_strike) <= reach ? end->vol : NAN;
    }
    while (high - low > 1) {
        const smile_point *middle = low + (high - low) / 2;
        *(middle->log_strike < log_strike ? &low : &high) = middle;
    }
    return extend_line(low, high, log_strike);
}

typedef struct {
    ptrdiff_t expiry;
    double vol; /* NaN if no expiry has quotes there */
} calendar_neighbor;

static calendar_neighbor find_calendar_neighbor(const screened_smile *smiles, size_t count, ptrdiff_t expiry,
                                                int direction, double log_strike) {
    calendar_neighbor found = {expiry, NAN};
    while (isnan(found.vol) && (found.expiry += direction) >= 0 && found.expiry < (ptrdiff_t)count)
        found.vol = interpolate_vol(&smiles[found.expiry], log_strike);
    return found;
}

/* Of two expiries whose total variance falls, the one further from the expiries around them is at fault, or
 * the later one if there are no others. */
static bool causes_calendar_arbitrage(const screened_smile *smiles, size_t count, ptrdiff_t expiry,
                                      const smile_point *point, int direction) {
    const double x = point->log_strike;
    const calendar_neighbor other = find_calendar_neighbor(smiles, count, expiry, direction, x);
    if (isnan(other.vol))
        return false;
    const double limit = other.vol * sqrt(smiles[other.expiry].time / smiles[expiry].time);
    if (direction * (point->vol - limit) <= point->tolerance)
        return false;
    const double behind = find_calendar_neighbor(smiles, count, expiry, -direction, x).vol;
    const double beyond = find_calendar_neighbor(smiles, count, other.expiry, direction, x).vol;
    const double reference = sqrt(fmin(behind, beyond) * fmax(behind, beyond));
    return isnan(reference) ? direction < 0
                            : fabs(log(point->vol / reference)) > fabs(log(other.vol / reference));
}

static gpumc_status screen_in_pool(const quoted_expiry *expiries, size_t count, arena *pool,
                                   quote_status *const *statuses) {
    screened_smile *smiles = ARENA_NEW(pool, screened_smile, count);
    if (!smiles)
        return mc_out_of_memory();
    for (size_t i = 0; i < count; i++)
        TRY(screen_smile(&expiries[i], pool, statuses[i], &smiles[i]));
    for (size_t i = 0; i < count; i++)
        for (const smile_point *point = smiles[i].points; point < smiles[i].points + smiles[i].count; point++)
            if (causes_calendar_arbitrage(smiles, count, (ptrdiff_t)i, point, -1) ||
                causes_calendar_arbitrage(smiles, count, (ptrdiff_t)i, point, 1))
                statuses[i][point->quote] = QUOTE_CALENDAR_ARBITRAGE;
    return GPUMC_OK;
}

gpumc_status mc_screen_quotes(const quoted_expiry *expiries, size_t count, quote_status *const *statuses) {
    arena scratch = {0};
    const gpumc_status status = screen_in_pool(expiries, count, &scratch, statuses);
    mc_arena_free(&scratch);
    return status;
}
