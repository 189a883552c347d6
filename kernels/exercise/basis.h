/* The terms of the regression. Some add up to the value of waiting, less the European. The others are the
 * holdings of hedges, whose gains have mean 0 and soak up most of the noise. */
#ifndef GPUMC_EXERCISE_BASIS_H
#define GPUMC_EXERCISE_BASIS_H

#include "kernels/exercise/rule.h"
#include "kernels/maths/elementary.h"

enum { WAITING, OWN_HEDGE, VARIANCE_HEDGE, NEAR_HEDGE, NEARER_HEDGE, TERM_KINDS };
enum { OWN_GROUP, VARIANCE_GROUP, RIVAL_GROUP, SCRIPT_GROUP };

/* On a GPU, a row of terms starts one bank of shared memory after the last. */
enum { TERM_STRIDE = FIT_CHUNK + GPU_DEVICE_CODE };

/* Where one path's terms come from and go to: into rows, or else into sums with the rule's coefficients. */
typedef struct {
    const rule_date *rule;
    const real *notes;
    int note_stride, next;
    bool into_rows;
    real *rows;
    real sums[TERM_KINDS];
} path_terms;

GPU_FUNCTION bool has_group(rule_layout layout, int group) {
    if (layout.scripted || group == SCRIPT_GROUP)
        return layout.scripted && group == SCRIPT_GROUP;
    return group == OWN_GROUP || (group == VARIANCE_GROUP ? layout.by_variance : layout.by_rivals);
}

GPU_FUNCTION int gain_note(int kind) {
    return kind == OWN_HEDGE        ? (int)NOTE_OWN_GAIN
           : kind == VARIANCE_HEDGE ? (int)NOTE_VARIANCE_GAIN
           : kind == NEAR_HEDGE     ? (int)NOTE_NEAR_GAIN
                                    : (int)NOTE_NEARER_GAIN;
}

GPU_FUNCTION bool has_hedge(rule_layout layout, int kind) {
    return kind == OWN_HEDGE || (kind == VARIANCE_HEDGE ? layout.by_variance : layout.by_rivals);
}

GPU_FUNCTION real raw_note(const path_terms *p, int note) {
    return p->notes[(ptrdiff_t)note * p->note_stride];
}

GPU_FUNCTION real scaled_note(const path_terms *p, int note) {
    return (raw_note(p, note) - p->rule->shift[note]) * p->rule->scale[note];
}

/* Powers of this cannot run away where the fit had no paths. */
GPU_FUNCTION real bounded_note(const path_terms *p, int note) {
    return real_clamp(scaled_note(p, note), -4, 4);
}

GPU_FUNCTION void put_term(path_terms *p, int kind, real term) {
    if (p->into_rows)
        p->rows[(ptrdiff_t)p->next * TERM_STRIDE] =
            kind == WAITING ? term : term * scaled_note(p, gain_note(kind));
    else
        p->sums[kind] += p->rule->coefficients[p->next] * term;
    p->next++;
}

/* `count` quadratic B-splines across a note's usual range, times `factor`. The open paths' money is skewed.
 */
GPU_FUNCTION void put_splines(path_terms *p, int kind, int note, int count, real factor) {
    const real centre = note == NOTE_WIDE_MONEY ? R(0.5) : R(0.42);
    const real intervals = (real)(count - 2);
    const real place = real_clamp(scaled_note(p, note) * R(0.22) + centre, 0, 1) * intervals;
    UNROLL_IN_LANE
    for (int k = 0; k < count; k++) {
        const real distance = real_abs(place + (R(0.5) - (real)k));
        const real wide = real_max(R(1.5) - distance, 0), narrow = real_max(R(0.5) - distance, 0);
        put_term(p, kind, factor * (R(0.5) * wide * wide - R(1.5) * narrow * narrow));
    }
}

GPU_FUNCTION void put_own_terms(path_terms *p) {
    const real open = raw_note(p, NOTE_OPEN), shut = 1 - open, delta = raw_note(p, NOTE_DELTA);
    put_splines(p, WAITING, NOTE_MONEY, 8, open);
    put_term(p, WAITING, open * scaled_note(p, NOTE_SURPLUS));
    put_term(p, WAITING, open * scaled_note(p, NOTE_EUROPEAN));
    put_term(p, WAITING, shut);
    put_term(p, WAITING, shut * scaled_note(p, NOTE_EUROPEAN));
    put_term(p, WAITING, shut * raw_note(p, NOTE_BEND));
    put_splines(p, OWN_HEDGE, NOTE_MONEY, 4, open);
    put_term(p, OWN_HEDGE, delta);
    put_term(p, OWN_HEDGE, delta * delta);
    put_term(p, OWN_HEDGE, raw_note(p, NOTE_BEND));
}

GPU_FUNCTION void put_variance_terms(path_terms *p) {
    const real open = raw_note(p, NOTE_OPEN), bend = raw_note(p, NOTE_BEND);
    const real money = bounded_note(p, NOTE_MONEY), deviation = bounded_note(p, NOTE_DEVIATION);
    put_splines(p, WAITING, NOTE_MONEY, 4, open * deviation);
    put_term(p, WAITING, open * deviation * deviation);
    put_term(p, WAITING, open * deviation * deviation * money);
    put_term(p, WAITING, (1 - open) * deviation * bend);
    put_term(p, OWN_HEDGE, bend * deviation);
    put_term(p, OWN_HEDGE, open * deviation);
    put_term(p, VARIANCE_HEDGE, bend);
    put_term(p, VARIANCE_HEDGE, bend * deviation);
    put_term(p, VARIANCE_HEDGE, bend * raw_note(p, NOTE_DELTA));
}

