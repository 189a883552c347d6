#include "market/surface_parts.h"
#include <math.h>

/* The knots' coordinate is linear within this many deviations of the forward, and a square root beyond. */
static const double CORE = 0.5;

static double coordinate(double deviations) {
    return deviations / sqrt(sqrt(deviations * deviations + CORE * CORE));
}

vol_spline mc_spline_spanning(double deviation, double lowest_log_strike, double highest_log_strike) {
    double first = coordinate(lowest_log_strike / deviation),
           last = coordinate(highest_log_strike / deviation);
    return (vol_spline){
        .deviation = deviation, .first_knot = first, .knot_spacing = (last - first) / (KNOTS - 1)};
}

double mc_spline_knot(const vol_spline *spline, int knot) {
    double place = spline->first_knot + knot * spline->knot_spacing, square = place * place;
    return spline->centre + spline->deviation * place * sqrt((square + hypot(square, 2 * CORE)) / 2);
}

/* The end coefficients repeat outwards, so the spline levels off smoothly. */
static int knot_within(int knot) {
    return knot < 0 ? 0 : knot < KNOTS ? knot : KNOTS - 1;
}

static inline spline_basis basis_at(const vol_spline *spline, double log_strike) {
    double place = (coordinate((log_strike - spline->centre) / spline->deviation) - spline->first_knot) /
                   spline->knot_spacing;
    place = place > -1 ? place : -1;
    place = place < KNOTS ? place : KNOTS;
    int cell = (int)(place + 1) - 1;
    double t = place - cell, s = 1 - t;
    spline_basis basis = {.weights = {s * s * s * (1.0 / 6), 2.0 / 3 - t * t * (1 - t / 2),
                                      2.0 / 3 - s * s * (1 - s / 2), t * t * t * (1.0 / 6)}};
    for (int i = 0; i < 4; i++)
        basis.knots[i] = knot_within(cell - 1 + i);
    return basis;
}

spline_basis mc_spline_basis(const vol_spline *spline, double log_strike) {
    return basis_at(spline, log_strike);
}

double mc_spline_log_vol(const vol_spline *spline, double log_strike) {
    spline_basis basis = basis_at(spline, log_strike);
    double log_vol = 0;
    for (int i = 0; i < 4; i++)
        log_vol += basis.weights[i] * spline->log_vols[basis.knots[i]];
    return log_vol;
}

/* Values at the knots would blur the shape if taken as coefficients, so their bends are taken off. */
void mc_spline_copy_shape(const vol_spline *from, vol_spline *to) {
    double values[KNOTS + 2];
    for (int knot = -1; knot <= KNOTS; knot++)
        values[knot + 1] = mc_spline_log_vol(from, mc_spline_knot(to, knot));
    for (int knot = 0; knot < KNOTS; knot++)
        to->log_vols[knot] = (8 * values[knot + 1] - values[knot] - values[knot + 2]) / 6;
}

/* Every plan waits for this. So each cell's cubic is worked out once, and each pass over a batch of points is
 * short enough for a processor to overlap them. */
void mc_spline_add_variances(const vol_spline *spline, double duration, const double *log_strikes,
                             size_t count, double *variances) {
    enum { BATCH = 64, CELLS = KNOTS + 2 };
    double cubics[CELLS][4];
    for (int cell = 0; cell < CELLS; cell++) {
        double c[4];
        for (int i = 0; i < 4; i++)
            c[i] = 2 * spline->log_vols[knot_within(cell - 2 + i)];
        cubics[cell][0] = (c[0] + 4 * c[1] + c[2]) * (1.0 / 6);
        cubics[cell][1] = (c[2] - c[0]) / 2;
        cubics[cell][2] = (c[0] + c[2]) / 2 - c[1];
        cubics[cell][3] = (c[3] - c[0]) * (1.0 / 6) + (c[1] - c[2]) / 2;
    }
    const double per_deviation = 1 / spline->deviation, per_knot = 1 / spline->knot_spacing;
    for (size_t done = 0; done < count; done += BATCH) {
        const int batch = count - done < BATCH ? (int)(count - done) : BATCH;
        double points[BATCH];
        for (int i = 0; i < batch; i++)
            points[i] = (coordinate((log_strikes[done + (size_t)i] - spline->centre) * per_deviation) -
                         spline->first_knot) *
                            per_knot +
                        1;
        for (int i = 0; i < batch; i++) {
            const double above = points[i] > 0 ? points[i] : 0, place = above < CELLS - 1 ? above : CELLS - 1;
            const double *c = cubics[(int)place], t = place - (int)place;
            points[i] = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
        }
        for (int i = 0; i < batch; i++)
            variances[done + (size_t)i] += duration * exp(points[i]);
    }
}
