/* What the rule sees of a tile on a date, and the hedges that are held until the next. */
#ifndef GPUMC_EXERCISE_OUTLOOK_H
#define GPUMC_EXERCISE_OUTLOOK_H

#include "kernels/exercise/basis.h"
#include "kernels/tile.h"

typedef struct {
    const exercise_terms *terms;
    const char *rule_tables;
    rule_layout layout;
    int date;
    lane_reals offer; /* all that a path is paid, if it ends on this date */
    lane_reals notes[RIVAL_NOTES];
    lane_reals sums[TERM_KINDS];  /* the value of waiting, and the holdings */
    lane_reals means[TERM_KINDS]; /* of the hedges on the next date */
    lane_reals leader, closeness[ASSET_CAPACITY];
} outlook;

GPU_FUNCTION const rule_date *rule_of(const outlook *o) {
    return (const rule_date *)o->rule_tables + o->date;
}

GPU_FUNCTION const market_date *market_of(const tile *t, const outlook *o) {
    return JOB_TABLE(market_date, t->job, o->terms->market_dates) + o->date;
}

GPU_FUNCTION void appraise_group(outlook *o, int group) {
    const rule_date *rule = rule_of(o);
    const rule_layout layout = o->layout;
    if (has_group(layout, group)) {
        EACH_LANE (l)
            add_group(rule, layout, group, &o->notes[0][0] + l, LANES, &o->sums[0][0] + l);
    }
}

GPU_FUNCTION void appraise(outlook *o) {
    appraise_group(o, OWN_GROUP);
    appraise_group(o, VARIANCE_GROUP);
    appraise_group(o, RIVAL_GROUP);
    appraise_group(o, SCRIPT_GROUP);
}

/* The hedges' worth as they stand, or else their means on the next date. */
GPU_FUNCTION void value_hedges(const tile *t, const outlook *o, bool on_next_date, lane_reals *worth) {
    const market_asset *next =
        JOB_TABLE(market_asset, t->job, o->terms->market_assets) + (ptrdiff_t)(o->date * t->assets);
    EACH_LANE (l)
        worth[OWN_HEDGE][l] = worth[VARIANCE_HEDGE][l] = worth[NEAR_HEDGE][l] = worth[NEARER_HEDGE][l] = 0;
    EACH_ASSET (i, t->assets) {
        const market_asset still = {0, 0, 0, 1}, c = on_next_date ? next[i] : still;
        lane_reals price;
        EACH_LANE (l) {
            const real leads = o->leader[l] == (real)i ? 1 : 0;
            price[l] = t->price[i][l] + (c.growth * t->price[i][l] - c.dividends);
            worth[OWN_HEDGE][l] += leads * price[l];
            worth[VARIANCE_HEDGE][l] += leads * (c.variance_base + c.variance_slope * t->variance[i][l]);
        }
        if (o->layout.by_rivals) {
            EACH_LANE (l) {
                worth[NEAR_HEDGE][l] += o->closeness[i][l] * price[l];
                worth[NEARER_HEDGE][l] += o->closeness[i][l] * o->closeness[i][l] * price[l];
            }
        }
    }
}

/* The tile has reached the next date, and the outlook has not. */
GPU_FUNCTION void note_gains(const tile *t, outlook *o) {
    lane_reals worth[TERM_KINDS];
    value_hedges(t, o, false, worth);
    UNROLL_IN_LANE
    for (int kind = OWN_HEDGE; kind < TERM_KINDS; kind++) {
        const real known =
            kind == VARIANCE_HEDGE ? market_of(t, o)->variance_hedged : market_of(t, o)->hedged;
        EACH_LANE (l)
            o->notes[gain_note(kind)][l] = known * (worth[kind][l] - o->means[kind][l]);
    }
}

#endif
