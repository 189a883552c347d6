/* Makes the walk's start, observe and finish of a script. It is included once for each, with SCRIPT(name)
 * defined to put the script's own prefix on a name. The script has:
 *
 *   parameters, state    structs of reals
 *   begin                the state before the first fixing
 *   on_date              sees a fixing, and returns the cash paid on it
 *   at_maturity          returns the cash paid then
 *
 * The tile's first slot holds the cash so far, and the next ones the state. */

#define SCRIPT_STATE_SLOTS ((int)(sizeof(SCRIPT(state)) / sizeof(real)))

GPU_FUNCTION SCRIPT(parameters) SCRIPT(parameters_of)(const tile *t) {
    return *JOB_TABLE(SCRIPT(parameters), t->job, script_of(t)->parameters);
}

GPU_FUNCTION SCRIPT(state) SCRIPT(load)(const tile *t, int l) {
    SCRIPT(state) s;
    UNROLL_IN_LANE
    for (int slot = 0; slot < SCRIPT_STATE_SLOTS; slot++)
        ((real *)&s)[slot] = t->memory[1 + slot][l];
    return s;
}

GPU_FUNCTION void SCRIPT(store)(tile *t, int l, const SCRIPT(state) * s) {
    UNROLL_IN_LANE
    for (int slot = 0; slot < SCRIPT_STATE_SLOTS; slot++)
        t->memory[1 + slot][l] = ((const real *)s)[slot];
}

/* The past is the same on every path. */
GPU_FUNCTION void SCRIPT(start)(tile *t) {
    const SCRIPT(parameters) p = SCRIPT(parameters_of)(t);
    SCRIPT(state) s = SCRIPT(begin)(p);
    real cash = 0;
    GPU_NO_UNROLL
    for (; t->date < script_of(t)->past_count; t->date++)
        cash += script_date_at(t, t->date)->weight * SCRIPT(on_date)(p, &s, past_fixing(t, t->date));
    EACH_LANE (l) {
        t->memory[0][l] = cash;
        SCRIPT(store)(t, l, &s);
    }
}

/* A lane's work is a function, since a struct declared inside a SIMD loop would be kept in memory. */
GPU_FUNCTION real SCRIPT(observe_lane)(tile *t, int l, const SCRIPT(parameters) * p, const fixing *date,
                                       real lowest, real highest) {
    SCRIPT(state) s = SCRIPT(load)(t, l);
    const real cash = SCRIPT(on_date)(*p, &s, fixing_on_path(date, t, l, lowest, highest));
    SCRIPT(store)(t, l, &s);
    return cash;
}

GPU_FUNCTION void SCRIPT(observe_lanes)(tile *t, fixing date, bool last, bool blurred,
                                        const lane_reals lowest, const lane_reals highest) {
    const SCRIPT(parameters) p = SCRIPT(parameters_of)(t);
    const real weight = script_date_at(t, t->date)->weight;
    date.last = last;
    date.blurred = blurred;
    EACH_LANE (l) {
        const real cash = SCRIPT(observe_lane)(t, l, &p, &date, lowest[l], highest[l]);
        /* So that a date which never pays costs nothing: a compiler must keep a product with 0. */
        t->memory[0][l] = cash == 0 ? t->memory[0][l] : t->memory[0][l] + weight * cash;
    }
}

GPU_FUNCTION void SCRIPT(observe)(tile *t) {
    const fixing date = fixing_at(t, t->date);
    lane_reals lowest, highest;
    log_extremes(t, lowest, highest);
    /* A CPU gets a loop for each case, as a branch that all lanes share can keep gcc from vectorising. */
    if (t->ordinary_date || !(date.last || date.blurred))
        SCRIPT(observe_lanes)(t, date, false, false, lowest, highest);
    else if (GPU_DEVICE_CODE)
        SCRIPT(observe_lanes)(t, date, date.last, date.blurred, lowest, highest);
    else if (date.last && date.blurred)
        SCRIPT(observe_lanes)(t, date, true, true, lowest, highest);
    else if (date.last)
        SCRIPT(observe_lanes)(t, date, true, false, lowest, highest);
    else
        SCRIPT(observe_lanes)(t, date, false, true, lowest, highest);
}

GPU_FUNCTION real SCRIPT(finish_lane)(const tile *t, int l, const SCRIPT(parameters) * p) {
    SCRIPT(state) s = SCRIPT(load)(t, l);
    return SCRIPT(at_maturity)(*p, &s);
}

GPU_FUNCTION void SCRIPT(finish)(tile *t, lane_reals value) {
    const SCRIPT(parameters) p = SCRIPT(parameters_of)(t);
    const real weight = script_date_at(t, script_of(t)->count)->weight;
    EACH_LANE (l)
        value[l] = t->memory[0][l] + weight * SCRIPT(finish_lane)(t, l, &p);
    if (DRAW != DRAW_BY_BRIDGE)
        return;
    const real baseline = t->terms->baseline, mirror = t->terms->is_absolute != 0 ? -1 : 1;
    EACH_LANE (l)
        value[l] = value[l] * (value[l] < 0 ? mirror : 1) - baseline;
}

#undef SCRIPT_STATE_SLOTS
#undef SCRIPT
