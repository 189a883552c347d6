/* The built-in Asian option, as a user would write it. */
PARAMETERS(type, strike)
STATE(sum)

real on_date(parameters p, state *s, fixing now) {
    s->sum += now.price[0];
    return now.last ? max(p.type * (s->sum / now.count - p.strike), 0) : 0;
}
