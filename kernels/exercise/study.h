/* The two walks that never exercise: one notes paths for the fit, and the other bounds the rule's loss.
 * Both need single precision and numbers in order, and whole points. */
#ifndef GPUMC_EXERCISE_STUDY_H
#define GPUMC_EXERCISE_STUDY_H

#include "gpu.h"
#include "kernels/exercise/follow.h"

/* A nested path is numbered by its point, date, batch and lane. */
enum { DATE_BITS = 17, BATCH_BITS = 8 };

/* Nested paths are added until their noise is this many times under what could change the bound. */
#define CLEAR_MARGIN R(4)

/* A point's 32 paths are a CPU's tile, and 32 neighbouring threads of a GPU. */
GPU_FUNCTION real point_mean(const lane_reals values) {
    real sum = values[0];
#if GPU_DEVICE_CODE
    for (int distance = REPLICATES / 2; distance > 0; distance /= 2)
        sum += gpu_group_read(sum, (int)(gpu_thread_index() % REPLICATES) ^ distance);
#else
    for (int l = 1; l < LANES; l++)
        sum += values[l];
#endif
    return sum * R(1.0 / REPLICATES);
}

GPU_FUNCTION void copy_first_path(lane_reals values) {
#if GPU_DEVICE_CODE
    const real first = gpu_group_read(values[0], 0);
#else
    const real first = values[0];
#endif
    EACH_LANE (l)
        values[l] = first;
}

/* The rule must hold around today's prices too, for the Greeks. */
GPU_FUNCTION void disperse(tile *t, real deviation, sampler *s, const source *from) {
    EACH_ASSET (i, t->assets) {
        lane_reals z;
        sampler_normal(s, from, 0, z);
        EACH_LANE (l)
            t->log_price[i][l] += deviation * z[l];
        prices_from_logs(t, i);
    }
}

GPU_FUNCTION void store_notes(const outlook *o, const source *from) {
    const int path = (int)(from->first_path - FIRST_FIT_PATH);
    real *notes = o->terms->notes + notes_place(o->layout, o->date, path / FIT_CHUNK) + path % FIT_CHUNK;
    GPU_UNROLL
    for (int note = 0; note < RIVAL_NOTES; note++) {
        if (note < note_count(o->layout)) {
            EACH_LANE (l)
                notes[note * FIT_CHUNK + l] = o->notes[note][l];
        }
    }
}

/* Andersen and Broadie's bound on one path, which all of a point's lanes share. */
typedef struct {
    real loss;    /* the most that foresight could have added so far */
    real forgone; /* on the dates that the rule exercised: waiting less exercise */
    real noise;   /* of one batch of nested paths, as the dates before showed it */
} dual;

/* An assignment would copy the room for assets that the job does not have. */
GPU_FUNCTION void copy_tile(const tile *t, shape form, tile *copy) {
    start_empty_tile(copy, t->job, &form);
    copy->date = t->date;
    EACH_ASSET (i, t->assets) {
        EACH_LANE (l) {
            copy->log_price[i][l] = t->log_price[i][l];
            copy->price[i][l] = t->price[i][l];
            copy->variance[i][l] = t->variance[i][l];
        }
    }
#if SCRIPTED
    UNROLL_IN_LANE
    for (int slot = 0; slot < PAYOFF_SLOTS; slot++)
        EACH_LANE (l)
            copy->memory[slot][l] = t->memory[slot][l];
#endif
}

GPU_FUNCTION real nested_mean(const tile *t, const outlook *o, shape form, cursor at, const source *from,
                              int batches, real *noise) {
    const uint64_t place = from->first_path / REPLICATES << DATE_BITS | (uint64_t)o->date;
    source nested = *from;
    nested.first_path =
        FIRST_NESTED_PATH + (place << BATCH_BITS) * REPLICATES + from->first_path % REPLICATES;
    lane_reals sums, squares, value;
    EACH_LANE (l)
        sums[l] = squares[l] = 0;
    GPU_NO_UNROLL
    for (int batch = 0; batch < batches; batch++, nested.first_path += REPLICATES) {
        tile branch;
        outlook ahead;
        copy_tile(t, form, &branch);
        start_outlook(&branch, form, &ahead);
        ahead.date = o->date;
        follow_rule(&branch, &ahead, form, at, &nested, value);
        EACH_LANE (l) {
            sums[l] += value[l];
            squares[l] += value[l] * value[l];
        }
    }
    const real mean = point_mean(sums) / (real)batches;
    *noise = real_sqrt(real_max(point_mean(squares) / (real)batches - mean * mean, 0) * R(1.0 / REPLICATES));
    return mean;
}

/* The count of nested paths is fixed before they are drawn, so their mean is unbiased and the bound holds. */
GPU_FUNCTION void bound_on_date(const tile *t, outlook *o, shape form, cursor at, const source *from,
                                dual *path) {
    if (market_of(t, o)->may_exercise * o->notes[NOTE_OPEN][0] == 0)
        return;
    appraise(o);
    const real surplus = o->notes[NOTE_SURPLUS][0], waiting = o->sums[WAITING][0];
    const real margin = real_abs(surplus - waiting) + real_max(path->loss - path->forgone, 0) + TINY;
    const real shrink = real_min(CLEAR_MARGIN * path->noise / margin, 1000);
    const int batches = (int)real_min(1 + shrink * shrink, (real)o->terms->most_batches);
    real noise;
    const real regret =
        (o->terms->controlled ? surplus : o->offer[0]) - nested_mean(t, o, form, at, from, batches, &noise);
    path->noise = path->noise == FAR ? noise : real_max(noise, R(0.8) * path->noise);
    const bool stops = exercises(1, surplus, waiting) > 0;
    path->loss = real_max(path->loss, path->forgone + (stops ? 0 : regret));
    path->forgone -= stops ? regret : 0;
}

GPU_FUNCTION void share_first_path(tile *t) {
    EACH_ASSET (i, t->assets) {
        copy_first_path(t->log_price[i]);
        copy_first_path(t->price[i]);
        copy_first_path(t->variance[i]);
    }
#if SCRIPTED
    UNROLL_IN_LANE
    for (int slot = 0; slot < PAYOFF_SLOTS; slot++)
        copy_first_path(t->memory[slot]);
#endif
}

GPU_FUNCTION void walk(const job *j, shape form, const source *from, lane_reals value) {
    tile t;
    outlook o;
    sampler s;
    cursor at = {0, 0, 0, NULL};
    dual path = {0, 0, FAR};
    start_empty_tile(&t, j, &form);
    start_walk(&t, form);
    sampler_start(&s, from, &t);
    start_outlook(&t, form, &o);
    const bool noting = o.terms->notes != NULL;
    if (noting)
        disperse(&t, o.terms->dispersion, &s, from);
    for (;; o.date++) {
        take_notes(&t, &o);
        if (o.date == o.layout.last_date)
            break;
        if (noting)
            value_hedges(&t, &o, true, o.means);
        else
            bound_on_date(&t, &o, form, at, from, &path);
        walk_to_next_date(&t, form, &at, &s, from);
        if (noting) {
            note_gains(&t, &o);
            store_notes(&o, from);
        } else {
            share_first_path(&t);
        }
    }
    if (noting)
        store_notes(&o, from);
    EACH_LANE (l)
        value[l] = real_max(path.loss, path.forgone);
}

#endif
