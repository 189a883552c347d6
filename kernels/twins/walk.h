/* Walks a tile of paths and its twins side by side, and adds up their outputs. The models and payoffs are
 * those of the price. */
#ifndef GPUMC_TWINS_WALK_H
#define GPUMC_TWINS_WALK_H

#include "kernels/tally.h"
#include "kernels/twins/swaps.h"
#include "kernels/walk.h"

#if GPU_DEVICE_CODE && ASSET_CAPACITY > 1
#define ONLY_SWAPS true
enum { MOST_TILES = SPOT_TWIN };
#else
#define ONLY_SWAPS false
enum { MOST_TILES = TWINS };
#endif
enum { MOST_TWIN_OUTPUTS = ASSET_CAPACITY > 1 ? TWIN_OUTPUTS(true, ASSET_CAPACITY) : TWINS };

/* One side of a job, as the walk sees it. If `form` is unrolled the counts are constants, and the tiles can
 * stay in registers. */
typedef struct {
    shape form;
    const job *job;
    const twin_terms *terms;
    const double *gains;
    int side, tiles, walkers;
    bool swaps;
    bool expands_in_time; /* then the time twin needs no payoff of its own */
} family;

typedef struct {
    LANES_ALIGNED uint64_t of[MOST_TWIN_OUTPUTS][LANES];
    uint64_t too_large[LANES];
} twin_sums;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a declared name and a statement
#define EACH_TWIN(f, k, count, statement)                                                                    \
    if (GPU_DEVICE_CODE && (f)->form.unrolled) {                                                             \
        GPU_UNROLL                                                                                           \
        for (int k = 0; k < MOST_TILES; k++)                                                                 \
            if (k < (count))                                                                                 \
                statement;                                                                                   \
    } else {                                                                                                 \
        GPU_NO_UNROLL                                                                                        \
        for (int k = 0; k < (count); k++)                                                                    \
            statement;                                                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

GPU_FUNCTION family family_of(const job *j, shape form, int side) {
    family f;
    f.form = form;
    f.job = j;
    f.terms = JOB_TABLE(twin_terms, j, j->twins);
    f.side = side;
    const bool sees_path = payoff_needs(form.payoff) & (SEES_DATES | SEES_STEPS);
    f.swaps = ONLY_SWAPS || must_swap(1, form.model, form.payoff, form.has_events) ||
              (!sees_path && f.terms->swaps);
    f.expands_in_time = DRAW == DRAW_BY_BRIDGE && f.swaps && form.payoff == basket_payoff && j->conditioned &&
                        !form.has_events;
    f.tiles = f.swaps ? SPOT_TWIN : TWINS;
    f.walkers = f.swaps || (form.unrolled && !form.has_events) ? SPOT_TWIN : f.terms->walkers;
    f.gains = JOB_TABLE(double, j, f.terms->gains) + (ptrdiff_t)(side * TWIN_OUTPUTS(f.swaps, j->assets));
    return f;
}

GPU_FUNCTION const stretch *stretch_of(const tile *t, int r) {
    return JOB_TABLE(stretch, t->job, t->job->stretches) + r;
}

/* What a higher rate adds to the log price: so far, and in each step of this stretch. */
typedef struct {
    real so_far, a_step;
} carry;

/* Each model's terms start with its drift. */
GPU_FUNCTION real drift_of(const tile *t, int r) {
    return *JOB_TABLE(real, t->job, stretch_of(t, r)->terms);
}

/* Gives twin k what it shares with the unmoved path. */
GPU_FUNCTION void catch_up(const family *f, tile *t, int k, carry rate) {
    const int needs = payoff_needs(f->form.payoff);
    if (needs & NEEDS_UNIFORM) {
        EACH_LANE (l)
            t[k].uniform[l] = t->uniform[l];
    }
    if (k < f->walkers)
        return;
    const real shift = k == RATE_TWIN ? rate.so_far : t[k].asset->log_spot - t->asset->log_spot;
    EACH_LANE (l) {
        t[k].log_price[0][l] = t->log_price[0][l] + shift;
        t[k].lead[l] = t->lead[l];
    }
    if (needs & SEES_STEPS) {
        t[k].variance_slope = t->variance_slope;
        const real earlier_shift = k == RATE_TWIN ? shift - rate.a_step : shift;
        EACH_LANE (l) {
            t[k].step_start[l] = t->step_start[l] + earlier_shift;
            t[k].step_variance[l] = t->step_variance[l];
        }
    }
}

GPU_FUNCTION void observe_twin(const family *f, tile *t, int k, carry rate, int moment) {
    catch_up(f, t, k, rate);
    observe(&t[k], f->form, moment);
}

GPU_FUNCTION void diffuse_twin(const family *f, tile *t, int k, int r, int step, int first,
                               const asset_normals *z) {
    t[k].lead_step = t->lead_step;
    diffuse(&t[k], f->form, stretch_of(&t[k], r), step, first, z);
}

GPU_FUNCTION void take_twins_events(const family *f, tile *t, int r, sampler *s, const source *from) {
    const shape form = f->form;
    EACH_ASSET (i, t->assets) {
        if (stretch_of(t, r)->jump_odds) {
            lane_reals uniform, normal;
            draw_jump(s, from, form, i, uniform, normal);
            EACH_TWIN(f, k, f->walkers, take_jump(&t[k], form, stretch_of(&t[k], r), i, uniform, normal))
        }
    }
    if (!f->swaps && stretch_of(t, r)->dividends) {
        EACH_TWIN(f, k, f->walkers, take_dividend(&t[k], form, stretch_of(&t[k], r), 0))
    }
    if (form.model == euler_model && (payoff_needs(form.payoff) & SEES_STEPS)) {
        EACH_TWIN(f, k, f->walkers, logs_from_prices(&t[k], 0))
    }
}

GPU_FUNCTION void take_twins_stretch(const family *f, tile *t, int r, carry *rate, sampler *s,
                                     const source *from, lane_reals weight) {
    const int kinds = model_kinds(f->form.model), needs = ONLY_SWAPS ? 0 : payoff_needs(f->form.payoff);
    const stretch run = *stretch_of(t, r);
    rate->a_step = f->swaps ? 0 : drift_of(&t[MOST_TILES - 1], r) - drift_of(t, r);
    const real before = rate->so_far;
    GPU_NO_UNROLL
    for (int step = 0; step < run.steps; step++) {
        step_normals z;
        sampler_step(s, from, t, kinds, step & 3, &z, weight);
        EACH_GROUP (first, MIXED_AT_ONCE, t->assets) {
            asset_normals mixed[MIXED_AT_ONCE];
            mix(t, kinds, &z, first, mixed);
            EACH_TWIN(f, k, f->walkers, diffuse_twin(f, t, k, r, step, first, mixed))
        }
        rate->so_far = before + (real)(step + 1) * rate->a_step;
        if (needs & NEEDS_UNIFORM)
            sampler_uniform(s, from, 0, t->uniform);
        if (needs & SEES_STEPS) {
            EACH_TWIN(f, k, TWINS, observe_twin(f, t, k, *rate, SEES_STEPS))
        }
        if (f->form.has_events)
            take_twins_events(f, t, r, s, from);
        if ((needs & SEES_DATES) && run.observed) {
            EACH_TWIN(f, k, TWINS, observe_twin(f, t, k, *rate, SEES_DATES))
        }
    }
}

GPU_FUNCTION void start_twin(const family *f, tile *t, int k, int walk_index) {
    if (walk_index == 0) {
        shape form = f->form;
        start_tile(&t[k], JOB_TABLE(job, f->job, f->terms->jobs[f->side][k]), &form);
        clear_payoff(&t[k]);
    }
    t[k].walk = walk_index;
    start_walk(&t[k], f->form);
}

GPU_FUNCTION void finish_twin(const family *f, tile *t, lane_reals value, bool is_paid) {
    const shape form = f->form;
    if (is_paid || !ONLY_SWAPS)
        end_walk(t, form);
    if (!is_paid)
        return;
    END_PAYOFFS(CALL_FINISH)
    if (!ONLY_SWAPS) {
        PATH_PAYOFFS(CALL_FINISH)
    }
}

GPU_FUNCTION bool needs_payoff(const family *f, int k) {
    return !(k == VOL_TWIN && f->swaps) && !(k == TIME_TWIN && f->expands_in_time);
}

GPU_FUNCTION void share_uniform(tile *t, int k) {
    EACH_LANE (l)
        t[k].uniform[l] = t->uniform[l];
}

GPU_FUNCTION void walk_family(const family *f, tile *t, const source *from, lane_reals weight,
                              lane_reals *values) {
    const bool twice = !ONLY_SWAPS && (payoff_needs(f->form.payoff) & WALKS_TWICE);
    GPU_NO_UNROLL
    for (int walk_index = 0; walk_index < (twice ? 2 : 1); walk_index++) {
        EACH_TWIN(f, k, f->tiles, start_twin(f, t, k, walk_index))
        sampler s;
        sampler_start(&s, from, t);
        if (twice) {
            sampler_path_uniform(&s, from, t->uniform);
            EACH_TWIN(f, k, f->tiles, share_uniform(t, k))
        }
        carry rate = {0, 0};
        for (int r = 0; r < t->job->stretch_count; r++)
            take_twins_stretch(f, t, r, &rate, &s, from, weight);
        if (!f->swaps) {
            EACH_TWIN(f, k, f->tiles, catch_up(f, t, k, rate))
        }
        EACH_TWIN(f, k, f->tiles, finish_twin(f, &t[k], values[k], needs_payoff(f, k)))
    }
}

/* Where a tile's outputs go. */
typedef struct {
    LANES_ALIGNED lane_reals weight, size;
    twin_sums *sums;
    const double *gains;
    double dither; /* under one unit, so that many equal outputs do not all round one way */
} outlet;

GPU_FUNCTION void put_output(outlet *to, int output, const lane_reals values) {
    const double gain = to->gains[output];
    EACH_LANE (l) {
        const real weighted = values[l] * to->weight[l];
        to->size[l] += real_abs(weighted);
        add_units(&to->sums->of[output][l], gain * weighted + to->dither, SUM_HIGH_UNIT);
    }
}

GPU_FUNCTION void put_change(outlet *to, lane_reals *values, int k) {
    lane_reals change;
    EACH_LANE (l)
        change[l] = values[k][l] - (k == UNMOVED ? 0 : values[UNMOVED][l]);
    put_output(to, k, change);
}

GPU_FUNCTION void describe_moves(const family *f, const tile *t, int i, swap *moves) {
    EACH_LANE (l) {
        moves->log_price[l] = t[VOL_TWIN].log_price[i][l] - t->log_price[i][l];
        moves->growth[l] = moves->log_price[l];
        moves->lead[l] = lead_of(&t[VOL_TWIN], i, l) - lead_of(t, i, l);
    }
    /* A conditioned vol moves little, and the two sides cancel what is second order. */
    if (!t->conditioned) {
        EACH_LANE (l)
            moves->growth[l] = real_exp(moves->log_price[l]) - 1;
    }
    GPU_UNROLL
    for (int k = 1; k < MOVES_AN_ASSET; k++) {
        const spot_move spot = JOB_TABLE(spot_move, f->job, f->terms->spot_moves)[2 * i + k - 1];
        EACH_LANE (l) {
            moves[k].log_price[l] = spot.log_price;
            moves[k].growth[l] = spot.growth;
            moves[k].lead[l] = 0;
        }
    }
}

#define CALL_SUMMARISE(name, needs)                                                                          \
    if (f->form.payoff == name##_payoff)                                                                     \
        name##_summarise(t, &all);
#define CALL_SWAP(name, needs)                                                                               \
    if (f->form.payoff == name##_payoff)                                                                     \
        name##_swap(t, &all, i, moves);

GPU_FUNCTION void put_swaps(const family *f, tile *t, const lane_reals unmoved, outlet *to) {
    summary all;
    all.expands = DRAW == DRAW_BY_BRIDGE && f->terms->expands;
    EACH_LANE (l) {
        all.sum[l] = unmoved[l];
        all.low_density[l] = all.high_density[l] = all.in_time[l] = 0;
        podium_clear(&all.lows, l);
        podium_clear(&all.highs, l);
    }
    END_PAYOFFS(CALL_SUMMARISE)
    EACH_ASSET (i, t->assets) {
        swap moves[MOVES_AN_ASSET];
        describe_moves(f, t, i, moves);
        END_PAYOFFS(CALL_SWAP)
        GPU_UNROLL
        for (int k = 0; k < MOVES_AN_ASSET; k++)
            put_output(to, TWIN_OUTPUT(VOL_TWIN + k, i), moves[k].value);
    }
    if (f->expands_in_time)
        put_output(to, TIME_TWIN, all.in_time);
}

/* Adds the outputs of the paths that `from` names. */
GPU_FUNCTION void walk_twins(const family *f, const source *from, twin_sums *sums) {
    tile t[MOST_TILES];
    asset_room rooms[MOST_TILES];
    EACH_UNROLLED (k, MOST_TILES, MOST_TILES)
        give_room(&t[k], &rooms[k]);
    lane_reals values[MOST_TILES];
    outlet to;
    to.sums = sums;
    to.gains = f->gains;
    to.dither =
        (int32_t)((uint32_t)(from->first_path / REPLICATES) * 0x9e3779b9U) * (0x1p-32 * SUM_HIGH_UNIT);
    EACH_LANE (l) {
        to.weight[l] = 1;
        to.size[l] = 0;
    }
    walk_family(f, t, from, to.weight, values);
    EACH_TWIN(f, k, f->tiles, if (needs_payoff(f, k)) put_change(&to, values, k))
    if (f->swaps)
        put_swaps(f, t, values[UNMOVED], &to);
    const real limit = (real)f->terms->limit;
    EACH_LANE (l)
        sums->too_large[l] |= to.size[l] < limit ? 0 : (uint64_t)1 << TOO_LARGE_SHIFT;
}

#endif
