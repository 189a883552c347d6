/* The implied vol quotes of one underlying. */
#include "market/quoted_surface.h"
#include "market/read_underlying.h"

#include <math.h>

enum { MAX_EXPIRIES = 200, MAX_STRIKES = 1000 };

static gpumc_status read_strike(const json_node *node, double *strike) {
    static const column_rule rule = {"strike", AS_PRICE};
    return mc_node_number(node, &rule, strike);
}

/* The fit sets aside a vol that is out of range, or that is null or text such as "N/A". */
static gpumc_status read_vol(const json_node *node, double *vol) {
    static const column_rule rule = {"vol", AS_FRACTION(-1e300, 1e300)};
    const gpumc_status status = mc_node_number(node, &rule, vol);
    if (status == GPUMC_OK || (node->value && !json_is_string(node->value)))
        return status;
    *vol = NAN;
    return GPUMC_OK;
}

static gpumc_status read_numbers(const json_node *list,
                                 gpumc_status (*read_number)(const json_node *, double *), arena *pool,
                                 size_t *count, const double **read) {
    TRY(mc_node_list(list, MAX_STRIKES, count));
    if (!*count)
        return NODE_FAULT(list, "missing; it must list at least one number");
    double *values = ARENA_NEW(pool, double, *count);
    if (!values)
        return mc_out_of_memory();
    for (size_t i = 0; i < *count; i++) {
        json_node element = mc_node_element(list, i);
        TRY(read_number(&element, &values[i]));
    }
    *read = values;
    return GPUMC_OK;
}

static gpumc_status read_smile(const json_node *node, arena *pool, quoted_expiry *expiry) {
    json_node strikes = mc_node_member(node, "strikes"), vols = mc_node_member(node, "vols");
    size_t vol_count = 0;
    TRY(read_numbers(&strikes, read_strike, pool, &expiry->count, &expiry->strikes));
    TRY(read_numbers(&vols, read_vol, pool, &vol_count, &expiry->vols));
    if (vol_count != expiry->count)
        return NODE_FAULT(node, "lists of unequal length: %zu strikes and %zu vols", expiry->count,
                          vol_count);
    for (size_t i = 1; i < expiry->count; i++) {
        json_node strike = mc_node_element(&strikes, i);
        if (expiry->strikes[i] <= expiry->strikes[i - 1])
            return NODE_FAULT(&strike, "%.15g is not above the strike before it; strikes must rise",
                              expiry->strikes[i]);
    }
    return GPUMC_OK;
}

gpumc_status mc_read_vol_surface(const json_node *node, struct market *market, underlying *read) {
    const asset *data = &read->data;
    static const char *const keys[] = {"date", "strikes", "vols"};
    size_t count;
    TRY(mc_node_list(node, MAX_EXPIRIES, &count));
    if (!count)
        return NODE_FAULT(node, "there must be at least one expiry");
    double times[MAX_EXPIRIES];
    quoted_expiry *expiries = ARENA_NEW(&market->pool, quoted_expiry, count);
    if (!expiries)
        return mc_out_of_memory();
    size_t live_count = 0;
    for (size_t i = 0; i < count; i++) {
        json_node entry = mc_node_element(node, i), date = mc_node_member(&entry, "date");
        TRY(mc_node_object(&entry, NAMES_OF(keys)));
        TRY(mc_read_rising_date(&date, market, times, i));
        if (times[i] <= 0)
            continue;
        quoted_expiry *expiry = &expiries[live_count++];
        expiry->label =
            mc_arena_copy(&market->pool, json_string_value(date.value), json_string_length(date.value) + 1);
        if (!expiry->label)
            return mc_out_of_memory();
        if (times[i] > LONGEST_MATURITY)
            return NODE_FAULT(&date, "the expiry %s must be within 100 years", expiry->label);
        TRY(read_smile(&entry, &market->pool, expiry));
        expiry->time = times[i];
        expiry->forward = mc_market_forward(market, data, times[i], &expiry->dividends_to_come);
    }
    if (!live_count)
        return NODE_FAULT(node, "there must be an expiry after today");
    const char *location = mc_copy_node_location(node, &market->pool);
    quoted_surface *quotes = ARENA_NEW(&market->pool, quoted_surface, 1);
    const phrase name = mc_excerpt(span_of(data->name));
    const char *shown_name = mc_arena_copy(&market->pool, name.text, strlen(name.text) + 1);
    if (!location || !quotes || !shown_name)
        return mc_out_of_memory();
    *quotes = (quoted_surface){.name = shown_name,
                               .location = location,
                               .expiries = expiries,
                               .expiry_count = live_count,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    read->quotes = quotes;
    return GPUMC_OK;
}
