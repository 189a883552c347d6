/* Walks a tile of paths from today to its payoff. Both drivers call this and nothing else.
 *
 * A GPU kernel passes a constant `shape`, and the compiler drops every other model and payoff. A CPU passes
 * the job's own, and pays for a few branches a tile. */
#ifndef GPUMC_WALK_H
#define GPUMC_WALK_H

#include "kernels/catalogue.h"
#include "kernels/random/sampler.h"

#include "kernels/mixing.h"
#include "kernels/models/euler.h"
#include "kernels/models/events.h"
#include "kernels/models/heston.h"
#include "kernels/models/heston_euler.h"
#include "kernels/models/local_vol.h"
#include "kernels/models/lognormal.h"

#ifdef USER_ASSETS
#include "kernels/payoffs/user.h"
#define OBSERVING_PAYOFFS USER_PAYOFF
#define FINISHING_PAYOFFS USER_PAYOFF
/* Code that the parser can drop costs a run-time compiler next to nothing. */
#define MAY_STEP(model) (USER_MODEL == (model))
#define MAY_HAVE_EVENTS USER_HAS_EVENTS
#else
#include "kernels/payoffs/asian.h"
#include "kernels/payoffs/asian_residual.h"
#include "kernels/payoffs/autocall.h"
#include "kernels/payoffs/barrier.h"
#include "kernels/payoffs/basket.h"
#include "kernels/payoffs/cliquet.h"
#include "kernels/payoffs/geometric.h"
#include "kernels/payoffs/lookback.h"
#include "kernels/payoffs/rainbow.h"
#include "kernels/payoffs/range.h"
#include "kernels/payoffs/sampled_barrier.h"
#include "kernels/payoffs/watched_barrier.h"
#define OBSERVING_PAYOFFS PATH_PAYOFFS
#define FINISHING_PAYOFFS(X) PATH_PAYOFFS(X) END_PAYOFFS(X)
#define MAY_STEP(model) true
#define MAY_HAVE_EVENTS true
#endif

typedef struct {
    int model, payoff;
    bool has_events;
    bool unrolled;
    double *record; /* if not NULL, gets each step's prices as [step][asset][lane] */
} shape;

#define PENDING_NORMALS                                                                                      \
    (DRAW != DRAW_BY_BRIDGE          ? 1                                                                     \
     : ASSET_CAPACITY <= ASSET_GROUP ? BRIDGE_DEPTH * 2 * ASSET_CAPACITY                                     \
                                     : BRIDGE_ROOM)

