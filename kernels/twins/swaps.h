/* How a payoff on the final prices changes when one asset's is swapped for a nearby one. A summary of all the
 * assets comes first, and makes a swap's cost independent of their count. */
#ifndef GPUMC_TWINS_SWAPS_H
#define GPUMC_TWINS_SWAPS_H

#include "kernels/payoffs/basket.h"
#include "kernels/payoffs/interval.h"
#include "kernels/twins/terms.h"

/* The changes in one asset's final state, and the change in the value that they make. */
typedef struct {
    LANES_ALIGNED lane_reals log_price, growth, lead;
    lane_reals value;
} swap;

/* The two highest of some numbers. */
typedef struct {
    LANES_ALIGNED lane_reals first, second;
} podium;

/* It starts with the unmoved value as its sum, and with nothing entered. */
typedef struct {
    lane_reals sum;
    podium lows, highs; /* the highs are negated */
    lane_reals low_density, high_density;
    lane_reals in_time; /* see basket_expand */
    bool expands;
} summary;

GPU_FUNCTION void podium_clear(podium *best, int l) {
    best->first[l] = best->second[l] = -FAR;
}

GPU_FUNCTION void podium_enter(podium *best, int l, real number) {
    best->second[l] = real_max(best->second[l], real_min(best->first[l], number));
    best->first[l] = real_max(best->first[l], number);
}

GPU_FUNCTION real highest_without(const podium *best, int l, real entered) {
    const real first = best->first[l], second = best->second[l];
    return entered < first ? first : second;
}

/* A holding's value at the root, times the root's density. */
GPU_FUNCTION real basket_at_root(const tile *t, int i, int l, real weight) {
    const real root = t->memory[BASKET_ROOT][l];
    return weight * R(0.398942280401432678) *
           real_exp(t->log_price[i][l] + (lead_of(t, i, l) - R(0.5) * root) * root);
}

/* If conditioned, the sum is the basket's slope in z at the root, and `price` keeps each holding's part. */
GPU_FUNCTION void basket_summarise(tile *t, summary *all) {
    const real start = t->conditioned ? TINY : -t->terms->strike;
    EACH_LANE (l)
        all->sum[l] = start;
    EACH_ASSET (i, t->assets) {
        const real weight = t->asset[i].weight;
        if (t->conditioned) {
            EACH_LANE (l) {
                t->price[i][l] = basket_at_root(t, i, l, weight);
                all->sum[l] += t->price[i][l] * lead_of(t, i, l);
            }
        } else {
            EACH_LANE (l)
                all->sum[l] += weight * t->price[i][l];
        }
    }
}

/* The conditioned value is smooth, so its Taylor series serves. That also gives this asset's part in the
 * change that the time twin makes, if it has no jumps. */
GPU_FUNCTION void basket_expand(const tile *t, summary *all, int i, swap *moves) {
    const real side = t->terms->side, weight = t->asset[i].weight;
    lane_reals by_growth, by_lead, bend;
    EACH_LANE (l) {
        const real lead = lead_of(t, i, l), at_root = t->price[i][l];
        by_growth[l] = side * weight * real_exp(t->log_price[i][l] + R(0.5) * lead * lead) *
                       normal_cdf(side * (lead - t->memory[BASKET_ROOT][l]));
        by_lead[l] = by_growth[l] * lead + at_root;
        bend[l] = R(0.5) * at_root * (at_root * real_reciprocal(all->sum[l]));
        all->in_time[l] += by_growth[l] * (t[TIME_TWIN].log_price[i][l] - t->log_price[i][l]) +
                           by_lead[l] * (lead_of(&t[TIME_TWIN], i, l) - lead);
    }
    GPU_UNROLL
    for (int k = 0; k < MOVES_AN_ASSET; k++) {
        swap *m = &moves[k];
        EACH_LANE (l)
            m->value[l] = (by_growth[l] + bend[l] * m->growth[l]) * m->growth[l] + by_lead[l] * m->lead[l];
    }
}

GPU_FUNCTION void basket_swap(const tile *t, summary *all, int i, swap *moves) {
    if (t->conditioned) {
        basket_expand(t, all, i, moves);
        return;
    }
    const real side = t->terms->side, weight = t->asset[i].weight;
    GPU_UNROLL
    for (int k = 0; k < MOVES_AN_ASSET; k++) {
        swap *m = &moves[k];
        EACH_LANE (l)
            m->value[l] = real_max(0, side * (all->sum[l] + weight * t->price[i][l] * m->growth[l])) -
                          real_max(0, side * all->sum[l]);
    }
}

