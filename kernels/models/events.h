/* What may end a step under any model: Merton's jumps and cash dividends. */
#ifndef GPUMC_EVENTS_H
#define GPUMC_EVENTS_H

#include "kernels/tile.h"

/* `odds[k]` is the chance of more than k jumps. */
GPU_FUNCTION void log_jumps(const asset_terms *law, const real *odds, const lane_reals uniform,
                            const lane_reals normal, lane_reals jump) {
    lane_reals count, more;
    EACH_LANE (l)
        count[l] = 0;
    do {
        const real chance = *odds++;
        EACH_LANE (l) {
            more[l] = uniform[l] < chance ? 1 : 0;
            count[l] += more[l];
        }
    } while (any_above(more, 0));
    const real mean = law->jump_mean, vol = law->jump_vol;
    EACH_LANE (l)
        jump[l] = count[l] * mean + real_sqrt(count[l]) * vol * normal[l];
}

/* A price that the dividend exceeds falls to zero and stays there. */
GPU_FUNCTION void pay_dividend(real amount, lane_reals price) {
    EACH_LANE (l)
        price[l] = real_max(price[l] - amount, 0);
}

/* Turns a jump in the log of the price net of `escrow` into the jump in the log of the price. */
GPU_FUNCTION void apply_jump_to_net_price(real escrow, const lane_reals price, lane_reals jump) {
    EACH_LANE (l) {
        const real net_fraction = real_max(1 - escrow * real_reciprocal(price[l]), 0);
        jump[l] = real_log(real_max(1 + net_fraction * (real_exp(jump[l]) - 1), TINY));
    }
}

/* Turns the step's variance and tilt, which are those of the price net of `escrow`, into the price's. */
GPU_FUNCTION void include_escrow_in_bridge(tile *t, real escrow) {
    EACH_LANE (l) {
        const real net_fraction = real_max(1 - escrow * real_exp(-t->step_start[l]), 0);
        t->step_tilt[l] = net_fraction * (t->step_tilt[l] + (1 - net_fraction) * t->step_variance[l]);
        t->step_variance[l] *= net_fraction * net_fraction;
    }
}

#endif
