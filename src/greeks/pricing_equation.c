#include "greeks/pricing_equation.h"

#include "greeks/fixed_error.h"
#include "kernels/catalogue.h"
#include "plan/moments.h"

enum { DELTA = 0, GAMMA = 1, THETA = 4 }; /* among the derivatives of one asset */

/* Then a move of the spot is more than a move of the price. */
static bool spot_is_a_term(const contract *trade) {
    const bool is_extreme = trade->extreme == 0 || trade->side * (trade->assets->spot - trade->extreme) <= 0;
    return trade->fixes_today || trade->assets->escrow.vols.count ||
           (trade->payoff == PAYOFF_LOOKBACK && is_extreme);
}

bool mc_greek_by_equation(const pricing *p, const survey *s, const derivative *d, estimate *value,
                          double *fixed_error) {
    const contract *trade = &p->trade;
    if (trade->asset_count > 1 || s->how.model != lognormal_model || s->how.has_jumps || p->how.certain ||
        spot_is_a_term(trade))
        return false;
    const derivative *delta = &s->derivatives[DELTA], *gamma = &s->derivatives[GAMMA],
                     *theta = &s->derivatives[THETA];
    /* Dates of exercise keep time's moves small, and theta noisy. */
    if (d != (trade->exercise ? theta : gamma))
        return false;
    /* The equation is summed over the time that theta's moves span. */
    const double span = fmin(theta->along->moves.moves[0], s->how.gaps->end);
    const double escrow = mc_get_escrow_value(trade, trade->assets, 0);
    const double spot = trade->assets->spot + (trade->assets->escrow.is_deducted ? escrow : 0);
    const double diffusion =
        (spot - escrow) * (spot - escrow) * mc_diffusion_variance(trade, trade->assets, span) / 2;
    const double drift = spot * mc_log_growth(trade, trade->assets, 0, span);
    if (!(diffusion > 0))
        return false;
    const double own = d == gamma ? diffusion : span, other = d == gamma ? span : diffusion;
    *value = (estimate){0};
    mc_estimate_add(value, -mc_log_discount_between(trade, 0, span) / own, &s->price.value);
    mc_estimate_add(value, -drift / own, &delta->along->slope);
    mc_estimate_add(value, -other / own, d == gamma ? &theta->along->slope : &gamma->along->curvature);
    *fixed_error = (fabs(drift) * mc_fixed_error(p, s, delta) +
                    other * (d == gamma ? mc_fixed_error(p, s, theta)
                                        : hypot(mc_fixed_error(p, s, gamma), p->near_boundary.gamma))) /
                   own;
    return true;
}
