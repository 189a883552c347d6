#include "market/dated_values.h"

#include "input/dates.h"

static gpumc_status read_date(const json_node *node, const struct market *market, bool may_repeat,
                              double *times, size_t index) {
    int day = 0;
    TRY(mc_node_date(node, &day));
    times[index] = years_between(market->today, day);
    if (index && (may_repeat ? times[index] < times[index - 1] : times[index] <= times[index - 1]))
        return NODE_FAULT(node, "%s %s", json_string_value(node->value),
                          times[index] == times[index - 1]
                              ? "repeats the date before it"
                              : "is earlier than the date before it; dates must rise");
    return GPUMC_OK;
}

gpumc_status mc_read_rising_date(const json_node *node, const struct market *market, double *times,
                                 size_t index) {
    return read_date(node, market, false, times, index);
}

static gpumc_status make_room(const json_node *list, struct market *market, dated_values *read) {
    TRY(mc_node_list(list, MAX_MARKET_DATES, &read->count));
    read->times = ARENA_NEW(&market->pool, double, read->count);
    read->values = ARENA_NEW(&market->pool, double, read->count);
    return read->times && read->values ? GPUMC_OK : mc_out_of_memory();
}

static gpumc_status read_two_lists(const json_node *node, const char *plural, const column_rule *rule,
                                   bool may_repeat, struct market *market, dated_values *read) {
    const char *const keys[] = {"dates", plural};
    TRY(mc_node_object(node, NAMES_OF(keys)));
    json_node dates = mc_node_member(node, "dates"), values = mc_node_member(node, plural);
    size_t value_count;
    TRY(make_room(&dates, market, read));
    TRY(mc_node_list(&values, MAX_MARKET_DATES, &value_count));
    if (value_count != read->count)
        return NODE_FAULT(node, "lists of unequal length: %zu dates and %zu %s", read->count, value_count,
                          plural);
    for (size_t i = 0; i < read->count; i++) {
        json_node date = mc_node_element(&dates, i), value = mc_node_element(&values, i);
        TRY(read_date(&date, market, may_repeat, read->times, i));
        TRY(mc_node_number(&value, rule, &read->values[i]));
    }
    return GPUMC_OK;
}

static gpumc_status read_entries(const json_node *node, const char *plural, const char *singular,
                                 const column_rule *rule, bool may_repeat, struct market *market,
                                 dated_values *read) {
    *read = (dated_values){0};
    if (json_is_object(node->value))
        return read_two_lists(node, plural, rule, may_repeat, market, read);
    TRY(make_room(node, market, read));
    const char *const keys[] = {"date", singular};
    for (size_t i = 0; i < read->count; i++) {
        json_node entry = mc_node_element(node, i);
        TRY(mc_node_object(&entry, NAMES_OF(keys)));
        json_node date = mc_node_member(&entry, "date"), value = mc_node_member(&entry, singular);
        TRY(read_date(&date, market, may_repeat, read->times, i));
        TRY(mc_node_number(&value, rule, &read->values[i]));
    }
    return GPUMC_OK;
}

gpumc_status mc_read_dated_values(const json_node *node, const char *plural, const char *singular,
                                  const column_rule *rule, struct market *market, dated_values *read) {
    return read_entries(node, plural, singular, rule, false, market, read);
}

gpumc_status mc_read_dated_amounts(const json_node *node, const char *plural, const char *singular,
                                   const column_rule *rule, struct market *market, dated_values *read) {
    TRY(read_entries(node, plural, singular, rule, true, market, read));
    size_t count = 0;
    for (size_t i = 0; i < read->count; i++) {
        if (count && read->times[i] == read->times[count - 1]) {
            read->values[count - 1] += read->values[i];
        } else {
            read->times[count] = read->times[i];
            read->values[count++] = read->values[i];
        }
    }
    read->count = count;
    return GPUMC_OK;
}

series mc_values_to_come(dated_values read) {
    size_t past = 0;
    while (past < read.count && read.times[past] <= 0)
        past++;
    return past == read.count ? (series){0}
                              : (series){read.count - past, read.times + past, read.values + past};
}

phrase mc_written_date(const json_node *node, size_t index) {
    bool two_lists = json_is_object(node->value);
    json_node outer = two_lists ? mc_node_member(node, "dates") : mc_node_element(node, index);
    json_node date = two_lists ? mc_node_element(&outer, index) : mc_node_member(&outer, "date");
    return mc_excerpt(span_of(json_string_value(date.value)));
}