/* Not for a conditioned rainbow. */
GPU_FUNCTION void rainbow_summarise(tile *t, summary *all) {
    const real order = t->terms->order;
    EACH_ASSET (i, t->assets)
        EACH_LANE (l)
            podium_enter(&all->lows, l, order * t->price[i][l]);
}

GPU_FUNCTION void rainbow_swap(const tile *t, const summary *all, int i, swap *moves) {
    const real order = t->terms->order, side = t->terms->side, strike = t->terms->strike;
    GPU_UNROLL
    for (int k = 0; k < MOVES_AN_ASSET; k++) {
        swap *m = &moves[k];
        EACH_LANE (l) {
            const real own = order * t->price[i][l];
            const real leader = real_max(highest_without(&all->lows, l, own), own + own * m->growth[l]);
            m->value[l] = real_max(0, side * (order * leader - strike)) -
                          real_max(0, side * (order * all->lows.first[l] - strike));
        }
    }
}

/* No mass lies further out. */
#define NORMAL_REACH R(40)

/* The values of z at which a final price is within the range. */
GPU_FUNCTION interval range_interval(const job_terms *terms, real log_price, real lead) {
    const real per_lead = real_reciprocal(lead);
    const real from = (terms->lower - log_price) * per_lead, to = (terms->upper - log_price) * per_lead;
    const interval z = {real_clamp(real_min(from, to), -NORMAL_REACH, NORMAL_REACH),
                        real_clamp(real_max(from, to), -NORMAL_REACH, NORMAL_REACH)};
    return z;
}

/* `price` and `variance` keep each asset's own interval. To expand, the sum is the mass from the highest low
 * edge to the lowest high one, and negative if they have crossed. */
GPU_FUNCTION void range_summarise(tile *t, summary *all) {
    const job_terms terms = *t->terms;
    EACH_ASSET (i, t->assets) {
        EACH_LANE (l) {
            const interval z = range_interval(&terms, t->log_price[i][l], nonzero_lead(t, i, l));
            podium_enter(&all->lows, l, t->price[i][l] = z.low);
            podium_enter(&all->highs, l, t->variance[i][l] = -z.high);
        }
    }
    if (!all->expands)
        return;
    EACH_LANE (l) {
        all->low_density[l] = normal_density(all->lows.first[l]);
        all->high_density[l] = normal_density(all->highs.first[l]);
    }
    if (t->assets > 1) {
        EACH_LANE (l)
            all->sum[l] -= normal_mass(-all->highs.first[l], all->lows.first[l]);
    }
}

/* The normal mass from `edge` to a point near it, over the density at `edge`. */
GPU_FUNCTION real mass_beside(real edge, real point) {
    const real step = point - edge, tilt = edge * step, square = step * step;
    const real even = 1 + R(1.0 / 6) * (tilt * tilt - square);
    return step * (even - tilt * (R(0.5) + R(1.0 / 24) * (tilt * tilt - 3 * square)));
}

GPU_FUNCTION real range_change(const tile *t, const job_terms *terms, const summary *all, bool expands, int i,
                               const swap *m, int l) {
    interval z =
        range_interval(terms, t->log_price[i][l] + m->log_price[l], nonzero_lead(t, i, l) + m->lead[l]);
    z.low = real_max(z.low, highest_without(&all->lows, l, t->price[i][l]));
    z.high = real_min(z.high, -highest_without(&all->highs, l, t->variance[i][l]));
    if (!expands)
        return chance_of(z, 0) - all->sum[l];
    const real lost = all->low_density[l] * mass_beside(all->lows.first[l], z.low) +
                      all->high_density[l] * mass_beside(all->highs.first[l], -z.high);
    return real_max(real_min(all->sum[l], 0) - lost, -real_max(all->sum[l], 0));
}

GPU_FUNCTION void range_swap(const tile *t, const summary *all, int i, swap *moves) {
    const job_terms terms = *t->terms;
    GPU_UNROLL
    for (int k = 0; k < MOVES_AN_ASSET; k++) {
        if (all->expands) { // NOLINT(bugprone-branch-clone): it cannot see into SIMD loops
            EACH_LANE (l)
                moves[k].value[l] = range_change(t, &terms, all, true, i, &moves[k], l);
        } else {
            EACH_LANE (l)
                moves[k].value[l] = range_change(t, &terms, all, false, i, &moves[k], l);
        }
    }
}

#endif
