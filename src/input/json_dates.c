#include "input/json_dates.h"

#include "error.h"
#include "input/dates.h"
#include "input/numbers.h"
#include <stdlib.h>

enum { MAX_DEPTH = 16 };

typedef struct {
    date_readings today;
    /* The orders in which the dates are valid, and in which lists rise and expiries are not past. */
    unsigned valid_orders, consistent_orders;
    unsigned selected_orders; /* 0 in the first pass, which only gathers evidence */
    bool out_of_memory;
} date_scan;

/* What the enclosing keys and lists say of a value. */
typedef struct {
    bool is_date, may_be_past;
    date_readings *previous; /* in the enclosing list */
    int depth;
} date_context;

static date_readings read_value(const json_t *value) {
    double number = json_number_value(value);
    if (json_is_string(value)) {
        const span text = mc_trim(span_of(json_string_value(value)));
        const date_readings date = mc_list_date_readings(text, false);
        if (date.orders || mc_parse_number(text, DECIMAL_POINT, &number))
            return date;
    }
    int day;
    if (mc_convert_serial_date(number, &day))
        return mc_fixed_date(day);
    char digits[32]; /* as in 20270115 */
    (void)snprintf(digits, sizeof digits, "%.15g", number);
    return mc_list_date_readings(span_of(digits), false);
}

/* Returns a new value to replace `value`, or nullptr. */
static json_t *visit_date(date_scan *scan, const json_t *value, date_context context) {
    const date_readings date = read_value(value);
    int day;
    if (mc_select_day(date,
                      scan->selected_orders & date.orders || !scan->selected_orders ? scan->selected_orders
                                                                                    : DATE_ANY,
                      &day)) {
        json_t *replacement = json_string(mc_format_date(day).text);
        scan->out_of_memory |= !replacement;
        return replacement;
    }
    mc_narrow_date_orders(&scan->valid_orders, date.orders);
    if (!context.may_be_past)
        mc_narrow_date_orders(&scan->consistent_orders, mc_compare_dates(scan->today, date, 0));
    if (context.previous) {
        mc_narrow_date_orders(&scan->consistent_orders, mc_compare_dates(*context.previous, date, 0));
        *context.previous = date;
    }
    return nullptr;
}

static bool is_date_key(const char *key) {
    const span name = mc_trim(span_of(key));
    return mc_same_name(name, "date") || mc_same_name(name, "dates");
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it
static json_t *visit_value(date_scan *scan, json_t *value, date_context context) {
    if (!json_is_object(value) && !json_is_array(value))
        return context.is_date ? visit_date(scan, value, context) : nullptr;
    if (++context.depth > MAX_DEPTH)
        return nullptr;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        date_context member = context;
        member.is_date = is_date_key(json_object_iter_key(at));
        member.may_be_past |= strcasestr(json_object_iter_key(at), "dividend") != nullptr;
        json_t *replacement = visit_value(scan, json_object_iter_value(at), member);
        if (replacement)
            (void)json_object_iter_set_new(value, at, replacement);
    }
    date_readings previous = {0};
    context.previous = &previous;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *replacement = visit_value(scan, json_array_get(value, i), context);
        if (replacement)
            (void)json_array_set_new(value, i, replacement);
    }
    return nullptr;
}

gpumc_status mc_normalize_json_dates(json_t *root, unsigned given_order, unsigned *valid_orders) {
    date_scan scan = {.valid_orders = DATE_ANY, .consistent_orders = DATE_ANY};
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at))
        if (is_date_key(json_object_iter_key(at)))
            scan.today = read_value(json_object_iter_value(at));
    (void)visit_value(&scan, root, (date_context){0});
    *valid_orders = scan.valid_orders ? scan.valid_orders : DATE_ANY;
    scan.selected_orders = *valid_orders;
    mc_narrow_date_orders(&scan.selected_orders,
                          scan.valid_orders & (given_order ? given_order : scan.consistent_orders));
    (void)visit_value(&scan, root, (date_context){0});
    return scan.out_of_memory ? mc_out_of_memory() : GPUMC_OK;
}
