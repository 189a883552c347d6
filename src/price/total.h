/* The book's total. Trades share random numbers, so their errors are added replicate by replicate. */
#ifndef GPUMC_PRICE_TOTAL_H
#define GPUMC_PRICE_TOTAL_H

#include "price/results.h"

enum { MOST_TOTAL_GREEKS = 16 };

/* A zeroed one is empty. */
typedef struct {
    estimate price;
    double bias;
    uint64_t paths;
    size_t trades, trades_with_greeks;
    size_t greek_count, underlying_count, capacity;
    greek greeks[MOST_TOTAL_GREEKS];
    const char **underlyings;
    struct json_t *places; /* of each underlying in those lists */
    arena pool;
} book_total;

/* Trades must come in the book's order, for the sums to round alike. */
[[nodiscard]] gpumc_status mc_total_add(book_total *total, const pricing *p, const figure *price,
                                        double bias);
[[nodiscard]] gpumc_status mc_total_report(book_total *total, gpumc_results *results);
void mc_total_free(book_total *total);

#endif
