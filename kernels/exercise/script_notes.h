/* The notes of a user's payoff. Its leader is the worst performer. */
#ifndef GPUMC_EXERCISE_SCRIPT_NOTES_H
#define GPUMC_EXERCISE_SCRIPT_NOTES_H

#include "kernels/exercise/outlook.h"
#include "kernels/payoffs/user.h"

GPU_FUNCTION real offer_on_path(const tile *t, int l, const user_parameters *p, const fixing *date,
                                real lowest, real highest) {
    user_state s = user_load(t, l);
    return on_exercise(*p, &s, fixing_on_path(date, t, l, lowest, highest));
}

/* A past fixing can be exercised only if it is today's, which alone has a weight. */
GPU_FUNCTION void note_offer(tile *t, outlook *o, const lane_reals lowest, const lane_reals highest) {
    const int index = t->date > 0 ? t->date - 1 : 0;
    const user_parameters p = user_parameters_of(t);
    const fixing date = fixing_at(t, index);
    const real weight = t->date > 0 ? script_date_at(t, index)->weight : 0;
    const real least = weight > 0 ? NO_EXERCISE : (real)INFINITY;
    EACH_LANE (l) {
        const real offer = offer_on_path(t, l, &p, &date, lowest[l], highest[l]);
        t->memory[0][l] += offer != offer && weight > 0 ? offer : 0; /* a NaN must reach the result */
        o->notes[NOTE_OPEN][l] = offer > least ? 1 : 0;
        o->notes[NOTE_SURPLUS][l] = offer > least ? weight * offer : 0;
        o->notes[NOTE_CASH][l] = t->memory[0][l];
        o->offer[l] = t->memory[0][l] + o->notes[NOTE_SURPLUS][l];
    }
    if (o->date < o->layout.last_date)
        return;
    lane_reals held;
    user_finish(t, held);
    EACH_LANE (l) {
        o->offer[l] = o->notes[NOTE_OPEN][l] > 0 && o->offer[l] > held[l] ? o->offer[l] : held[l];
        o->notes[NOTE_SURPLUS][l] = o->offer[l] - t->memory[0][l];
    }
}

/* Takes the next of the features, while there is room. */
GPU_FUNCTION void note_feature(outlook *o, int *feature, const lane_reals values) {
    if (*feature < SCRIPT_FEATURES) {
        EACH_LANE (l)
            o->notes[feature_note(*feature)][l] = values[l];
    }
    ++*feature;
}

/* Fills all but the gains. The rivals' two hedges span the best performer and the sum of the others. */
GPU_FUNCTION void take_notes(tile *t, outlook *o) {
    lane_reals lowest, highest, logs, deviation;
    log_extremes(t, lowest, highest);
    note_offer(t, o, lowest, highest);
    EACH_LANE (l) {
        logs[l] = deviation[l] = 0;
        o->notes[NOTE_MONEY][l] = o->notes[NOTE_WIDE_MONEY][l] = real_max(lowest[l], -10);
        o->notes[NOTE_NEAREST][l] = o->notes[NOTE_RIVAL_VARIANCE][l] = 0;
    }
    EACH_ASSET (i, t->assets) {
        EACH_LANE (l) {
            const real log_price = t->log_price[i][l];
            o->leader[l] = log_price == lowest[l] ? (real)i : o->leader[l];
            o->closeness[i][l] = log_price == lowest[l] ? 0 : log_price == highest[l] ? 1 : R(0.5);
            logs[l] += log_price;
            deviation[l] += real_sqrt(real_max(t->variance[i][l], 0));
        }
    }
    int feature = FIXED_FEATURES;
    if (model_kinds(USER_MODEL) == 2)
        note_feature(o, &feature, deviation);
    if (USER_ASSETS > 1)
        note_feature(o, &feature, highest);
    UNROLL_IN_LANE
    for (int slot = 1; slot < PAYOFF_SLOTS; slot++)
        note_feature(o, &feature, t->memory[slot]);
    if (USER_ASSETS > 2)
        note_feature(o, &feature, logs);
    UNROLL_IN_LANE
    for (int left = FIXED_FEATURES; left < SCRIPT_FEATURES; left++)
        note_feature(o, &feature, o->notes[NOTE_NEAREST]);
}

#endif
