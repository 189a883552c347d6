/* What a run gives back. */
#ifndef GPUMC_PRICE_RESULTS_H
#define GPUMC_PRICE_RESULTS_H

#include "price/pricing.h"

struct gpumc_results {
    arena pool;
    size_t count;
    gpumc_result *rows;
    gpumc_summary summary;
};

/* Every row starts with no figures, as interrupted. nullptr if memory has run out. */
gpumc_results *mc_results_new(size_t count);

/* Gives a row a status and a message. Not for two threads at once, as all below. */
void mc_results_fail(gpumc_results *results, size_t row, gpumc_status status, const char *message);

/* Appends lines, each of which ends with a newline, to the summary's notes. */
[[nodiscard]] gpumc_status mc_results_add_notes(gpumc_results *results, const char *notes);

/* Copies Greeks for `quantity` units into a row or the total. */
[[nodiscard]] gpumc_status mc_results_put_greeks(gpumc_results *results, gpumc_result *into,
                                                 const greek *greeks, size_t count, double quantity);

#endif
