/* The notes of a call or put on the highest price. */
#ifndef GPUMC_EXERCISE_OPTION_NOTES_H
#define GPUMC_EXERCISE_OPTION_NOTES_H

#include "kernels/exercise/black.h"
#include "kernels/exercise/outlook.h"

typedef struct {
    lane_reals price, log_price, variance;
    lane_reals log_growth, dividends, wait_slope;
} leading_asset;

GPU_FUNCTION const rule_asset *rule_assets_of(const tile *t, const outlook *o) {
    return JOB_TABLE(rule_asset, o->rule_tables, o->terms->rule_assets) + (ptrdiff_t)(o->date * t->assets);
}

GPU_FUNCTION void look_ahead(const rule_asset *ahead, leading_asset *leader, int l) {
    leader->variance[l] = ahead->variance_base + ahead->variance_slope * real_max(leader->variance[l], 0);
    leader->log_growth[l] = ahead->log_growth;
    leader->dividends[l] = ahead->dividends;
    leader->wait_slope[l] = ahead->wait_slope;
}

GPU_FUNCTION void find_leader(const tile *t, outlook *o, leading_asset *leader) {
    EACH_LANE (l) {
        o->leader[l] = 0;
        leader->price[l] = t->price[0][l];
        leader->log_price[l] = t->log_price[0][l];
        leader->variance[l] = t->variance[0][l];
    }
    const rule_asset *ahead = rule_assets_of(t, o);
    if (t->assets == 1) {
        EACH_LANE (l)
            look_ahead(ahead, leader, l);
        return;
    }
    EACH_ASSET (i, t->assets) {
        EACH_LANE (l) {
            const bool leads = t->price[i][l] > leader->price[l];
            o->leader[l] = leads ? (real)i : o->leader[l];
            leader->variance[l] = leads ? t->variance[i][l] : leader->variance[l];
            leader->price[l] = real_max(t->price[i][l], leader->price[l]);
            leader->log_price[l] = real_max(t->log_price[i][l], leader->log_price[l]);
        }
    }
    EACH_LANE (l)
        look_ahead(ahead + (int)o->leader[l], leader, l);
}

GPU_FUNCTION void note_rivals(const tile *t, outlook *o, const leading_asset *leader) {
    const real reach = rule_of(o)->reach;
    const rule_asset *ahead = rule_assets_of(t, o);
    EACH_LANE (l) {
        o->notes[NOTE_NEAR][l] = o->notes[NOTE_NEARER][l] = o->notes[NOTE_NEAREST][l] = 0;
        o->notes[NOTE_RIVAL_VARIANCE][l] = 0;
        o->notes[NOTE_GROWTH][l] = leader->log_growth[l];
    }
    EACH_ASSET (i, t->assets) {
        const rule_asset c = ahead[i];
        EACH_LANE (l) {
            const real root = real_max(1 - reach * (leader->log_price[l] - t->log_price[i][l]), 0);
            const real close = o->leader[l] == (real)i ? 0 : root * root * root, square = close * close;
            o->closeness[i][l] = close;
            o->notes[NOTE_NEAR][l] += close;
            o->notes[NOTE_NEARER][l] += square;
            o->notes[NOTE_NEAREST][l] += square * square;
            o->notes[NOTE_RIVAL_VARIANCE][l] +=
                close * (c.variance_base + c.variance_slope * t->variance[i][l]);
        }
    }
}

/* Credits the paths that are paid on this date with the carry that they lost by waiting for it: interest on
 * the strike against the leader's yield. See src/exercise/continuity.h. */
GPU_FUNCTION void add_continuity_correction(const tile *t, const outlook *o, const lane_reals ending,
                                            lane_reals value) {
    if (WALK != WALK_BY_RULE || o->terms->correction_scale == 0)
        return;
    const market_date *market = market_of(t, o);
    const real side = t->terms->side, scale = (real)o->terms->correction_scale * market->discount;
    const real interest = market->correction_interest;
    EACH_ASSET (i, t->assets) {
        const real yield = rule_assets_of(t, o)[i].correction_yield;
        EACH_LANE (l) {
            const real carry = real_max(side * (yield * t->price[i][l] - interest), 0);
            const real weight = o->leader[l] == (real)i ? scale * ending[l] : 0;
            value[l] += o->offer[l] > 0 ? weight * carry : 0;
        }
    }
}

/* Fills all but the gains. */
GPU_FUNCTION void take_notes(const tile *t, outlook *o) {
    leading_asset leader;
    lane_reals log_forward;
    find_leader(t, o, &leader);
    EACH_LANE (l)
        log_forward[l] = leader.log_price[l] + leader.log_growth[l];
    if (t->has_events && any_above(leader.dividends, 0)) {
        EACH_LANE (l)
            log_forward[l] = real_log(real_max(real_exp(log_forward[l]) - leader.dividends[l], TINY));
    }
    const real side = t->terms->side, strike = t->terms->strike, log_strike = t->terms->log_strike;
    const real discount = rule_of(o)->discount, wait_base = rule_of(o)->wait_base;
    const real european_share = (real)o->layout.european_is_exact,
               market_discount = market_of(t, o)->discount;
    EACH_LANE (l) {
        const real deviation = real_sqrt(leader.variance[l]);
        const black european = black_formula(side, strike, log_strike, log_forward[l], deviation);
        const real sure = real_max(wait_base + leader.wait_slope[l] * leader.price[l], 0);
        const real payoff = real_max(side * (leader.price[l] - strike), 0);
        o->offer[l] = market_discount * payoff;
        o->notes[NOTE_SURPLUS][l] = discount * payoff - european.value;
        o->notes[NOTE_EUROPEAN][l] = european.value;
        o->notes[NOTE_MONEY][l] = side * real_max(leader.log_price[l], -10);
        o->notes[NOTE_OPEN][l] = discount * payoff > real_max(sure, european_share * european.value) ? 1 : 0;
        o->notes[NOTE_DELTA][l] = european.delta;
        o->notes[NOTE_BEND][l] = european.bend;
        o->notes[NOTE_DEVIATION][l] = deviation;
    }
    if (o->layout.by_rivals)
        note_rivals(t, o, &leader);
}

#endif
