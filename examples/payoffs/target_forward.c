/* A target-redemption forward. On each fixing the holder buys `notional` at the strike, and `gearing` times
 * as much at a loss. The trade ends when the gains per unit reach `target`; the last is cut to fit. */
PARAMETERS(strike, target, notional = 1, gearing = 2)
STATE(left = p.target)

real on_date(parameters p, state *s, fixing now) {
    if (s->left <= 0)
        return 0;
    real gain = min(max(now.price[0] - p.strike, 0), s->left);
    real loss = max(p.strike - now.price[0], 0);
    s->left -= gain;
    return p.notional * (gain - p.gearing * loss);
}
