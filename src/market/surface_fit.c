/* Fits the slices in order, each by Gauss-Newton.
 *
 * A slice's log vols are expected to differ from those of recent slices by a smooth function. How noisy the
 * quotes are, and how large that difference is, are chosen by marginal likelihood. So clean quotes are met
 * exactly, and noisy ones are smoothed across both strike and time. Noisy expiries that lie close
 * together say little about the time between them, so they share one spline where that is the likelier. */
#include "cholesky.h"
#include "error.h"
#include "market/surface_parts.h"
#include "run/watch.h"
#include <math.h>
#include <string.h>

enum { NOISE_LEVELS = 10, SPREAD_LEVELS = 4, FIRST_NOISE_LEVEL = 8, MARKET_NOISE_LEVEL = 6 };

/* Each level of noise doubles it, and each level of spread triples it. */
static const double LEAST_NOISE = 1e-5, USUAL_SPREAD = 0.5;
static const double CORRELATION_LENGTH = 2; /* in the knots' coordinate */

/* Costs are -2 log probabilities: of each level of spread squared, of noise before any is seen, and the most
 * that a change of noise between expiries can cost. */
static const double SPREAD_COST = 2, NOISE_COST = 4, NOISE_CHANGE_COST = 16;

/* Recent slices are those in this share of the time to an expiry. */
static const double MEMORY = 0.3;

/* Expiries may share a spline if they end within this factor of its start. Fitting them apart must
 * save this much cost, since it risks spikes. */
static const double SHARING_RATIO = 1.3, SHARING_PREFERENCE = 8;

static const double GUIDE_SLACK = 0.03; /* as a share of the vol */

static const double LEAST_LOG_VOL = -8, GREATEST_LOG_VOL = 2.5;

/* Quotes at the edge of arbitrage ask for a cliff in the local vol, which no time step resolves. So the slope
 * of the local vol in log M, times sqrt(T), costs 1 a knot at this value, and grows with its sixth power. */
static constexpr double USUAL_MAX_SLOPE = 4;

/* A slice that is shorter than this share of its expiry's time counts for less in that cost. */
static constexpr double SHORT_SLICE_SHARE = 1.0 / 32;

/* However noisy the quotes are, a European should come near its own. So an error beyond BAND costs 1 for each
 * BAND_SLACK squared, unless it is an outlier: isolated, and beyond both MIN_OUTLIER and OUTLIER_RATIO times
 * the median. */
static constexpr double BAND = 30e-4;
static constexpr double BAND_SLACK = 4e-4;
static constexpr double MIN_OUTLIER = 80e-4;
static constexpr double OUTLIER_RATIO = 6;

/* A slice that is shorter than this share of its expiry's time could reach its bands only with a spike. */
static constexpr double MIN_BANDED_SHARE = 0.18;

enum { MAX_REJECTION_ROUNDS = 12 };

/* A sum of squares near the current log vols, as `value - 2 pull.step + step.curvature.step`. */
typedef struct {
    double value, pull[KNOTS], curvature[KNOTS][KNOTS];
} quadratic;

typedef struct {
    int noise, spread;
} levels;

static const levels SMOOTH_LEVELS = {0, 1};

/* What the earlier slices have taught. */
typedef struct {
    vol_spline recent;
    double noise_costs[NOISE_LEVELS];
} experience;

typedef struct {
    const strike_grid *grid;
    slice *part, *last; /* the slices being fitted, with the spline of `part` */
    double fresh_share; /* of the time to their end, that lies between them and the slice last fitted */
    experience learnt;
    double expected[KNOTS];
    quadratic quotes, guides, prior;
    double prior_log_determinant;
    bool uses_bands;
    forward_solve solve;
    forward_trace trace;
    forward_slopes slopes;
} fitter;

static double noise_precision(levels at) {
    return pow(LEAST_NOISE * pow(2, at.noise), -2);
}

