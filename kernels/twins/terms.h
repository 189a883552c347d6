/* A job with twins measures the standard Greeks in one walk. A twin is the same trade with one input moved: a
 * job of its own inside this one, which is given the same random numbers.
 *
 * The spot moves both ways on every path. Time, vols and the rate move one way on half the paths and the
 * other way on the rest, which gives a central difference for one twin each. So each of the job's paths
 * stands for two, one on each side. They come in whole points. */
#ifndef GPUMC_TWINS_TERMS_H
#define GPUMC_TWINS_TERMS_H

#include "kernels/catalogue.h"
#include "kernels/job.h"

/* Those from SPOT_TWIN on differ from the unmoved path by a factor that is not random, unless dividends or
 * the scheme get in the way. */
enum { UNMOVED, TIME_TWIN, VOL_TWIN, SPOT_TWIN, OTHER_SPOT_TWIN, RATE_TWIN, TWINS };
enum { SIDES = 2, MOVES_AN_ASSET = RATE_TWIN - VOL_TWIN };

/* Side 1 starts at this path, which no run reaches. */
#define SECOND_SIDE ((uint64_t)1 << 56)

/* A twin's output is its value less the unmoved one. With swaps, the twins from VOL_TWIN to OTHER_SPOT_TWIN
 * have one for each asset, and the rate has none. */
#define TWIN_OUTPUT(twin, asset) ((twin) + MOVES_AN_ASSET * (asset))
#define TWIN_OUTPUTS(swaps, assets) ((swaps) ? TWIN_OUTPUT(VOL_TWIN, assets) : TWINS)

/* No sum overflows while an output, times its gain, is under this. */
#define TWIN_LIMIT 0x1p27

typedef struct {
    int32_t swaps;   /* all vols move in one twin, and swaps.h finds each asset's effect */
    int32_t expands; /* the value is smooth enough for swaps to use Taylor's series */
    int32_t walkers; /* the twins that take their own steps; the rest follow the unmoved one */
    uint32_t jobs[SIDES][TWINS];
    uint32_t gains;      /* doubles, [side][output] */
    uint32_t spot_moves; /* with swaps, [asset][twin] */
    double limit;        /* on the sum of a path's outputs' sizes */
} twin_terms;

typedef struct {
    real log_price, growth; /* the price is multiplied by 1 + growth */
} spot_move;

/* The kernels for these can do nothing else. */
GPU_FUNCTION bool must_swap(int assets, int model, int payoff, bool has_events) {
    return assets > 1 ||
           (model == lognormal_model && !has_events && !(payoff_needs(payoff) & (SEES_DATES | SEES_STEPS)));
}

#endif
