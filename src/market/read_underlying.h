/* One underlying of the market file. The market's date and curve are read first. */
#ifndef GPUMC_MARKET_READ_UNDERLYING_H
#define GPUMC_MARKET_READ_UNDERLYING_H

#include "market/dated_values.h"

[[nodiscard]] gpumc_status mc_read_underlying(const json_node *node, struct market *market, underlying *read);

/* Reads the quotes of a "vol_surface" for an underlying whose spot and dividends are known. */
[[nodiscard]] gpumc_status mc_read_vol_surface(const json_node *node, struct market *market,
                                               underlying *read);

/* The forward to `time`, and the value then of the cash dividends after it. */
double mc_market_forward(const struct market *market, const asset *data, double time,
                         double *dividends_to_come);

#endif