#define CALL_STEP(name, kinds)                                                                               \
    if (MAY_STEP(name##_model) && form.model == name##_model) {                                              \
        EACH_MEMBER (k, MIXED_AT_ONCE, count)                                                                \
            name##_step(t, first + k, constants, step, &z[k]);                                               \
    }
#define CALL_START(name, needs)                                                                              \
    if (IS_PAYOFF(form.payoff, name, needs))                                                                 \
        name##_start(t);
#define CALL_OBSERVE(name, needs)                                                                            \
    if (IS_PAYOFF(form.payoff, name, needs) && ((needs) & moment))                                           \
        name##_observe(t);
#define CALL_FINISH(name, needs)                                                                             \
    if (IS_PAYOFF(form.payoff, name, needs))                                                                 \
        name##_finish(t, value);

GPU_FUNCTION void prices_from_logs(tile *t, int i) {
    EACH_LANE (l)
        t->price[i][l] = real_exp(t->log_price[i][l]);
}

GPU_FUNCTION void logs_from_prices(tile *t, int i) {
    EACH_LANE (l)
        t->log_price[i][l] = real_log(real_max(t->price[i][l], TINY));
}

/* Brings the form that the model does not step up to date, if it is wanted. */
GPU_FUNCTION void refresh(tile *t, shape form, bool prices_wanted) {
    if (MAY_STEP(euler_model) && form.model == euler_model) {
        EACH_ASSET (i, t->assets)
            logs_from_prices(t, i);
    } else if (prices_wanted) {
        EACH_ASSET (i, t->assets)
            prices_from_logs(t, i);
    }
}

GPU_FUNCTION void observe(tile *t, shape form, int moment) {
    refresh(t, form, payoff_needs(form.payoff) & NEEDS_PRICES);
    OBSERVING_PAYOFFS(CALL_OBSERVE)
    t->date++;
}

/* Which of a step's extra numbers decides the asset's count of jumps. The next one is their size. */
GPU_FUNCTION int jump_extra(shape form, int i) {
    return (payoff_needs(form.payoff) & NEEDS_UNIFORM ? 1 : 0) + 2 * i;
}

GPU_FUNCTION const real *jump_odds(const tile *t, const stretch *run, int i) {
    return JOB_TABLE(real, t->job, run->jump_odds) + (ptrdiff_t)(i * run->jump_counts);
}

GPU_FUNCTION void draw_jump(sampler *s, const source *from, shape form, int i, lane_reals uniform,
                            lane_reals normal) {
    sampler_uniform(s, from, jump_extra(form, i), uniform);
    sampler_normal(s, from, jump_extra(form, i) + 1, normal);
}

GPU_FUNCTION const dividend_terms *get_dividend_terms(const tile *t, const stretch *run, int i) {
    return JOB_TABLE(dividend_terms, t->job, run->dividends) + i;
}

GPU_FUNCTION void add_to_price(tile *t, shape form, int i, real amount) {
    if (amount != 0) {
        if (form.model != euler_model)
            prices_from_logs(t, i);
        pay_dividend(-amount, t->price[i]);
        logs_from_prices(t, i);
    }
}

GPU_FUNCTION void take_jump(tile *t, shape form, const stretch *run, int i, const lane_reals uniform,
                            const lane_reals normal) {
    lane_reals jump;
    log_jumps(&t->asset[i], jump_odds(t, run, i), uniform, normal, jump);
    const real escrow = run->dividends ? get_dividend_terms(t, run, i)->escrow_after : 0;
    if (escrow > 0) {
        if (form.model != euler_model)
            prices_from_logs(t, i);
        apply_jump_to_net_price(escrow, t->price[i], jump);
    }
    EACH_LANE (l)
        t->log_price[i][l] += jump[l];
    if (form.model == euler_model) {
        EACH_LANE (l)
            t->price[i][l] *= real_exp(jump[l]);
    }
}

GPU_FUNCTION void take_dividend(tile *t, shape form, const stretch *run, int i) {
    if (run->dividends)
        add_to_price(t, form, i, -get_dividend_terms(t, run, i)->amount);
}

GPU_FUNCTION void end_step_with_events(tile *t, shape form, const stretch *run, sampler *s,
                                       const source *from) {
    EACH_ASSET (i, t->assets) {
        if (run->jump_odds) {
            lane_reals uniform, normal;
            sampler_uniform(s, from, jump_extra(form, i), uniform);
            if (any_below(uniform, *jump_odds(t, run, i))) {
                sampler_normal(s, from, jump_extra(form, i) + 1, normal);
                take_jump(t, form, run, i, uniform, normal);
            } else {
                sampler_skip_normal(s, from, jump_extra(form, i) + 1);
            }
        }
        take_dividend(t, form, run, i);
    }
    if (form.model == euler_model && (payoff_needs(form.payoff) & SEES_STEPS))
        logs_from_prices(t, 0);
}

/* Moves the assets from `first` on that were mixed at once. */
GPU_FUNCTION void diffuse(tile *t, shape form, const stretch *run, int step, int first,
                          const asset_normals *z) {
    const void *constants = JOB_TABLE(char, t->job, run->terms);
    if (payoff_needs(form.payoff) & SEES_STEPS) {
        EACH_LANE (l)
            t->step_start[l] = t->log_price[0][l];
    }
    const int count = t->assets - first;
    const bool may_have_escrow = MAY_HAVE_EVENTS && form.has_events && run->dividends;
    if (may_have_escrow) {
        EACH_MEMBER (k, MIXED_AT_ONCE, count)
            add_to_price(t, form, first + k, -get_dividend_terms(t, run, first + k)->escrow_before);
    }
    if (form.model == lognormal_model && IS_FULL_GROUP(count)) {
        EACH_UNROLLED (k, MIXED_AT_ONCE, MIXED_AT_ONCE)
            lognormal_step(t, first + k, constants, step, &z[k]);
    } else {
        MODELS(CALL_STEP)
    }
    if (may_have_escrow) {
        EACH_MEMBER (k, MIXED_AT_ONCE, count)
            add_to_price(t, form, first + k, get_dividend_terms(t, run, first + k)->escrow_after);
    }
    if (MAY_HAVE_EVENTS && form.has_events && (payoff_needs(form.payoff) & SEES_STEPS) &&
        model_kinds(form.model) == 1 && form.model != local_vol_model) {
        const real escrow = run->dividends ? get_dividend_terms(t, run, 0)->escrow_before : 0;
        t->tilted = escrow > 0;
        if (t->tilted) {
            EACH_LANE (l)
                t->step_tilt[l] = 0;
            include_escrow_in_bridge(t, escrow);
        }
    }
}

GPU_FUNCTION void take_step(tile *t, shape form, const stretch *run, int step, int phase, sampler *s,
                            const source *from, lane_reals weight) {
    const int kinds = model_kinds(form.model), needs = payoff_needs(form.payoff);
    step_normals z;
    sampler_step(s, from, t, kinds, phase, &z, weight);
    EACH_GROUP (first, MIXED_AT_ONCE, t->assets) {
        asset_normals mixed[MIXED_AT_ONCE];
        mix(t, kinds, &z, first, mixed);
        diffuse(t, form, run, step, first, mixed);
    }
    if (needs & NEEDS_UNIFORM)
        sampler_uniform(s, from, 0, t->uniform);
    if (needs & SEES_STEPS)
        observe(t, form, SEES_STEPS);
    if (MAY_HAVE_EVENTS && form.has_events)
        end_step_with_events(t, form, run, s, from);
    if ((needs & SEES_DATES) && run->observed)
        observe(t, form, SEES_DATES);
}

/* Takes `fours` times four steps a turn. Four steps use up whole draws, so their phases are constants.
 * Returns the step that it stops at. */
GPU_FUNCTION int take_fours(tile *t, shape form, const stretch *run, int fours, int step, int end, sampler *s,
                            const source *from, lane_reals weight) {
    GPU_NO_UNROLL
    for (; step <= end - 4 * fours; step += 4 * fours) {
        UNROLL_IN_LANE
        for (int k = 0; k < 4 * fours; k++)
            take_step(t, form, run, step + k, k % 4, s, from, weight);
    }
    return step;
}

GPU_FUNCTION int take_quick_steps(tile *t, shape form, const stretch *run, sampler *s, const source *from,
                                  lane_reals weight) {
    int step = 0;
#ifdef USER_ASSETS
    /* With no test left of what kind of date it is, a script's loads leave the loop. */
    if (run->observed) {
        const int ordinary = script_of(t)->ordinary_count - t->date;
        t->ordinary_date = true;
        /* Only the lightest steps gain enough from a longer turn to repay compiling it. */
        const bool light =
            GPU_DEVICE_CODE && REAL_BITS == 32 && USER_ASSETS == 1 && MAY_STEP(lognormal_model);
        const int end = ordinary < run->steps ? ordinary : run->steps;
        step = take_fours(t, form, run, light && !MAY_HAVE_EVENTS ? 2 : 1, 0, end, s, from, weight);
        t->ordinary_date = false;
    }
    if (!GPU_DEVICE_CODE)
        return step; /* another loop would take longer to compile than it saves */
#else
    /* With no test of the date left, a payoff's loads leave the loop. */
    if ((payoff_needs(form.payoff) & SEES_DATES) && !run->observed)
        return 0;
    /* A GPU loads its polynomials' constants once a turn. */
    if (GPU_DEVICE_CODE)
        step = take_fours(t, form, run, 3, 0, run->steps, s, from, weight);
#endif
    return take_fours(t, form, run, 1, step, run->steps, s, from, weight);
}

GPU_FUNCTION double *record_prices(tile *t, shape form, double *next) {
    refresh(t, form, true);
    for (int i = 0; i < t->assets; i++)
        for (int l = 0; l < LANES; l++)
            *next++ = t->price[i][l];
    return next;
}

GPU_FUNCTION void start_walk(tile *t, shape form) {
    t->date = 0;
    t->ordinary_date = false;
    t->lead_step = 0;
    EACH_LANE (l)
        t->lead[l] = 0;
    /* Many assets' tiles crowd a GPU's caches, so they get only what will be read. */
    const bool all = !ASSETS_APART;
    EACH_ASSET (i, t->assets) {
        const real log_spot = t->asset[i].log_spot, spot = t->asset[i].spot, v0 = t->asset[i].v0;
        EACH_LANE (l) {
            t->log_price[i][l] = log_spot;
            if (all || form.model == euler_model)
                t->price[i][l] = spot;
            if (all || model_kinds(form.model) == 2)
                t->variance[i][l] = v0;
        }
    }
    OBSERVING_PAYOFFS(CALL_START)
}

GPU_FUNCTION void end_walk(tile *t, shape form) {
    if (t->own_noise_integrated) {
        EACH_LANE (l)
            t->lead[l] = real_sqrt(t->lead[l]);
    }
    refresh(t, form, (payoff_needs(form.payoff) & NEEDS_PRICES) && !t->conditioned);
}

GPU_FUNCTION void walk_once(tile *t, shape form, const source *from, lane_reals weight, lane_reals value) {
    const int needs = payoff_needs(form.payoff);
    sampler s;
    sampler_start(&s, from, t);
    if (needs & WALKS_TWICE)
        sampler_path_uniform(&s, from, t->uniform);
    start_walk(t, form);
    double *record = form.record;
    for (int r = 0; r < t->job->stretch_count; r++) {
        const stretch run = JOB_TABLE(stretch, t->job, t->job->stretches)[r];
        int step = form.unrolled ? take_quick_steps(t, form, &run, &s, from, weight) : 0;
        GPU_NO_UNROLL
        for (; step < run.steps; step++) {
            take_step(t, form, &run, step, step & 3, &s, from, weight);
            if (record)
                record = record_prices(t, form, record);
        }
    }
    end_walk(t, form);
    FINISHING_PAYOFFS(CALL_FINISH)
}

GPU_FUNCTION void start_tile(tile *t, const job *j, shape *form) {
    t->job = j;
    t->terms = JOB_TABLE(job_terms, j, j->terms);
    t->asset = JOB_TABLE(asset_terms, j, j->asset_terms);
    t->assets = IS_EXACT_COUNT(ASSET_CAPACITY) ? ASSET_CAPACITY : j->assets;
#ifdef USER_ASSETS
    t->assets = USER_ASSETS;
    form->model = USER_MODEL;
    form->payoff = user_payoff;
    form->has_events = USER_HAS_EVENTS;
#endif
    t->has_events = form->has_events;
    t->has_random_variance = form->model == heston_model;
    t->tilted = form->model == local_vol_model || t->has_random_variance;
    t->variance_slope = 0;
    t->conditioned = DRAW == DRAW_BY_BRIDGE && j->conditioned;
    t->own_noise_integrated = DRAW == DRAW_BY_BRIDGE && form->model == heston_model && t->assets == 1 &&
                              !(payoff_needs(form->payoff) & (SEES_DATES | SEES_STEPS)) && j->first_kind;
}

GPU_FUNCTION void clear_payoff(tile *t) {
    EACH_LANE (l) {
        t->uniform[l] = t->step_start[l] = t->step_variance[l] = t->step_tilt[l] = 0;
        for (int slot = 0; slot < PAYOFF_SLOTS; slot++)
            t->memory[slot][l] = 0;
    }
}

#if WALK == WALK_TO_END
/* The weighted payoffs of the paths that `from` names. */
GPU_FUNCTION void walk(const job *j, shape form, const source *from, lane_reals value) {
    tile t;
    asset_room room;
    give_room(&t, &room);
    start_tile(&t, j, &form);
    clear_payoff(&t);
    lane_reals weight;
    EACH_LANE (l) {
        weight[l] = 1;
        value[l] = t.hedge_gains[l] = 0;
    }
    GPU_NO_UNROLL
    for (t.walk = 0; t.walk < (payoff_needs(form.payoff) & WALKS_TWICE ? 2 : 1); t.walk++)
        walk_once(&t, form, from, weight, value);
    EACH_LANE (l)
        value[l] = (value[l] - t.hedge_gains[l]) * weight[l];
}
#endif

#endif