/* Slices that are short for their expiry are expected to differ less. */
static double prior_precision(const fitter *fit, levels at) {
    return pow(USUAL_SPREAD * pow(3, at.spread), -2) / fmax(fit->fresh_share, 0.04);
}

static double log_determinant_from(double (*cholesky_factor)[KNOTS]) {
    double sum = 0;
    for (int knot = 0; knot < KNOTS; knot++)
        sum += 2 * log(cholesky_factor[knot][knot]);
    return sum;
}

/* The inverse covariance of a Matern process of unit variance: squares of values, slopes and bends. */
static void set_prior_curvature(fitter *fit) {
    static const double differences[3][3] = {{1}, {-1, 1}, {1, -2, 1}};
    double length = CORRELATION_LENGTH / fit->part->spline.knot_spacing;
    double weights[3] = {1 / (4 * length), length / 2, pow(length, 3) / 4};
    memset(fit->prior.curvature, 0, sizeof fit->prior.curvature);
    for (int order = 0; order < 3; order++)
        for (int first = 0; first + order < KNOTS; first++)
            for (int i = 0; i <= order; i++)
                for (int j = 0; j <= order; j++)
                    fit->prior.curvature[first + i][first + j] +=
                        weights[order] * differences[order][i] * differences[order][j];
    quadratic factor = fit->prior;
    mc_factor_cholesky(KNOTS, (double *)factor.curvature);
    fit->prior_log_determinant = log_determinant_from(factor.curvature);
}

static double dot(const double *a, const double *b) {
    double sum = 0;
    for (int knot = 0; knot < KNOTS; knot++)
        sum += a[knot] * b[knot];
    return sum;
}

/* Sets a target's weighted derivatives to the log vols, given that of its vol to its value. */
static void differentiate_target(const fitter *fit, const target *aim, double slope, double *row) {
    memset(row, 0, KNOTS * sizeof *row);
    for (int i = 0; i < STENCIL_NODES; i++)
        for (int knot = 0; knot < KNOTS; knot++)
            row[knot] +=
                aim->weight * slope * aim->at.weights[i] * fit->slopes.values[aim->at.first + i][knot];
}

/* Fills only the triangle of the curvature that the Cholesky factorisation reads. */
static void add_row(quadratic *sum, const double *row, double miss) {
    for (int knot = 0; knot < KNOTS; knot++) {
        sum->pull[knot] += row[knot] * miss;
        for (int other = knot; other < KNOTS; other++)
            sum->curvature[knot][other] += row[knot] * row[other];
    }
}

static void add_slope_costs(fitter *fit, bool linearised) {
    const vol_spline *spline = &fit->part->spline;
    const double time = fmin(fit->last->time, (fit->last->time - fit->part->start) / SHORT_SLICE_SHARE);
    for (int knot = 0; knot + 1 < KNOTS; knot++) {
        const double width = mc_spline_knot(spline, knot + 1) - mc_spline_knot(spline, knot);
        const double scale = sqrt(time) / (USUAL_MAX_SLOPE * width);
        const double left = scale * exp(spline->log_vols[knot]),
                     right = scale * exp(spline->log_vols[knot + 1]);
        const double slope = right - left, miss = -slope * slope * slope;
        fit->guides.value += miss * miss;
        if (linearised) {
            double row[KNOTS] = {0};
            row[knot] = -3 * slope * slope * left;
            row[knot + 1] = 3 * slope * slope * right;
            add_row(&fit->guides, row, miss);
        }
    }
}

static void add_band_cost(fitter *fit, double miss, double *row_or_null) {
    const double excess = (miss - copysign(BAND, miss)) / BAND_SLACK;
    fit->guides.value += excess * excess;
    if (!row_or_null)
        return;
    for (int knot = 0; knot < KNOTS; knot++)
        row_or_null[knot] /= BAND_SLACK;
    add_row(&fit->guides, row_or_null, excess);
}

