/* Moves one input of a trade, and says how far to move it. */
#ifndef GPUMC_GREEKS_BUMPS_H
#define GPUMC_GREEKS_BUMPS_H

#include "plan/builder.h"

typedef enum {
    INPUT_SPOT,
    INPUT_VOL, /* the root of v0 under Heston */
    INPUT_RATE,
    INPUT_TIME,
    INPUT_CORRELATION,
    INPUT_KAPPA,
    INPUT_THETA,
    INPUT_XI,
    INPUT_RHO
} input_kind;

typedef struct {
    input_kind kind;
    int asset;
    int other; /* the second asset of a correlation, or the expiry of a vol: -1 for all */
} input;

/* With no move, the two moves give a first and a second derivative. */
typedef struct {
    double moves[2]; /* both 0 if the input cannot move */
    double width;    /* over which the price's slope changes much */
} stencil;

typedef struct {
    double accuracy; /* the relative error of the price; the smaller it is, the smaller the moves */
    bool turns_time_back;
} bump_style;

/* The weights of the price's change after one move, in the slope and curvature of the parabola through all
 * three prices. */
static inline double slope_weight(const stencil *along, int side) {
    const double own = along->moves[side], other = along->moves[1 - side];
    return other / (own * (other - own));
}

static inline double curvature_weight(const stencil *along, int side) {
    const double own = along->moves[side], other = along->moves[1 - side];
    return 2 / (own * (own - other));
}

[[nodiscard]] gpumc_status mc_bump_stencil(const contract *trade, const method *how, bump_style style,
                                           input what, arena *pool, stencil *chosen);

/* Replaces the scenario's trade by a moved copy in `pool`. */
[[nodiscard]] gpumc_status mc_bump(scenario *state, input what, double move, arena *pool);

/* Of the asset's quoted vols. */
size_t mc_expiry_count(const contract *trade, const asset *underlying);

#endif
