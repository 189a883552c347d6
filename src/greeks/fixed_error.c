#include "greeks/fixed_error.h"

#include "exercise/dates.h"
#include "kernels/catalogue.h"
#include "plan/moments.h"
#include "plan/timeline.h"
#include "price/unseen.h"

#include <float.h>

static double clear_size(const estimate *value) {
    return fmax(fabs(value->mean) - 2 * mc_estimate_error(value), 0);
}

/* Deep in the money, a call or put is nearly straight, and moves measure that part exactly. */
static double curved_share(const survey *s, const probe *spot) {
    const int payoff = s->how.payoff;
    if (payoff != basket_payoff && payoff != asian_payoff && payoff != asian_residual_payoff &&
        payoff != geometric_payoff && payoff != exercise_payoff)
        return 1;
    const double most = fabs(spot->curvature.mean) + 2 * mc_estimate_error(&spot->curvature);
    return fmin(12 * spot->moves.width * most / (fabs(spot->slope.mean) + DBL_MIN), 1);
}

/* A finite move leaves out the next term of Taylor's series. That is about as large over one width as the
 * terms before it, but far out of the money each is larger than the last by the distance in deviations. A vol
 * and time change that distance in proportion to itself, time half as fast. */
static double truncation(const pricing *p, const survey *s, const derivative *d) {
    /* These swaps are exact to second order. */
    if (s->rate_follows_spots && s->how.payoff == basket_payoff && s->how.conditioned &&
        d->along->what.kind == INPUT_SPOT)
        return 0;
    const probe *along = d->along, *spot = &s->probes[along->what.asset];
    const double width = along->moves.width, share = fabs(along->moves.moves[1]) / width;
    const double rise = spot->moves.width * fabs(spot->slope.mean) + DBL_MIN;
    const double bend = spot->moves.width * spot->moves.width * clear_size(&spot->curvature);
    const double distance = fmin(fmin(bend / rise, rise / (fabs(s->price.value.mean) + DBL_MIN)), 8);
    const bool shifts_prices = along->what.kind == INPUT_SPOT || along->what.kind == INPUT_RATE;
    const double pace = along->what.kind == INPUT_TIME ? 0.5 : 1;
    /* At a barrier or a step the price is nearly odd, so its curvature shows nothing of the next term. */
    const double least = p->trade.payoff == PAYOFF_BARRIER || s->how.payoff == range_payoff ? 3 : 1;
    const double growth = fmax(pow(1 + pace * distance * distance, shifts_prices ? 1 : 2), least);

    const double slope =
        p->how.certain ? 0 : fabs(along->slope.mean) * (shifts_prices ? curved_share(s, spot) : 1);
    /* A date of exercise limits time's move, but the price bends over all of them. */
    const double span = p->trade.exercise && along->what.kind == INPUT_TIME ? timeline_end(&s->how) : width;
    const double next =
        slope * growth + fmax(width * clear_size(&along->curvature), shifts_prices ? 0 : bend / span);
    if (!d->across)
        return next * share * share / 6;
    const bool lopsided = along->moves.moves[0] != -along->moves.moves[1];
    return next / d->across->moves.width * (lopsided ? share / 3 : share * share / 12 * (1 + distance));
}

/* Two prices share most of their rounding. */
double mc_rounding_error(const survey *s, const derivative *d) {
    const double of_a_change =
        s->rounding * (s->how.single ? 0x1p-4 : 0x1p-27) + 16 * DBL_EPSILON * fabs(s->price.value.mean);
    return of_a_change / fabs(d->along->moves.moves[0] * (d->across ? d->across->moves.moves[0] : 1));
}

/* What the price itself may have missed, through its time steps or in outcomes that few paths meet. */
static double missed(const pricing *p, const survey *s) {
    return (p->step_bias > 0 ? fmax(p->step_bias, p->first_order_step_bias) : 0) +
           (p->how.certain ? 0 : mc_unseen_tails(&p->trade, &p->how, (double)p->main.sums.paths)) +
           (p->main.sums.paying < ENOUGH_PAYING ? s->price.error : 0);
}

/* Sobol replicates can all miss a thin tail. That shows only where they agree far better than was asked. */
static double thin_tail(const survey *s, const derivative *d) {
    return 0.02 * s->style.accuracy *
           fabs(is_cross(d) ? d->result->value.mean
                : d->across ? d->along->curvature.mean
                            : d->along->slope.mean);
}

/* What an error in the price makes in a derivative. */
static double over_widths(const survey *s, const derivative *d, double error) {
    const stencil *along = &d->along->moves, *across = d->across ? &d->across->moves : nullptr;
    const double width =
        d->along->what.kind == INPUT_TIME ? fmax(timeline_end(&s->how), along->width) : along->width;
    return error / (width * (across ? across->width : 1));
}

static double measured_error(const pricing *p, const survey *s, const derivative *d) {
    return truncation(p, s, d) + over_widths(s, d, missed(p, s)) + mc_rounding_error(s, d);
}

double mc_fixed_error(const pricing *p, const survey *s, const derivative *d) {
    if (!s->rate_follows_spots || d->along->what.kind != INPUT_RATE)
        return measured_error(p, s, d) + thin_tail(s, d);
    double error = 0;
    for (int i = 0; i < p->trade.asset_count; i++)
        error += p->trade.assets[i].spot * measured_error(p, s, &s->derivatives[i]);
    return p->trade.maturity * error + thin_tail(s, d);
}

static double boundary_error(const boundary_errors *errors, const derivative *d) {
    switch (d->along->what.kind) {
    case INPUT_SPOT:
        return d->across ? errors->gamma : errors->delta;
    case INPUT_RATE:
        return errors->rho;
    case INPUT_TIME:
        return errors->theta;
    default:
        return errors->vega;
    }
}

/* A rule that is a little off loses value as the square of that, but changes the date of exercise, and so the
 * Greeks, in proportion. Rho feels it most, as it is the interest up to that date. Of delta, only the part
 * that bends does. */
static double rule_error(const pricing *p, const survey *s, const derivative *d) {
    const probe *along = d->along;
    const double offset = sqrt(fmin(p->rule_gap / (fabs(s->price.value.mean) + DBL_MIN), 1));
    double size = fabs(d->result->value.mean);
    if (along->what.kind == INPUT_SPOT && !d->across)
        size = fmin(size, along->moves.width * fabs(along->curvature.mean));
    return (along->what.kind == INPUT_RATE ? 1.5 : 0.3) * offset * size;
}

/* What missing dates lose is in proportion to the interest or the yield, so its slope in the rate can be far
 * steeper than the price's. It is at most the strike over part of one date. */
static double missing_rho(const contract *trade, double loss) {
    const double rate = fabs(mc_log_discount_between(trade, 0, trade->maturity)) / trade->maturity;
    const double carry = fmax(rate, fabs(mc_leader(trade)->dividend)) + DBL_MIN;
    return fmin(loss / carry, trade->strike * trade->maturity / (double)trade->fixing_count / 2) / 2;
}

double mc_exercise_error(const pricing *p, const survey *s, const derivative *d) {
    const double error = boundary_error(&p->near_boundary, d);
    if (!p->trade.exercise)
        return error;
    const double missing_dates = fmax(p->exercise_bias - p->rule_gap, 0);
    const double steep =
        d->along->what.kind == INPUT_RATE && missing_dates > 0 ? missing_rho(&p->trade, missing_dates) : 0;
    return hypot(error + fmax(over_widths(s, d, missing_dates), steep), rule_error(p, s, d));
}
