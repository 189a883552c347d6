/* Smiles between distant expiries.
 *
 * A local vol that stands still for long meets the quotes at both ends but strays between them, by a vol
 * point where the skew fades as markets' do. So long slices are cut up, and each piece aims at an
 * interpolated smile: total variance at the forward is linear in time, and the shape, in deviations, is
 * linear in root time. */
#include "error.h"
#include "market/surface_parts.h"
#include <math.h>

enum { SMILE_POINTS = 31, MAX_PIECES = 16 };
static const double LONGEST_RATIO = 1.3; /* of a piece's end to its start */

/* Interpolated smiles might hold a little arbitrage, so they count for less than quotes. */
static const double PIECE_WEIGHT = 0.03, GUIDE_ERROR = 5e-4;

static size_t piece_count(const slice *part) {
    return part->start > 0
               ? (size_t)fmin(ceil(log(part->time / part->start) / log(LONGEST_RATIO)), MAX_PIECES)
               : 1;
}

size_t mc_pieces_count(const slice *slices, size_t count) {
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++)
        pieces += piece_count(&slices[i]);
    return pieces;
}

static double deviation_at(const strike_grid *grid, const slice *part, double log_strike) {
    return mc_grid_deviation(grid, part->values, log_strike);
}

/* How the total variance of M at the forward moves with an expiry's quoted vols. */
static double variance_per_vol(const slice *part, double deviation) {
    const target *nearest = part->targets;
    for (const target *aim = part->targets; aim < part->targets + part->quote_count; aim++)
        if (fabs(aim->log_strike) < fabs(nearest->log_strike))
            nearest = aim;
    return 2 * deviation * nearest->deviation / nearest->quoted_vol;
}

/* Appends the smile at the piece's time, which is after `from` and at most `to`; `weight` is that of its
 * centre. Returns the deviation at the forward. */
static double add_smile(const strike_grid *grid, const slice *from, const slice *to, double weight,
                        slice *piece) {
    double early = deviation_at(grid, from, 0), late = deviation_at(grid, to, 0),
           root_time = sqrt(piece->time);
    double share = 1, shape_share = 1;
    if (piece->time < to->time) {
        share = (piece->time - from->time) / (to->time - from->time);
        shape_share = (root_time - sqrt(from->time)) / (sqrt(to->time) - sqrt(from->time));
    }
    double centre = sqrt((1 - share) * early * early + share * late * late);
    double lowest = asinh(mc_spline_knot(&to->spline, 1) / late);
    double highest = asinh(mc_spline_knot(&to->spline, KNOTS - 2) / late);
    for (int point = 0; point < SMILE_POINTS; point++) {
        double away = sinh(lowest + (highest - lowest) * point / (SMILE_POINTS - 1));
        double shape = (1 - shape_share) * deviation_at(grid, from, away * early) / early +
                       shape_share * deviation_at(grid, to, away * late) / late;
        double wing_weight = mc_wing_weight(fabs(away) / shape);
        if (wing_weight > 0)
            piece->targets[piece->target_count++] =
                mc_plain_target(away * centre, shape * centre, piece->time, weight * wing_weight);
    }
    return centre;
}

static void aim_between(const strike_grid *grid, const slice *from, const slice *to, slice *piece) {
    double centre = add_smile(grid, from, to, PIECE_WEIGHT, piece);
    double share = (piece->time - from->time) / (to->time - from->time),
           per_vol = 2 * centre * sqrt(piece->time);
    piece->quote_count = piece->target_count;
    piece->earlier_shift = (1 - share) * variance_per_vol(from, deviation_at(grid, from, 0)) / per_vol;
    piece->own_shift = share * variance_per_vol(to, deviation_at(grid, to, 0)) / per_vol;
}

static void aim_at_expiry(const strike_grid *grid, const slice *part, slice *piece) {
    for (size_t i = 0; i < part->quote_count; i++) {
        piece->targets[i] = part->targets[i];
        piece->targets[i].quoted_vol = part->fitted_vols[i];
    }
    piece->target_count = piece->quote_count = part->quote_count;
    piece->own_shift = 1;
    add_smile(grid, part, part, 1 / GUIDE_ERROR, piece);
}

gpumc_status mc_pieces_from_slices(const strike_grid *grid, const slice *slices, size_t count, arena *pool,
                                   slice *pieces) {
    slice *piece = pieces;
    for (const slice *part = slices; part < slices + count; part++) {
        size_t total = piece_count(part);
        for (size_t left = total; left-- > 0; piece++) {
            piece->expiry = part->expiry;
            piece->start = piece == pieces ? 0 : piece[-1].time;
            piece->time = part->time * pow(part->start / part->time, (double)left / (double)total);
            piece->targets = ARENA_NEW(pool, target, SMILE_POINTS + (left ? 0 : part->quote_count));
            if (!piece->targets)
                return mc_out_of_memory();
            if (left)
                aim_between(grid, part - 1, part, piece);
            else
                aim_at_expiry(grid, part, piece);
            mc_slice_place(grid, piece);
        }
    }
    return GPUMC_OK;
}
