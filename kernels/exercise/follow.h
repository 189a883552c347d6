/* Walks a tile from date to date under an exercise rule, which gives the lower bound. */
#ifndef GPUMC_EXERCISE_FOLLOW_H
#define GPUMC_EXERCISE_FOLLOW_H

#include "kernels/exercise/black.h"
#include "kernels/walk.h"

#ifdef USER_ASSETS
#include "kernels/exercise/script_notes.h"
#define SCRIPTED 1
#else
#include "kernels/exercise/option_notes.h"
#define SCRIPTED 0
#endif

typedef struct {
    int stretch, step; /* the next to take */
    int taken;         /* since the sampler started, so that scenarios draw alike whatever their stretches */
    double *record;    /* see `shape` */
} cursor;

/* Of the European on the date of exercise, whose mean is today's European. */
typedef struct {
    lane_reals weight, log_forward, deviation;
} control;

GPU_FUNCTION void start_empty_tile(tile *t, const job *j, shape *form) {
    start_tile(t, j, form);
    t->conditioned = t->own_noise_integrated = false;
    t->lead_step = 0;
    form->payoff = SCRIPTED ? (int)user_payoff : (int)exercise_payoff;
}

GPU_FUNCTION void start_outlook(const tile *t, shape form, outlook *o) {
    o->terms = JOB_TABLE(exercise_terms, t->job, t->job->exercise);
    o->rule_tables = JOB_TABLE(char, t->job, t->job->shared);
    o->layout = o->terms->layout;
    /* What the compiler can know. */
    o->layout.by_variance = model_kinds(form.model) == 2;
    o->layout.by_rivals = t->assets > 1;
    o->layout.scripted = SCRIPTED;
    o->date = 0;
    EACH_LANE (l) {
        o->leader[l] = o->notes[NOTE_OWN_GAIN][l] = o->notes[NOTE_VARIANCE_GAIN][l] = 0;
        o->notes[NOTE_NEAR_GAIN][l] = o->notes[NOTE_NEARER_GAIN][l] = 0;
    }
}

GPU_FUNCTION void walk_to_next_date(tile *t, shape form, cursor *at, sampler *s, const source *from) {
    lane_reals weight;
    for (bool observed = false; !observed;) {
        const stretch run = JOB_TABLE(stretch, t->job, t->job->stretches)[at->stretch];
        take_step(t, form, &run, at->step++, at->taken++ & 3, s, from, weight);
        if (at->record)
            at->record = record_prices(t, form, at->record);
        observed = run.observed;
        if (at->step == run.steps) {
            at->stretch++;
            at->step = 0;
        }
    }
    if (SCRIPTED)
        refresh(t, form, true);
}

GPU_FUNCTION void pay_for_hedges(const tile *t, outlook *o, const lane_reals alive, lane_reals value) {
    note_gains(t, o);
    UNROLL_IN_LANE
    for (int kind = OWN_HEDGE; kind < TERM_KINDS; kind++) {
        if (has_hedge(o->layout, kind)) {
            EACH_LANE (l)
                value[l] -= alive[l] * o->sums[kind][l] * o->notes[gain_note(kind)][l];
        }
    }
}

GPU_FUNCTION void exercise_where_due(const tile *t, const outlook *o, lane_reals alive, control *european,
                                     lane_reals value) {
    const market_date market = *market_of(t, o);
    lane_reals stopped;
    EACH_LANE (l) {
        const real stops = alive[l] * market.may_exercise *
                           exercises(o->notes[NOTE_OPEN][l], o->notes[NOTE_SURPLUS][l], o->sums[WAITING][l]);
        alive[l] -= stops;
        value[l] += stops > 0 ? o->offer[l] : 0;
        european->weight[l] += stops;
        european->log_forward[l] += stops * (t->log_price[0][l] + market.log_growth);
        european->deviation[l] += stops * market.deviation;
        stopped[l] = stops;
    }
    if (t->has_events && market.escrow > 0) {
        EACH_LANE (l) {
            const real net_fraction = 1 - market.escrow * real_reciprocal(real_max(t->price[0][l], TINY));
            european->log_forward[l] += stopped[l] * real_log(real_max(net_fraction, TINY));
        }
    }
#if !SCRIPTED
    add_continuity_correction(t, o, stopped, value);
#endif
}

GPU_FUNCTION void subtract_european(const tile *t, const control *european, lane_reals value) {
    const real side = t->terms->side, strike = t->terms->strike, log_strike = t->terms->log_strike;
    EACH_LANE (l)
        value[l] -=
            european->weight[l] *
            black_formula(side, strike, log_strike, european->log_forward[l], european->deviation[l]).value;
}

/* The value of following the rule from the outlook's date; in a study, of waiting on that date first. With
 * the control, it is less that date's European. */
GPU_FUNCTION void follow_rule(tile *t, outlook *o, shape form, cursor at, const source *from,
                              lane_reals value) {
    sampler s;
    sampler_start(&s, from, t);
    at.taken = 0;
    lane_reals alive;
    control european;
    EACH_LANE (l) {
        alive[l] = 1;
        value[l] = european.weight[l] = european.log_forward[l] = european.deviation[l] = 0;
    }
    for (const int first_choice = o->date + (WALK == WALK_TO_STUDY);; o->date++) {
        take_notes(t, o);
        if (o->date == o->layout.last_date)
            break;
        appraise(o);
        if (o->date >= first_choice)
            exercise_where_due(t, o, alive, &european, value);
        if (!any_above(alive, 0) && !at.record)
            break;
        value_hedges(t, o, true, o->means);
        walk_to_next_date(t, form, &at, &s, from);
        pay_for_hedges(t, o, alive, value);
    }
#if !SCRIPTED
    add_continuity_correction(t, o, alive, value);
#endif
    if (o->terms->controlled) {
        subtract_european(t, &european, value);
    } else {
        EACH_LANE (l)
            value[l] += alive[l] > 0 ? o->offer[l] : 0;
    }
}

#if WALK == WALK_BY_RULE
GPU_FUNCTION void walk(const job *j, shape form, const source *from, lane_reals value) {
    tile t;
    outlook o;
    const cursor today = {0, 0, 0, form.record};
    start_empty_tile(&t, j, &form);
    start_walk(&t, form);
    start_outlook(&t, form, &o);
    follow_rule(&t, &o, form, today, from, value);
}
#endif

#endif
