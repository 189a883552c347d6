#include "price/results.h"

#include "error.h"

#include <stdlib.h>
#include <string.h>

gpumc_results *mc_results_new(size_t count) {
    gpumc_results *results = calloc(1, sizeof *results);
    gpumc_result *rows = results ? ARENA_NEW(&results->pool, gpumc_result, count) : nullptr;
    if (!rows) {
        free(results);
        return nullptr;
    }
    const gpumc_result blank = {GPUMC_INTERRUPTED, "interrupted",  NAN, NAN, NAN,
                                .sampler = "",     .precision = ""};
    for (size_t row = 0; row < count; row++)
        rows[row] = blank;
    results->count = count;
    results->rows = rows;
    results->summary = (gpumc_summary){.total = blank, .device = "", .notes = ""};
    return results;
}

void mc_results_fail(gpumc_results *results, size_t row, gpumc_status status, const char *message) {
    const char *copy = mc_arena_copy(&results->pool, message, strlen(message) + 1);
    results->rows[row].status = status;
    results->rows[row].message = copy ? copy : "out of memory";
}

gpumc_status mc_results_add_notes(gpumc_results *results, const char *notes) {
    char *joined = ARENA_NEW(&results->pool, char, strlen(results->summary.notes) + strlen(notes) + 1);
    if (!joined)
        return mc_out_of_memory();
    (void)stpcpy(stpcpy(joined, results->summary.notes), notes);
    results->summary.notes = joined;
    return GPUMC_OK;
}

gpumc_status mc_results_put_greeks(gpumc_results *results, gpumc_result *into, const greek *greeks,
                                   size_t count, double quantity) {
    gpumc_greek *copies = ARENA_NEW(&results->pool, gpumc_greek, count);
    if (!copies)
        return mc_out_of_memory();
    for (size_t g = 0; g < count; g++) {
        const size_t size = greeks[g].count;
        double *numbers = ARENA_NEW(&results->pool, double, 2 * size);
        if (!numbers)
            return mc_out_of_memory();
        for (size_t i = 0; i < size; i++) {
            numbers[i] = quantity * greeks[g].figures[i].value.mean + 0.0; /* never -0 */
            numbers[size + i] = fabs(quantity) * greeks[g].figures[i].error;
        }
        copies[g] = (gpumc_greek){greeks[g].name, greeks[g].is_list, size, numbers, numbers + size};
    }
    into->greeks = copies;
    into->greek_count = count;
    return GPUMC_OK;
}

const gpumc_result *gpumc_results_row(const gpumc_results *results, size_t row) {
    return results && row < results->count ? &results->rows[row] : nullptr;
}

const gpumc_summary *gpumc_results_summary(const gpumc_results *results) {
    return results ? &results->summary : nullptr;
}

void gpumc_results_free(gpumc_results *results) {
    if (results)
        mc_arena_free(&results->pool);
    free(results);
}