/* Sets the three sums at the current log vols: their values alone, unless `linearised`. */
static void measure(fitter *fit, bool linearised) {
    const vol_spline *spline = &fit->part->spline;
    const double *start_values = fit->part->start > 0 ? fit->part[-1].values : fit->grid->payoff;
    fit->quotes = fit->guides = (quadratic){0};
    for (const slice *part = fit->part; part <= fit->last; part++) {
        mc_solve_forward(fit->grid, spline, start_values, part->time - fit->part->start, &fit->solve,
                         linearised ? &fit->trace : nullptr);
        if (linearised)
            mc_solve_slopes(fit->grid, spline, &fit->solve, &fit->trace, &fit->slopes);
        for (size_t i = 0; i < (part == fit->last ? part->target_count : part->quote_count); i++) {
            target *aim = &part->targets[i];
            quadratic *sum = i < part->quote_count ? &fit->quotes : &fit->guides;
            double slope, row[KNOTS];
            double miss =
                aim->weight * (aim->quoted_vol - mc_target_vol(aim, part->time, fit->solve.values, &slope));
            sum->value += miss * miss;
            if (linearised) {
                differentiate_target(fit, aim, slope, row);
                add_row(sum, row, miss);
            }
            aim->miss = miss;
            if (fit->uses_bands && aim->has_band && fabs(miss) > BAND)
                add_band_cost(fit, miss, linearised ? row : nullptr);
        }
    }
    add_slope_costs(fit, linearised);
    double difference[KNOTS];
    for (int knot = 0; knot < KNOTS; knot++)
        difference[knot] = fit->expected[knot] - spline->log_vols[knot];
    for (int knot = 0; knot < KNOTS; knot++)
        fit->prior.pull[knot] = dot(fit->prior.curvature[knot], difference);
    fit->prior.value = dot(fit->prior.pull, difference);
}

static double cost(const fitter *fit, levels at) {
    return noise_precision(at) * fit->quotes.value + fit->guides.value +
           prior_precision(fit, at) * fit->prior.value;
}

typedef struct {
    double step[KNOTS], gain, log_determinant;
} newton_step;

/* Fails only if rounding has swamped the prior. */
static bool find_step(const fitter *fit, levels at, newton_step *found) {
    double noise = noise_precision(at), prior = prior_precision(fit, at), pull[KNOTS], factor[KNOTS][KNOTS];
    for (int i = 0; i < KNOTS; i++) {
        found->step[i] = pull[i] =
            noise * fit->quotes.pull[i] + fit->guides.pull[i] + prior * fit->prior.pull[i];
        for (int j = 0; j < KNOTS; j++)
            factor[i][j] = noise * fit->quotes.curvature[i][j] + fit->guides.curvature[i][j] +
                           prior * fit->prior.curvature[i][j];
    }
    if (!mc_factor_cholesky(KNOTS, (double *)factor))
        return false;
    mc_solve_cholesky(KNOTS, (double *)factor, found->step);
    found->gain = dot(pull, found->step);
    found->log_determinant = log_determinant_from(factor);
    return true;
}

/* Takes as much of the step as lowers the cost; false if none does. */
static bool descend(fitter *fit, levels at, const newton_step *newton) {
    vol_spline *spline = &fit->part->spline, before = *spline;
    double cost_before = cost(fit, at), longest = 1;
    for (int knot = 0; knot < KNOTS; knot++)
        longest = fmax(longest, fabs(newton->step[knot]));
    for (int halvings = 0; halvings < 8; halvings++) {
        for (int knot = 0; knot < KNOTS; knot++) {
            double log_vol = before.log_vols[knot] + ldexp(newton->step[knot] / longest, -halvings);
            spline->log_vols[knot] = fmin(fmax(log_vol, LEAST_LOG_VOL), GREATEST_LOG_VOL);
        }
        measure(fit, halvings == 0);
        if (cost(fit, at) < cost_before) {
            if (halvings)
                measure(fit, true);
            return true;
        }
    }
    *spline = before;
    measure(fit, true);
    return false;
}

