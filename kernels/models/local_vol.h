/* Local volatility, stepped in the log of the price less its dividends to come.
 *
 * The step is of weak order two. Milstein's term gives it its skew, the table's deviations hold the
 * correction to its variance, and its mean follows from the price being a martingale. */
#ifndef GPUMC_LOCAL_VOL_H
#define GPUMC_LOCAL_VOL_H

#include "kernels/catalogue.h"
#include "kernels/hedge.h"
#include "kernels/models/events.h"

/* Keeps the price's mean finite where a step is too long for the smile. */
#define MOST_SKEW R(0.25)

GPU_FUNCTION void add_to_prices(lane_reals log_price, real amount) {
    EACH_LANE (l)
        log_price[l] = real_log(real_max(real_exp(log_price[l]) + amount, TINY));
}

GPU_FUNCTION void local_vol_step(tile *t, int i, const void *constants, int step, const asset_normals *z) {
    const local_vol_terms *c = (const local_vol_terms *)constants + (ptrdiff_t)(step * t->assets + i);
    const real drift = c->drift, scale = c->grid_scale, offset = c->grid_offset;
    const real last_cell = (real)t->job->last_cell;
    const real bend = scale * (t->job->first_order ? 0 : last_cell / (4 * MOST_SKEW));
    const local_vol_table *table = JOB_TABLE(local_vol_table, t->job, c->table);
    const bool has_dividends = t->has_events && c->dividends_before > 0;
    if (has_dividends)
        add_to_prices(t->log_price[i], -c->dividends_before);
    /* In one loop with the lookups, the clamp would become branches, which do not vectorise. */
    lane_reals place, start, deviations;
    EACH_LANE (l)
        place[l] = real_clamp(t->log_price[i][l] * scale + offset, 0, 1) * last_cell;
    EACH_LANE (l) {
        const int cell = (int)place[l];
        const real along = place[l] - (real)cell, curved = table->curvature[cell] * along;
        const real chord = table->slope[cell] + curved, deviation = table->value[cell] + along * chord;
        /* Half the deviation's slope. A GPU clamps from 0 to 1 at no cost. */
        const real skew = real_clamp((chord + curved) * bend + R(0.5), 0, 1) * (2 * MOST_SKEW) - MOST_SKEW;
        const real normal = z->price[l];
        const real second_order = normal * normal - 1 - deviation * (deviation + skew);
        start[l] = t->log_price[i][l];
        deviations[l] = deviation;
        t->log_price[i][l] += drift + deviation * (normal - R(0.5) * deviation + skew * second_order);
        t->step_variance[l] = deviation * deviation;
        t->step_tilt[l] = 2 * deviation * skew;
    }
    if (CAN_HEDGE && c->hedge)
        add_hedge_gains(t, c, start, deviations, z->price);
    if (has_dividends)
        add_to_prices(t->log_price[i], c->dividends_after);
    if (has_dividends && (payoff_needs(t->job->payoff) & SEES_STEPS))
        include_escrow_in_bridge(t, c->dividends_before);
}

#endif
