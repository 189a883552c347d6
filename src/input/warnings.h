/* Valid input that may be a mistake. It is reported in the results' notes. */
#ifndef GPUMC_INPUT_WARNINGS_H
#define GPUMC_INPUT_WARNINGS_H

#include "input/buffer.h"
#include "input/contract.h"

enum { WARNING_MATURED = 1, WARNING_LARGE_FRACTION = 2 };

typedef struct {
    uint8_t flags;
    uint8_t column;              /* of WARNING_LARGE_FRACTION */
    uint8_t inferred_date_order; /* a date_order that rests on context rather than on an invalid month */
    uint8_t currencies;          /* see mc_strip_currency */
} row_warnings;

/* mc_contract_from_row, with the row's warnings. They are zero if it fails. */
[[nodiscard]] gpumc_status mc_read_contract(const gpumc_book *book, size_t row, const gpumc_options *options,
                                            arena *pool, contract *checked, row_warnings *warnings);

/* Appends one line per note to `notes`, with a NUL after them. `warnings` has one element per row. */
[[nodiscard]] gpumc_status mc_format_warnings(const gpumc_book *book, const gpumc_options *options,
                                              const row_warnings *warnings, buffer *notes);

#endif