static void minimise(fitter *fit, levels at, double least_gain) {
    newton_step newton;
    for (int round = 0; round < 30; round++) {
        if (!find_step(fit, at, &newton) || newton.gain < least_gain || !descend(fit, at, &newton))
            return;
    }
}

typedef struct {
    levels at;
    double cost; /* -2 log of the marginal likelihood */
    double noise_costs[NOISE_LEVELS];
} verdict;

static verdict choose_levels(const fitter *fit) {
    double quote_count = 0;
    for (const slice *part = fit->part; part <= fit->last; part++)
        for (size_t i = 0; i < part->quote_count; i++)
            quote_count += part->targets[i].weight > 0;
    verdict best = {.at = {NOISE_LEVELS - 1, 0}, .cost = INFINITY};
    for (int noise = 0; noise < NOISE_LEVELS; noise++) {
        best.noise_costs[noise] = INFINITY;
        for (int spread = 0; spread < SPREAD_LEVELS; spread++) {
            levels at = {noise, spread};
            newton_step newton;
            if (!find_step(fit, at, &newton))
                continue;
            double total = cost(fit, at) - newton.gain + newton.log_determinant - fit->prior_log_determinant -
                           quote_count * log(noise_precision(at)) - KNOTS * log(prior_precision(fit, at)) +
                           SPREAD_COST * spread * spread + fit->learnt.noise_costs[noise];
            best.noise_costs[noise] = fmin(best.noise_costs[noise], total);
            if (total < best.cost) {
                best.cost = total;
                best.at = at;
            }
        }
    }
    for (int noise = 0; noise < NOISE_LEVELS; noise++)
        best.noise_costs[noise] = fmin(best.noise_costs[noise] - best.cost, NOISE_CHANGE_COST);
    return best;
}

static void select_slices(fitter *fit, slice *part, slice *last) {
    fit->part = part;
    fit->last = last;
    fit->fresh_share = 1 - part->start / last->time;
    set_prior_curvature(fit);
}

/* Smiles keep their shape in deviations from the forward better than in strikes. */
static void expect_recent_shape(fitter *fit) {
    vol_spline *spline = &fit->part->spline, recent = fit->learnt.recent;
    recent.deviation = spline->deviation;
    mc_spline_copy_shape(&recent, spline);
    memcpy(fit->expected, spline->log_vols, sizeof fit->expected);
}

static void remember_shape(fitter *fit) {
    vol_spline *recent = &fit->learnt.recent;
    double kept = fmax(1 - fit->fresh_share / MEMORY, 0);
    *recent = fit->part->spline;
    for (int knot = 0; knot < KNOTS; knot++)
        recent->log_vols[knot] += kept * (fit->expected[knot] - recent->log_vols[knot]);
}

static verdict fit_quotes_in_use(fitter *fit, bool smooth) {
    measure(fit, true);
    verdict found = {.at = smooth ? SMOOTH_LEVELS : (levels){FIRST_NOISE_LEVEL, 0}};
    for (int round = 0; round < 5 && !smooth; round++) {
        levels tried = found.at;
        minimise(fit, tried, 1);
        found = choose_levels(fit);
        if (found.at.noise == tried.noise && found.at.spread == tried.spread)
            break;
    }
    /* Clean quotes are followed more closely than is likeliest, or small misses would build up slice by
     * slice. */
    if (found.at.noise < MARKET_NOISE_LEVEL)
        found.at.spread++;
    minimise(fit, found.at, 0.05);
    return found;
}

/* In tolerances. */
static double get_relative_miss(const target *aim) {
    return fabs(aim->miss) / mc_get_vol_tolerance(aim->quoted_vol);
}

