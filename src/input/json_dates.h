/* The dates of a market file: every value under a key "date" or "dates". */
#ifndef GPUMC_INPUT_JSON_DATES_H
#define GPUMC_INPUT_JSON_DATES_H

#include <gpumc/gpumc.h>
#include <jansson.h>

/* Rewrites serial numbers, and dates whose order the file or else `given_order` settles, as YYYY-MM-DD. Other
 * values are left for the readers to refuse. `valid_orders` gets the orders in which all dates are valid. */
[[nodiscard]] gpumc_status mc_normalize_json_dates(json_t *root, unsigned given_order,
                                                   unsigned *valid_orders);

#endif
