/* An accumulator. On each fixing the holder buys `shares` at the strike, and `gearing` times as many if the
 * price is below it. The first fixing at or above `knock_out` ends the trade. */
PARAMETERS(strike, knock_out, shares = 1, gearing = 2)
STATE(alive = 1)

real on_date(parameters p, state *s, fixing now) {
    real price = now.price[0];
    s->alive *= 1 - above(now, price, p.knock_out);
    real bought = price < p.strike ? p.gearing * p.shares : p.shares;
    return s->alive * bought * (price - p.strike);
}
