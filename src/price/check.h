/* Checks a whole book before any work, and sizes that work up. */
#ifndef GPUMC_PRICE_CHECK_H
#define GPUMC_PRICE_CHECK_H

#include "price/results.h"

/* Rough figures, from the trade alone. */
typedef struct {
    float cost;  /* in steps of one lognormal asset */
    float bytes; /* while it is being priced; 0 for a bad row */
} trade_size;

/* Bad rows get their status and message in `results`. Without keep_going they also fail the call. */
[[nodiscard]] gpumc_status mc_check_book(const gpumc_book *book, const gpumc_options *options,
                                         trade_size *sizes, gpumc_results *results);

/* Fails with the messages of the rows that have the given status, as many as are worth reading. */
[[nodiscard]] gpumc_status mc_fail_with_rows(const gpumc_results *results, gpumc_status of_rows,
                                             gpumc_status status);

#endif
