/* Values by date in the market file: curves, vols and cash dividends. */
#ifndef GPUMC_MARKET_DATED_VALUES_H
#define GPUMC_MARKET_DATED_VALUES_H

#include "market/json_node.h"
#include "market/market.h"

enum { MAX_MARKET_DATES = 20000 };

typedef struct {
    size_t count;
    double *times, *values;
} dated_values;

/* Reads {"dates": [...], `plural`: [...]} or [{"date": ..., `singular`: ...}, ...]. The dates rise, and may
 * be past. */
[[nodiscard]] gpumc_status mc_read_dated_values(const json_node *node, const char *plural,
                                                const char *singular, const column_rule *rule,
                                                struct market *market, dated_values *read);

/* The same, but a date may repeat, and its values are then added. */
[[nodiscard]] gpumc_status mc_read_dated_amounts(const json_node *node, const char *plural,
                                                 const char *singular, const column_rule *rule,
                                                 struct market *market, dated_values *read);

/* Reads the date of entry `index` into times[index], and refuses it unless it follows the one before. */
[[nodiscard]] gpumc_status mc_read_rising_date(const json_node *node, const struct market *market,
                                               double *times, size_t index);

/* Those after today. */
series mc_values_to_come(dated_values read);

/* The date of entry `index`, as it is written in what mc_read_dated_values accepted. */
phrase mc_written_date(const json_node *node, size_t index);

#endif
