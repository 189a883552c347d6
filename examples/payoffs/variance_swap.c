/* A variance swap. At maturity it pays `notional` times the realised variance less the square of
 * `vol_strike`. The first return starts from the `initial` price. */
PARAMETERS(notional, vol_strike, fixings_a_year = 252)
STATE(previous = 1, variance)

real on_date(parameters p, state *s, fixing now) {
    real performance = now.price[0] / now.initial[0];
    real change = log(performance / s->previous);
    s->variance += change * change * p.fixings_a_year / now.count;
    s->previous = performance;
    return 0;
}

real at_maturity(parameters p, state *s) {
    return p.notional * (s->variance - p.vol_strike * p.vol_strike);
}
