/* A priced book, laid out for printing. Functions that return int return an exit status. */
#ifndef GPUMC_COMMAND_PRICES_H
#define GPUMC_COMMAND_PRICES_H

#include "report.h"

/* Refuses a --keep that would give two columns one name. `keep` may be nullptr. */
int prices_check_keep(const char *keep, bool with_greeks, format chosen);

/* Prints the results, and on standard error what went wrong. `status` and `error` are gpumc_price's. */
int prices_print(const gpumc_book *book, const gpumc_results *results, const char *keep,
                 const destination *to, gpumc_status status, const char *error);

#endif
