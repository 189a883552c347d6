/* Pays `coupon` at maturity, times the share of fixings on which the price lay between `lower` and `upper`.
 */
PARAMETERS(lower, upper, coupon)
STATE(share)

real on_date(parameters p, state *s, fixing now) {
    real inside = above(now, now.price[0], p.lower) - above(now, now.price[0], p.upper);
    s->share += inside / now.count;
    return 0;
}

real at_maturity(parameters p, state *s) {
    return p.coupon * s->share;
}
