/* Turns a workbook's stored numbers into a book's text, according to their number formats. */
#ifndef GPUMC_INPUT_XLSX_CELL_FORMAT_H
#define GPUMC_INPUT_XLSX_CELL_FORMAT_H

#include "input/text.h"
#include <stdint.h>

typedef enum : uint8_t {
    FORMAT_NUMBER,
    FORMAT_PERCENT,         /* 0.05 is shown as 5% */
    FORMAT_LITERAL_PERCENT, /* 5 is shown as 5% */
    FORMAT_DATE
} cell_format;

cell_format mc_classify_builtin_format(unsigned long id);
cell_format mc_classify_format_code(const char *code);

/* The text parses to the stored value exactly, whatever precision the format displays. */
phrase mc_format_cell_number(double value, cell_format format, bool uses_1904_epoch);

#endif
