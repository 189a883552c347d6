/* How a file writes its dates and fixing counts, inferred from all its rows. */
#ifndef GPUMC_INPUT_SCHEDULE_FORMAT_H
#define GPUMC_INPUT_SCHEDULE_FORMAT_H

#include "input/row.h"

typedef struct {
    uint8_t valid_orders;     /* the date orders in which every date is a calendar day */
    uint8_t plausible_orders; /* those of them that agree with the market and the schedules */
    bool has_decimal_counts;  /* counts are written as 12.0, and no row has a single time such as 0.5 */
} schedule_format;

/* Scans the row's file on the first call, and caches the result. Safe from many threads. */
schedule_format mc_infer_schedule_format(const row_reader *row);

#endif
