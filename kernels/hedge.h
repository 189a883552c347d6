/* A martingale control variate for one asset under local volatility: the gains of a delta and gamma hedge.
 *
 * A step's gain is a sum of Hermite polynomials of its normal, whose coefficients are known before the step.
 * Its mean is therefore exactly 0, and an inaccurate table adds variance but no bias. */
#ifndef GPUMC_HEDGE_H
#define GPUMC_HEDGE_H

#include "kernels/catalogue.h"
#include "kernels/payoffs/barrier.h"
#include "kernels/payoffs/watched_barrier.h"

#if DRAW == DRAW_BY_BRIDGE && WALK == WALK_TO_END && !defined(USER_ASSETS) &&                                \
    (!GPU_DEVICE_CODE || ASSET_CAPACITY == 1)
#define CAN_HEDGE true
#else
#define CAN_HEDGE false
#endif

/* A point at distance d from the center, in widths, has the index HEDGE_CENTER + HEDGE_SCALE d / (1 + |d|).
 */
enum { HEDGE_NODES = 129, HEDGE_CENTER = HEDGE_NODES / 2, HEDGE_SCALE = HEDGE_CENTER + 2 };

/* The first three derivatives of a value in the log price. The third is that of the cell above the node.
 * They are divided by the price over the center's, so that they are constant where the payoff is linear. */
typedef struct {
    real delta, gamma, speed;
} hedge_node;

/* One leg of HEDGE_NODES nodes follows, which is held until a barrier is hit. A knock-in has a second leg,
 * its vanilla's, which is held to maturity. */
typedef struct {
    real inverse_width, leg_count;
} hedge_header;

/* The probability that no barrier has been hit before this step. */
GPU_FUNCTION void get_survival(const tile *t, lane_reals survival) {
    if (t->job->payoff == watched_barrier_payoff) { // NOLINT(bugprone-branch-clone): the loops differ
        EACH_LANE (l)
            survival[l] = t->memory[WATCHED_ALIVE][l];
    } else if (t->job->payoff == barrier_payoff) {
        EACH_LANE (l)
            survival[l] = real_max(t->memory[BARRIER_LOW][l], -t->memory[BARRIER_HIGH][l]) < 0 ? 1 : 0;
    } else {
        EACH_LANE (l)
            survival[l] = 1;
    }
}

/* Adds the gains of a step from `log_price`, whose tilt is in the tile. */
GPU_FUNCTION void add_hedge_gains(tile *t, const local_vol_terms *c, const lane_reals log_price,
                                  const lane_reals deviation, const lane_reals normal) {
    const hedge_header *table = JOB_TABLE(hedge_header, t->job, c->hedge);
    const real center = c->hedge_center, inverse_width = table->inverse_width;
    const real *values = (const real *)(table + 1);
    lane_reals position, holding;
    get_survival(t, holding);
    EACH_LANE (l) {
        const real distance = (log_price[l] - center) * inverse_width;
        position[l] =
            real_clamp(HEDGE_CENTER + HEDGE_SCALE * distance * real_reciprocal(1 + real_abs(distance)), 0,
                       HEDGE_NODES - R(1.001));
    }
    /* Each derivative's coefficients in the Hermite expansion of the step, to third order. */
    lane_reals by_delta, by_gamma, by_speed;
    EACH_LANE (l) {
        const real z = normal[l], tilt = t->step_tilt[l], variance = deviation[l] * deviation[l];
        const real price = real_exp(log_price[l] - center);
        const real second = R(0.5) * (z * z - 1), third = deviation[l] * z * (z * z - 3) * R(1.0 / 6);
        by_delta[l] = price * (deviation[l] * z * (1 + tilt) + tilt * second);
        by_gamma[l] = price * (variance * second + 3 * tilt * third);
        by_speed[l] = price * variance * third;
    }
    GPU_NO_UNROLL
    for (int leg = 0; leg < (int)table->leg_count; leg++, values += (ptrdiff_t)3 * HEDGE_NODES) {
        EACH_LANE (l) {
            const int cell = (int)position[l], k = 3 * cell;
            const real fraction = position[l] - (real)cell;
            const real delta = values[k] + fraction * (values[k + 3] - values[k]);
            const real gamma = values[k + 1] + fraction * (values[k + 4] - values[k + 1]);
            t->hedge_gains[l] +=
                holding[l] * (delta * by_delta[l] + gamma * by_gamma[l] + values[k + 2] * by_speed[l]);
            holding[l] = 1;
        }
    }
}

#endif