/* A bad quote pulls the fit away from its neighbors, so only the worst misses go in one round. */
static bool reject_worst_quotes(fitter *fit) {
    target *const first = fit->part->targets, *const end = first + fit->part->quote_count;
    double worst = 0;
    for (const target *aim = first; aim < end; aim++)
        worst = fmax(worst, get_relative_miss(aim));
    for (target *aim = first; worst > 1 && aim < end; aim++)
        if (get_relative_miss(aim) > fmax(0.7 * worst, 1))
            aim->weight = 0;
    return worst > 1;
}

/* Gives bands to a slice's quotes of full weight, but for outliers. True if one is outside its band. */
static bool assign_bands(const slice *part) {
    target *const first = part->targets, *const end = first + part->quote_count;
    bool is_outside = false;
    if (part->time - part->start < MIN_BANDED_SHARE * part->time)
        return false;
    for (target *aim = first; aim < end; aim++) {
        size_t comparable_count = 0;
        for (const target *other = first; fabs(aim->miss) > MIN_OUTLIER && other < end; other++)
            comparable_count += OUTLIER_RATIO * fabs(other->miss) > fabs(aim->miss);
        const bool is_isolated = (aim == first || aim[-1].miss / aim->miss < 0.5) &&
                                 (aim + 1 == end || aim[1].miss / aim->miss < 0.5);
        const bool is_outlier =
            fabs(aim->miss) > MIN_OUTLIER && is_isolated && 2 * comparable_count <= part->quote_count;
        aim->has_band = aim->weight == 1 && !is_outlier;
        is_outside |= aim->has_band && fabs(aim->miss) > BAND;
    }
    return is_outside;
}

static void fit_within_bands(fitter *fit, levels at) {
    for (const slice *part = fit->part; part <= fit->last; part++)
        fit->uses_bands |= assign_bands(part);
    if (fit->uses_bands) {
        measure(fit, true);
        minimise(fit, at, 0.05);
    }
    fit->uses_bands = false;
}

/* Fits one spline to the selected slices, and learns from them. */
static verdict fit_spline(fitter *fit, bool smooth) {
    const bool may_reject = !smooth && fit->part == fit->last;
    verdict found;
    int round = 0;
    do {
        expect_recent_shape(fit);
        found = fit_quotes_in_use(fit, smooth);
    } while (may_reject && reject_worst_quotes(fit) && ++round < MAX_REJECTION_ROUNDS);
    if (!smooth)
        fit_within_bands(fit, found.at);
    memcpy(fit->learnt.noise_costs, found.noise_costs, sizeof found.noise_costs);
    remember_shape(fit);
    return found;
}

/* A shift of the quotes is no noise, so it is followed closely however much the fit was smoothed. */
static gpumc_status keep_results(fitter *fit, arena *pool) {
    const double smoothing = 3e-8;
    slice *part = fit->part;
    part->values = mc_arena_copy(pool, fit->solve.values, (size_t)fit->grid->count * sizeof(double));
    part->fitted_vols = ARENA_NEW(pool, double, part->quote_count);
    part->response = ARENA_NEW(pool, double, KNOTS * part->quote_count);
    if (!part->values || !part->fitted_vols || !part->response)
        return mc_out_of_memory();
    for (size_t i = 0; i < part->quote_count; i++) {
        double slope, *row = &part->response[i * KNOTS];
        part->fitted_vols[i] = mc_target_vol(&part->targets[i], part->time, part->values, &slope);
        differentiate_target(fit, &part->targets[i], slope, row);
        for (int knot = 0; knot < KNOTS; knot++)
            row[knot] *= part->targets[i].weight;
    }
    double factor[KNOTS][KNOTS], share = fit->fresh_share;
    for (int i = 0; i < KNOTS; i++)
        for (int j = 0; j < KNOTS; j++)
            factor[i][j] =
                fit->quotes.curvature[i][j] + smoothing * share * share * fit->prior.curvature[i][j];
    if (!mc_factor_cholesky(KNOTS, (double *)factor))
        return mc_fail(GPUMC_INVALID, "the vol surface cannot be fitted at %g years", part->time);
    for (size_t i = 0; i < part->quote_count; i++)
        mc_solve_cholesky(KNOTS, (double *)factor, part->response + i * KNOTS);
    return GPUMC_OK;
}

