#include "market/json_node.h"

#include "input/dates.h"
#include "input/numbers.h"
#include <stdarg.h>

enum { TEXT_SIZE = 1024, DEEPEST = 16 };

static void write_place(const json_node *node, char *text, size_t size) {
    const json_node *chain[DEEPEST];
    size_t depth = 0;
    for (; node->parent && depth < DEEPEST; node = node->parent)
        chain[depth++] = node;
    (void)snprintf(text, size, "%s", node->key);
    for (const char *joint = ", at "; depth--; joint = ".") {
        size_t used = strlen(text);
        if (chain[depth]->key)
            (void)snprintf(text + used, size - used, "%s%s", joint,
                           mc_excerpt(span_of(chain[depth]->key)).text);
        else
            (void)snprintf(text + used, size - used, "[%zu]", chain[depth]->index);
    }
}

const char *mc_copy_node_location(const json_node *node, arena *pool) {
    char location[TEXT_SIZE];
    write_place(node, location, sizeof location);
    return mc_arena_copy(pool, location, strlen(location) + 1);
}

void mc_node_blame(const json_node *node, const char *format, ...) {
    char place[TEXT_SIZE], cause[TEXT_SIZE];
    write_place(node, place, sizeof place);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)mc_fail(GPUMC_INVALID, "%s: %s", place, cause);
}

static json_t *unless_null(json_t *value) {
    return json_is_null(value) ? nullptr : value;
}

json_node mc_node_member(const json_node *object, const char *key) {
    const char *written;
    json_t *value;
    json_object_foreach(object->value, written, value) {
        if (mc_same_name(mc_trim(span_of(written)), key))
            return (json_node){.value = unless_null(value), .parent = object, .key = written};
    }
    return (json_node){.parent = object, .key = key};
}

json_node mc_node_element(const json_node *list, size_t index) {
    return (json_node){
        .value = unless_null(json_array_get(list->value, index)), .parent = list, .index = index};
}

static gpumc_status wrong_kind(const json_node *node, const char *wanted) {
    return NODE_FAULT(node, node->value ? "it must be %s" : "missing; it must be %s", wanted);
}

gpumc_status mc_node_object(const json_node *node, name_table keys) {
    if (!json_is_object(node->value))
        return wrong_kind(node, "an object, {...}");
    uint64_t seen = 0;
    for (void *at = json_object_iter(node->value); at; at = json_object_iter_next(node->value, at)) {
        span key = mc_trim(span_of(json_object_iter_key(at)));
        int index = mc_find_name(key, keys);
        if (index < 0)
            return NODE_FAULT(node, "the key %s", mc_unknown_choice(key, keys).text);
        if (seen >> index & 1)
            return NODE_FAULT(node, "the key '%s' comes twice", mc_excerpt(key).text);
        seen |= UINT64_C(1) << index;
    }
    return GPUMC_OK;
}

gpumc_status mc_node_list(const json_node *node, size_t limit, size_t *count) {
    *count = json_array_size(node->value);
    if (node->value && !json_is_array(node->value))
        return wrong_kind(node, "a list, [...]");
    return *count > limit ? NODE_FAULT(node, "%zu entries are more than the limit of %zu", *count, limit)
                          : GPUMC_OK;
}

gpumc_status mc_node_either(json_node *node, json_node other) {
    if (node->value && other.value)
        return NODE_FAULT(&other, "give this or \"%s\", not both", node->key);
    if (other.value)
        *node = other;
    return GPUMC_OK;
}

gpumc_status mc_node_text(const json_node *node, span *text) {
    if (!json_is_string(node->value))
        return wrong_kind(node, "text in quotes");
    *text = mc_trim(span_of(json_string_value(node->value)));
    return GPUMC_OK;
}

gpumc_status mc_node_number(const json_node *node, const column_rule *rule, double *value) {
    phrase why;
    bool valid;
    if (json_is_string(node->value)) {
        valid = mc_read_by_rule(rule, mc_trim(span_of(json_string_value(node->value))), DECIMAL_POINT, value,
                                &why);
    } else if (json_is_number(node->value)) {
        *value = json_number_value(node->value);
        valid = mc_check_by_rule(rule, *value, &why);
    } else {
        return wrong_kind(node, "a number");
    }
    return valid ? GPUMC_OK : NODE_FAULT(node, "%s", why.text);
}

gpumc_status mc_node_date(const json_node *node, int *day) {
    if (!json_is_string(node->value))
        return wrong_kind(node, "a date in quotes, \"YYYY-MM-DD\"");
    span text = mc_trim(span_of(json_string_value(node->value)));
    const char *fault = mc_parse_date(text, day);
    return fault ? NODE_FAULT(node, "'%s' %s", mc_excerpt(text).text, fault) : GPUMC_OK;
}
