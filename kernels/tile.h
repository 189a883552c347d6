/* The paths that are walked together, as models and payoffs see them. */
#ifndef GPUMC_TILE_H
#define GPUMC_TILE_H

#include "kernels/job.h"
#include "kernels/maths/normal.h"

#ifdef USER_ASSETS
enum { PAYOFF_SLOTS = 1 + USER_STATE_COUNT };
#else
enum { PAYOFF_SLOTS = 4 };
#endif

/* A GPU keeps a whole struct in memory if it must index one array there. So many assets lie apart from their
 * tile, and the rest of it stays in registers. */
#define ASSETS_APART                                                                                         \
    (GPU_DEVICE_CODE && ASSET_CAPACITY > ASSET_GROUP && (WALK == WALK_TO_END || WALK == WALK_WITH_TWINS))

typedef struct {
    lane_reals of[3][ASSETS_APART ? ASSET_CAPACITY : 1];
} asset_room;

/* With conditioning, one normal z is left undrawn: the true log price is log_price + lead * z, and the payoff
 * gives its mean over z. That smooths its jumps and kinks. */
typedef struct {
    const job *job;
    const job_terms *terms;
    const asset_terms *asset;
    int assets;
    bool has_events, conditioned;
    bool own_noise_integrated; /* until the walk ends, `lead` then holds its square */

#if ASSETS_APART
    lane_reals *log_price, *price, *variance;
#else
    LANES_ALIGNED lane_reals log_price[ASSET_CAPACITY], price[ASSET_CAPACITY], variance[ASSET_CAPACITY];
#endif
    LANES_ALIGNED lane_reals lead; /* so far, of a lone asset */
    real lead_step;                /* the part of z in this step's first normal */

    /* The first asset's last diffusion, for payoffs that watch between steps. */
    bool tilted; /* the variance moves with the log price */
    LANES_ALIGNED lane_reals step_start, step_variance;
    lane_reals step_tilt; /* half the rate at which it moves */
    lane_reals uniform;
    bool has_random_variance;
    real variance_slope; /* then the rate at which step_variance moves with the log price */

    LANES_ALIGNED lane_reals hedge_gains; /* so far; see hedge.h */

    int date, walk;
    bool ordinary_date;                            /* it is known to be one; see script_terms */
    LANES_ALIGNED lane_reals memory[PAYOFF_SLOTS]; /* the payoff's own */
} tile;

/* Independent standard normals for one step, by factor; see `job`. */
typedef struct {
    LANES_ALIGNED lane_reals of[2 * ASSET_CAPACITY];
} step_normals;

/* One asset's, once they are correlated. */
typedef struct {
    LANES_ALIGNED lane_reals price, variance;
} asset_normals;

GPU_FUNCTION void give_room(tile *t, asset_room *room) {
#if ASSETS_APART
    t->log_price = room->of[0];
    t->price = room->of[1];
    t->variance = room->of[2];
#else
    (void)t, (void)room;
#endif
}

GPU_FUNCTION const date_terms *this_date(const tile *t) {
    return JOB_TABLE(date_terms, t->job, t->job->dates) + t->date;
}

/* The variance of a Heston step's bridge on its way to a level at a signed distance from its middle. Where
 * variance is linear in the log price, the deviation over a distance is the mean of those at its ends. */
GPU_FUNCTION real variance_at_distance(const tile *t, int l, real distance) {
    const real at_level = real_max(t->step_variance[l] + t->variance_slope * distance, 0);
    return R(0.25) * (t->step_variance[l] + at_level) + R(0.5) * real_sqrt(t->step_variance[l] * at_level);
}

/* The variance of the step's bridge on its way to a log level: the mean of those halfway from each end. */
GPU_FUNCTION real variance_towards(const tile *t, int l, real level) {
    const real way = level + R(0.5) * t->log_price[0][l] - R(1.5) * t->step_start[l];
    const real most = R(0.5) * t->step_variance[l];
    const real middle = R(0.5) * (t->step_start[l] + t->log_price[0][l]);
    return t->has_random_variance ? variance_at_distance(t, l, level - middle)
                                  : t->step_variance[l] + real_clamp(t->step_tilt[l] * way, -most, most);
}

/* Several assets are conditioned only at the end of a lognormal walk, so all their paths have one lead. */
GPU_FUNCTION real lead_of(const tile *t, int i, int l) {
    if (DRAW != DRAW_BY_BRIDGE)
        return 0;
    if (ASSET_CAPACITY == 1)
        return t->lead[l];
    return GPU_DEVICE_CODE ? t->asset[i].final_lead : t->lead[l] + t->asset[i].final_lead;
}

GPU_FUNCTION real nonzero_lead(const tile *t, int i, int l) {
    return lead_of(t, i, l) + TINY;
}

#endif