/* Fits the slices from `part` to `last` together and apart, and keeps the likelier. */
static gpumc_status fit_run(fitter *fit, slice *part, slice *last, bool smooth, arena *pool) {
    experience before = fit->learnt;
    verdict shared = {.cost = INFINITY};
    if (last > part) {
        select_slices(fit, part, last);
        shared = fit_spline(fit, smooth);
    }
    experience after_sharing = fit->learnt;
    vol_spline shared_spline = part->spline;

    fit->learnt = before;
    double cost_apart = 0;
    for (slice *each = part; each <= last; each++) {
        TRY(mc_watch_check());
        select_slices(fit, each, each);
        cost_apart += fit_spline(fit, smooth).cost;
        TRY(keep_results(fit, pool));
    }
    if (shared.at.noise < MARKET_NOISE_LEVEL || cost_apart + SHARING_PREFERENCE < shared.cost)
        return GPUMC_OK;

    fit->learnt = after_sharing;
    for (slice *each = part; each <= last; each++) {
        each->spline = shared_spline;
        select_slices(fit, each, each);
        measure(fit, true);
        TRY(keep_results(fit, pool));
    }
    return GPUMC_OK;
}

static void start_learning(fitter *fit, const slice *part) {
    fit->learnt.recent = part->spline;
    for (int knot = 0; knot < KNOTS; knot++)
        fit->learnt.recent.log_vols[knot] = log(part->spline.deviation / sqrt(part->time));
    for (int noise = 0; noise < NOISE_LEVELS; noise++)
        fit->learnt.noise_costs[noise] = noise ? NOISE_COST : 0;
}

/* Fits each expiry alone, the last first, so that each takes from the later ones the shape that its own
 * quotes leave open. */
static gpumc_status refine_guides(fitter *fit, slice *slices, size_t count) {
    start_learning(fit, &slices[count - 1]);
    for (size_t i = count; i-- > 0;) {
        TRY(mc_watch_check());
        slice alone = slices[i];
        alone.start = 0;
        alone.target_count = alone.quote_count;
        select_slices(fit, &alone, &alone);
        if (i + 1 < count)
            fit->fresh_share = 1 - alone.time / slices[i + 1].time;
        fit_spline(fit, false);
        fit->learnt.recent = alone.spline;
        for (size_t j = alone.quote_count; j < slices[i].target_count; j++) {
            target *guide = &alone.targets[j];
            guide->quoted_vol =
                mc_grid_deviation(fit->grid, fit->solve.values, guide->log_strike) / sqrt(alone.time);
            /* A short slice could close even a small gap only with a spike. */
            double slack = GUIDE_SLACK * guide->quoted_vol * pow(slices[i].start / alone.time, 2);
            guide->weight = 1 / (1 / guide->weight + slack);
        }
    }
    fit->part = fit->last = nullptr;
    return GPUMC_OK;
}

gpumc_status mc_slices_fit(const strike_grid *grid, slice *slices, size_t count, bool smooth, arena *pool) {
    arena scratch = {0};
    fitter *fit = ARENA_NEW(&scratch, fitter, 1);
    if (!fit)
        return mc_out_of_memory();
    fit->grid = grid;
    gpumc_status status = smooth ? GPUMC_OK : refine_guides(fit, slices, count);
    start_learning(fit, slices);
    for (size_t first = 0, last = 0; first < count && status == GPUMC_OK; first = ++last) {
        while (!smooth && last + 1 < count && slices[last + 1].time <= SHARING_RATIO * slices[first].start)
            last++;
        status = fit_run(fit, &slices[first], &slices[last], smooth, pool);
    }
    mc_arena_free(&scratch);
    return status;
}
