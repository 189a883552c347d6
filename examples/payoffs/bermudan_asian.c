/* A call on the average of the fixings so far, which the holder may exercise from fixing `first` on. */
PARAMETERS(strike, first = 1)
STATE(average)

real on_date(parameters p, state *s, fixing now) {
    s->average += (now.price[0] - s->average) / (now.index + 1);
    return 0;
}

real on_exercise(parameters p, state *s, fixing now) {
    return now.index + 1 >= p.first && s->average > p.strike ? s->average - p.strike : NO_EXERCISE;
}
