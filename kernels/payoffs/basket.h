/* A call or put on a weighted sum of the final prices: a basket, a spread or, with one asset, a European.
 * The planner conditions it only where the sum rises with the lead normal. */
#ifndef GPUMC_BASKET_H
#define GPUMC_BASKET_H

#include "kernels/tile.h"

enum { MOST_ROOT_STEPS = 40, BASKET_ROOT = 0 };

/* Newton's step towards the strike at z, on the log of the sum's long side over its short side, which is
 * nearly linear. */
GPU_FUNCTION void basket_newton_step(const tile *t, const lane_reals z, lane_reals change) {
    lane_reals longs, shorts, long_slope, short_slope;
    const real strike = t->terms->strike;
    EACH_LANE (l) {
        longs[l] = real_max(-strike, TINY);
        shorts[l] = real_max(strike, TINY);
        long_slope[l] = short_slope[l] = 0;
    }
    EACH_ASSET (i, t->assets) {
        const real held = real_max(t->asset[i].weight, 0), owed = real_max(-t->asset[i].weight, 0);
        EACH_LANE (l) {
            const real price = real_exp(t->log_price[i][l] + lead_of(t, i, l) * z[l]);
            longs[l] += held * price;
            shorts[l] += owed * price;
            long_slope[l] += held * price * lead_of(t, i, l);
            short_slope[l] -= owed * price * lead_of(t, i, l);
        }
    }
    EACH_LANE (l) {
        const real per_long = real_reciprocal(longs[l]), per_short = real_reciprocal(shorts[l]);
        const real slope = long_slope[l] * per_long + short_slope[l] * per_short;
        change[l] = real_log(real_max(shorts[l] * per_long, TINY)) * real_reciprocal(real_max(slope, TINY));
    }
}

/* The z at which the sum meets the strike. The payoff's mean is stationary there, so a miss costs its square.
 */
GPU_FUNCTION void basket_root(const tile *t, lane_reals z) {
    const real reach = t->terms->reach;
    lane_reals low, high, change, moved;
    EACH_LANE (l) {
        z[l] = 0;
        low[l] = -reach;
        high[l] = reach;
    }
    for (int step = 0; step < MOST_ROOT_STEPS; step++) {
        basket_newton_step(t, z, change);
        EACH_LANE (l) {
            low[l] = change[l] > 0 ? z[l] : low[l];
            high[l] = change[l] > 0 ? high[l] : z[l];
            const real aim = real_clamp(z[l] + change[l], -reach, reach);
            const real next = aim >= low[l] && aim <= high[l] ? aim : R(0.5) * (low[l] + high[l]);
            moved[l] = real_abs(next - z[l]);
            z[l] = next;
        }
        if (t->assets == 1 || !any_above(moved, REAL_BITS == 32 ? R(1e-2) : R(1e-4)))
            break;
    }
}

GPU_FUNCTION void basket_finish(tile *t, lane_reals value) {
    const real side = t->terms->side, strike = t->terms->strike;
    if (t->conditioned) {
        lane_reals root;
        basket_root(t, root);
        EACH_LANE (l) {
            t->memory[BASKET_ROOT][l] = root[l];
            value[l] = -strike * normal_cdf(-side * root[l]);
        }
        EACH_ASSET (i, t->assets) {
            const real weight = t->asset[i].weight;
            EACH_LANE (l) {
                const real lead = lead_of(t, i, l);
                value[l] += weight * real_exp(t->log_price[i][l] + R(0.5) * lead * lead) *
                            normal_cdf(side * (lead - root[l]));
            }
        }
    } else {
        EACH_LANE (l)
            value[l] = -strike;
        EACH_ASSET (i, t->assets) {
            const real weight = t->asset[i].weight;
            EACH_LANE (l)
                value[l] += weight * t->price[i][l];
        }
    }
    EACH_LANE (l)
        value[l] = real_max(0, side * value[l]);
}

#endif
