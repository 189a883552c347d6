/* The contents of a market file, checked. Once it is loaded, only the fits of its surfaces change it. */
#ifndef GPUMC_MARKET_MARKET_H
#define GPUMC_MARKET_MARKET_H

#include "input/buffer.h"
#include "input/contract.h"
#include "input/text.h"

typedef struct {
    asset data;                    /* for every model that the file describes, but with no surface */
    struct quoted_surface *quotes; /* nullptr if it has no vol_surface */
    const char *error;             /* its fault in the file, which fails only the trades that use it */
    bool has_vol, has_heston, has_jumps;
} underlying;

static_assert(offsetof(underlying, data.name) == 0, "underlyings serve as a name_table");

typedef struct {
    const underlying *first, *second; /* in the order of `underlyings` */
    double value;
    size_t position; /* in the file's list */
} correlated_pair;

struct market {
    arena pool;
    const char *path;
    int today;
    unsigned date_orders; /* in which all its dates are valid */
    double rate;
    series log_discounts; /* if there are any they replace `rate` */
    size_t underlying_count, pair_count;
    underlying *underlyings; /* sorted by name */
    correlated_pair *pairs;  /* sorted */
};

/* `date_order` is that of the options. */
[[nodiscard]] gpumc_status mc_market_load(const char *path, unsigned date_order, struct market **loaded);

/* `name` stands for the file in messages. */
[[nodiscard]] gpumc_status mc_market_read(FILE *file, const char *name, unsigned date_order,
                                          struct market **loaded);
void mc_market_free(struct market *market);

/* Appends lines on the surfaces fitted so far, and on the underlyings that have faults. */
[[nodiscard]] gpumc_status mc_format_market_notes(const struct market *market, buffer *notes);

/* Letter case does not matter. Both give nullptr for what the file lacks. */
const underlying *mc_market_find(const struct market *market, span name);
const double *mc_market_correlation(const struct market *market, const underlying *one,
                                    const underlying *other);

#endif
