/* The built-in autocall, as a user would write it. */
PARAMETERS(coupon, coupon_level, knock_in_level, cash = 100)
STATE(alive = 1, missed)

real on_date(parameters p, state *s, fixing now) {
    real due = s->missed + p.coupon;
    real paid = now.worst >= p.coupon_level ? due : 0;
    s->missed = due - paid;
    if (now.last)
        paid += now.worst < p.knock_in_level ? now.worst : 1;
    else if (now.worst >= 1)
        paid += 1;
    paid *= s->alive;
    if (now.worst >= 1)
        s->alive = 0;
    return p.cash * paid;
}
