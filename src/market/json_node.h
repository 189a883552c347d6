/* A value in the market file that knows its place, such as underlyings.ABC.cash_dividends[1].date. */
#ifndef GPUMC_MARKET_JSON_NODE_H
#define GPUMC_MARKET_JSON_NODE_H

#include "arena.h"
#include "error.h"
#include "input/columns.h"
#include <jansson.h>

typedef struct json_node {
    json_t *value;                  /* nullptr if it is absent or null */
    const struct json_node *parent; /* nullptr at the root */
    const char *key;                /* nullptr in a list; the file's name at the root */
    size_t index;
} json_node;

/* The file and the path to the node, as messages give them; nullptr if memory has run out. */
const char *mc_copy_node_location(const json_node *node, arena *pool);

/* Sets the message to the node's place and the cause. */
void mc_node_blame(const json_node *node, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define NODE_FAULT(...) (mc_node_blame(__VA_ARGS__), GPUMC_INVALID)

/* Keys match as column names do. */
json_node mc_node_member(const json_node *object, const char *key);
json_node mc_node_element(const json_node *list, size_t index);

/* Refuses anything but an object whose keys are among `keys`, each at most once. */
[[nodiscard]] gpumc_status mc_node_object(const json_node *node, name_table keys);

/* Refuses anything but a list; an absent one is empty. */
[[nodiscard]] gpumc_status mc_node_list(const json_node *node, size_t limit, size_t *count);

/* Refuses two nodes that say the same thing, and leaves in `node` whichever is present. */
[[nodiscard]] gpumc_status mc_node_either(json_node *node, json_node other);

/* These three refuse an absent node. */
[[nodiscard]] gpumc_status mc_node_text(const json_node *node, span *text);
[[nodiscard]] gpumc_status mc_node_number(const json_node *node, const column_rule *rule, double *value);
[[nodiscard]] gpumc_status mc_node_date(const json_node *node, int *day);

#endif
