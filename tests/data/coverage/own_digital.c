/* Pays `cash` if the price is at or above `strike` on the last fixing. */
PARAMETERS(strike, cash = 1)

real on_date(parameters p, state *s, fixing now) {
    return now.last ? p.cash * above(now, now.price[0], p.strike) : 0;
}
