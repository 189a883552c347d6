/* Detects a percentage that lacks its % sign, in columns whose range would accept it. */
#ifndef GPUMC_INPUT_PERCENTAGES_H
#define GPUMC_INPUT_PERCENTAGES_H

#include "input/row.h"

/* For a value written without a % sign. Records an error and returns false if it is almost surely a
 * percentage; records a warning if it may be one. */
bool mc_check_bare_fraction(row_reader *row, column_id column, double value);

#endif