GPU_FUNCTION void put_rival_terms(path_terms *p) {
    const real open = raw_note(p, NOTE_OPEN), delta = raw_note(p, NOTE_DELTA), bend = raw_note(p, NOTE_BEND);
    const real money = bounded_note(p, NOTE_MONEY), growth = open * bounded_note(p, NOTE_GROWTH);
    const real near = bounded_note(p, NOTE_NEAR), nearer = bounded_note(p, NOTE_NEARER);
    const real nearest = bounded_note(p, NOTE_NEAREST);
    put_term(p, WAITING, open * near);
    put_term(p, WAITING, open * nearer);
    put_term(p, WAITING, open * nearest);
    put_term(p, WAITING, open * near * money);
    put_term(p, WAITING, open * nearer * money);
    put_term(p, WAITING, open * near * bend);
    put_term(p, WAITING, open * near * money * money);
    put_term(p, WAITING, open * near * near);
    put_term(p, WAITING, open * near * nearer);
    put_term(p, WAITING, open * near * near * money);
    put_term(p, WAITING, open * bounded_note(p, NOTE_RIVAL_VARIANCE));
    put_term(p, WAITING, growth);
    put_term(p, WAITING, growth * money);
    put_term(p, WAITING, growth * near);
    put_term(p, WAITING, (1 - open) * near * scaled_note(p, NOTE_EUROPEAN));
    put_term(p, WAITING, (1 - open) * near * bend);
    put_term(p, OWN_HEDGE, delta * near);
    put_term(p, OWN_HEDGE, delta * nearer);
    put_term(p, OWN_HEDGE, delta * near * near);
    put_term(p, OWN_HEDGE, bend * near);
    put_term(p, NEAR_HEDGE, delta);
    put_term(p, NEAR_HEDGE, delta * near);
    put_term(p, NEAR_HEDGE, bend);
    put_term(p, NEAR_HEDGE, open);
    put_term(p, NEARER_HEDGE, delta);
    put_term(p, NEARER_HEDGE, delta * near);
}

GPU_FUNCTION int feature_note(int feature) {
    const int notes[SCRIPT_FEATURES] = {NOTE_MONEY,     NOTE_SURPLUS, NOTE_DELTA, NOTE_BEND,
                                        NOTE_DEVIATION, NOTE_NEAR,    NOTE_NEARER};
    return notes[feature];
}

/* A quadratic in the features, with splines for the fixed ones. */
GPU_FUNCTION void put_script_terms(path_terms *p) {
    const real open = raw_note(p, NOTE_OPEN), wide = bounded_note(p, NOTE_WIDE_MONEY);
    real x[SCRIPT_FEATURES];
    UNROLL_IN_LANE
    for (int i = 0; i < SCRIPT_FEATURES; i++)
        x[i] = bounded_note(p, feature_note(i));
    put_splines(p, WAITING, NOTE_MONEY, 6, open);
    put_splines(p, WAITING, NOTE_SURPLUS, 4, open);
    put_term(p, WAITING, open * scaled_note(p, NOTE_SURPLUS));
    UNROLL_IN_LANE
    for (int i = FIXED_FEATURES; i < SCRIPT_FEATURES; i++) {
        put_term(p, WAITING, open * scaled_note(p, feature_note(i)));
        UNROLL_IN_LANE
        for (int j = 0; j <= i; j++)
            put_term(p, WAITING, open * x[i] * x[j]);
    }
    put_splines(p, WAITING, NOTE_WIDE_MONEY, 4, 1 - open);
    put_splines(p, OWN_HEDGE, NOTE_WIDE_MONEY, 6, 1);
    put_term(p, OWN_HEDGE, open * x[1]);
    put_term(p, OWN_HEDGE, x[2]);
    put_term(p, OWN_HEDGE, x[3]);
    put_term(p, VARIANCE_HEDGE, 1);
    put_term(p, VARIANCE_HEDGE, wide * wide);
    put_term(p, NEAR_HEDGE, 1);
    put_term(p, NEAR_HEDGE, x[2]);
    put_term(p, NEARER_HEDGE, 1);
    put_term(p, NEARER_HEDGE, x[3]);
}

GPU_FUNCTION bool is_first_group(int group) {
    return group == OWN_GROUP || group == SCRIPT_GROUP;
}

GPU_FUNCTION void put_group(path_terms *p, rule_layout layout, int group) {
    p->next =
        is_first_group(group) ? 0 : OWN_TERMS + (group == RIVAL_GROUP) * layout.by_variance * VARIANCE_TERMS;
    if (group == OWN_GROUP)
        put_own_terms(p);
    else if (group == VARIANCE_GROUP)
        put_variance_terms(p);
    else if (group == RIVAL_GROUP)
        put_rival_terms(p);
    else
        put_script_terms(p);
}

/* Adds a group's part of one path's sums. Notes and sums both lie `stride` apart. */
GPU_FUNCTION void add_group(const rule_date *rule, rule_layout layout, int group, const real *notes,
                            int stride, real *sums) {
    path_terms p = {rule, notes, stride, 0, false, NULL, {0}};
    put_group(&p, layout, group);
    UNROLL_IN_LANE
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        const real part = kind == WAITING ? p.sums[kind] : p.sums[kind] * rule->scale[gain_note(kind)];
        sums[(ptrdiff_t)kind * stride] = is_first_group(group) ? part : sums[(ptrdiff_t)kind * stride] + part;
    }
}

/* 1 where the rule exercises, and else 0. */
GPU_FUNCTION real exercises(real open, real surplus, real waiting) {
    return surplus > waiting ? open : 0;
}

#endif
