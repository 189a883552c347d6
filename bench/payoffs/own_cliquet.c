/* The built-in cliquet, as a user would write it. */
PARAMETERS(local_floor, local_cap, global_floor, cash = 100)
STATE(previous = 1, sum)

real on_date(parameters p, state *s, fixing now) {
    s->sum += min(max(now.worst / s->previous - 1, p.local_floor), p.local_cap);
    s->previous = now.worst;
    return 0;
}

real at_maturity(parameters p, state *s) {
    return p.cash * max(s->sum, p.global_floor);
}
