/* Heston's model by Andersen's quadratic-exponential scheme, with the martingale correction.
 *
 * It works with the variance's shock, (next - mean) / xi, so that it holds down to xi = 0. Both branches
 * share their divisions and logarithm. */
#ifndef GPUMC_HESTON_H
#define GPUMC_HESTON_H

#include "kernels/tile.h"

typedef struct {
    real next, shock;
    real drift; /* the log price's, less log E exp(shock_loading * shock) */
} variance_move;

/* log(1 + x) - x. In single precision the logarithm's error would build up over many steps. */
GPU_FUNCTION real log_bend(real x) {
    const real series = x * x * (R(-0.5) + x * (R(1.0 / 3) + x * (R(-0.25) + x * R(0.2))));
    return REAL_BITS == 32 && real_abs(x) < R(0.0625) ? series : real_log(1 + x) - x;
}

GPU_FUNCTION variance_move heston_variance_move(const heston_terms *c, bool short_step, real variance,
                                                real z) {
    const real mean = c->mean_base + c->mean_slope * variance, mean_squared = mean * mean;
    const real spread = c->spread_base + c->spread_slope * variance, xi_squared = c->xi * c->xi;
    const real gap = mean_squared - xi_squared / 4 * spread;
    const real half_second_moment = R(1.5) * mean_squared - gap;
    const bool quadratic = gap >= 0;
    const real centre = real_sqrt(real_abs(gap));
    const real inverse = real_reciprocal(quadratic ? mean + centre : mean * half_second_moment);

    /* Quadratic: the shock is curvature (z^2 - 1) + slope z. */
    const real share = spread * inverse, curvature = c->xi / 4 * share, slope = real_sqrt(centre * share);
    const real quadratic_shock = (curvature * z + slope) * z - curvature;

    /* Exponential: the next variance is 0, or with chance `alive` an exponential of mean `size`. */
    const real alive = mean_squared * (mean * inverse),
               size = half_second_moment * (half_second_moment * inverse);
    const real exponential = real_max(real_log(alive) + normal_to_exponential(z), 0);

    variance_move move;
    move.shock = quadratic ? quadratic_shock : (size * exponential - mean) * c->inverse_xi;
    move.next = real_max(mean + c->xi * move.shock, 0);
    if (short_step) {
        move.drift = (c->drift - c->correction_base) - c->correction_slope * variance;
        return move;
    }
    /* Past 1 the mean is infinite, which only a step far too long can cause. */
    const real load = c->shock_loading;
    const real strain = real_min(quadratic ? 2 * load * curvature : load * c->inverse_xi * size, R(0.9));
    const real relief = real_reciprocal(1 - strain);
    const real growth = quadratic ? -strain : alive * strain * relief;
    const real bend = log_bend(growth);
    move.drift = c->drift - (quadratic ? R(0.5) * (load * load * centre * share * relief - bend)
                                       : bend + growth * strain);
    return move;
}

GPU_FUNCTION void heston_move_asset(tile *t, int i, const heston_terms *c, bool short_step,
                                    const asset_normals *z) {
    const real squared_lead = t->own_noise_integrated ? 1 : 0;
    const real lead = t->own_noise_integrated ? 0 : t->lead_step;
    EACH_LANE (l) {
        const variance_move move = heston_variance_move(c, short_step, t->variance[i][l], z->variance[l]);
        const real area = c->area_base + c->area_slope * (t->variance[i][l] + move.next);
        const real own = c->own_share * area, deviation = real_sqrt(own);
        t->log_price[i][l] +=
            move.drift + c->shock_loading * move.shock + deviation * (z->price[l] - R(0.5) * deviation);
        t->variance[i][l] = move.next;
        t->step_variance[l] = area;
        if (DRAW == DRAW_BY_BRIDGE)
            t->lead[l] += squared_lead * own + lead * deviation;
    }
}

GPU_FUNCTION void heston_step(tile *t, int i, const void *constants, int step, const asset_normals *z) {
    (void)step;
    const heston_terms c = ((const heston_terms *)constants)[i];
    t->variance_slope = c.variance_slope;
    /* A CPU's lane loop must have no branch, and a GPU's code should be there once. */
    if (!GPU_DEVICE_CODE && c.short_step != 0)
        heston_move_asset(t, i, &c, true, z);
    else
        heston_move_asset(t, i, &c, GPU_DEVICE_CODE && c.short_step != 0, z);
}

#endif
