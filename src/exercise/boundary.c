#include "exercise/boundary.h"

#include "exercise/continuity.h"
#include "exercise/dates.h"
#include "exercise/passing_time.h"
#include "exercise/tables.h"
#include "plan/moments.h"

#include <float.h>
#include <math.h>

/* A margin is what waiting gains over exercise, before any continuity correction, in units of one date's
 * carry. It is -1 deep among the prices that call for exercise. Past their boundary it grows as the square of
 * the distance, in one date's deviations.
 */
#define SURE_EXERCISE (-0.9)
#define AT_BOUNDARY (-0.63)
#define SURE_WAITING 3

/* Exercise on dates alone moves the boundary by this many of one date's deviations. */
static constexpr double BOUNDARY_SHIFT = 0.58;

/* The share of gamma's jump that is blurred away at a margin of 0. */
static constexpr double BLUR_AT_PAR = 0.4;

/* In deviations, over one date. */
static constexpr double FAST_DRIFT = 0.25;

enum { MOST_DATES_TO_CLEAR = 256 };

/* The interest and dividends that are lost by waiting for the first date. */
static double first_carry(const contract *trade) {
    if (trade->payoff != PAYOFF_AMERICAN || mc_offer_today(trade) <= 0)
        return 0;
    const asset *leader = mc_leader(trade);
    const double time = trade->fixings[0];
    return trade->side * (trade->strike * expm1(mc_log_discount_between(trade, 0, time)) -
                          leader->spot * expm1(-leader->dividend * time));
}

/* Of the margins that the error allows, the nearest to 0. */
static double margin_of(const contract *trade, double waiting, double error) {
    const double carry = first_carry(trade),
                 correction = trade->exercise->has_correction ? CORRECTION_FRACTION * carry : 0;
    const double gain = waiting - correction - mc_offer_today(trade);
    return carry > 0 ? copysign(fmax(fabs(gain) - 2 * error, 0), gain) / carry : INFINITY;
}

double mc_dates_to_clear_boundary(const contract *trade, double waiting, double error) {
    const double margin = margin_of(trade, waiting, error), dates = (double)trade->fixing_count;
    if (margin <= SURE_EXERCISE)
        return 0;
    return fmin(dates * (SURE_WAITING - AT_BOUNDARY) / fmax(margin - AT_BOUNDARY, 1e-9), MOST_DATES_TO_CLEAR);
}

/* Just out of the money, a price that drifts away fast is worth only a brief dip into it, which dates miss.
 * The perpetual option, whose value falls by e over each `layer` of log price, shows how much that is. */
static boundary_errors errors_in_thin_layer(const contract *trade) {
    const asset *leader = mc_leader(trade);
    const double step = trade->fixings[0], variance = mc_diffusion_variance(trade, leader, step);
    const double away = -trade->side * mc_log_growth(trade, leader, 0, step);
    if (!(variance > 0 && away > FAST_DRIFT * sqrt(variance)))
        return (boundary_errors){0};
    const double layer = variance / (2 * away), depth = 1 + fabs(log(leader->spot / trade->strike)) / layer;
    const double delta = fmin(away * away / variance, 1) * exp(-depth);
    const double by_log_layer = delta * leader->spot * layer * fmin(depth, -log(DBL_MIN));
    return (boundary_errors){.delta = delta,
                             .gamma = delta / (leader->spot * layer),
                             .vega = 2 * by_log_layer / sqrt(variance / step),
                             .rho = by_log_layer * step / away};
}

boundary_errors mc_boundary_errors(const contract *trade, const method *how, double waiting, double error) {
    if (trade->payoff == PAYOFF_AMERICAN && mc_offer_today(trade) <= 0)
        return errors_in_thin_layer(trade);
    const double margin = margin_of(trade, waiting, error);
    if (margin <= SURE_EXERCISE || isinf(margin))
        return (boundary_errors){0};
    const bool exercised = waiting <= mc_offer_today(trade);
    const double doubt = exercised ? fmin((margin - SURE_EXERCISE) / (AT_BOUNDARY - SURE_EXERCISE), 1)
                                   : BLUR_AT_PAR * exp(-margin);
    const asset *leader = mc_leader(trade);
    const double step = trade->fixings[0], carry = doubt * first_carry(trade) / step;
    const double variance = mc_diffusion_variance(trade, leader, step) + mc_jump_variance(leader, step);
    if (!(variance > 0))
        return (boundary_errors){0};
    /* The pricing equation gives gamma's jump. From the shifted boundary, exercise is `delay` away on
     * average.
     */
    const double gamma = 2 * carry * step / (variance * leader->spot * leader->spot);
    const double delay = BOUNDARY_SHIFT * sqrt(step * trade->maturity);
    const double passing = exercised ? trade->maturity : mc_squeeze_end(trade, how);
    return (boundary_errors){.delta = gamma * BOUNDARY_SHIFT * sqrt(variance) * leader->spot,
                             .gamma = gamma,
                             .vega = 2 * carry * delay / sqrt(variance / step),
                             .rho = doubt * trade->strike * delay,
                             .theta = carry * (passing > step ? BOUNDARY_SHIFT * sqrt(step / passing) : 1)};
}
