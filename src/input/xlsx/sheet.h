/* Streams the cells of a worksheet, as a book's text. */
#ifndef GPUMC_INPUT_XLSX_SHEET_H
#define GPUMC_INPUT_XLSX_SHEET_H

#include "input/book.h"
#include "input/xlsx/workbook.h"

/* Rows count from 1, and columns from 0. */
typedef struct {
    size_t row, column;
} cell_position;

typedef struct sheet_visitor {
    /* Called for filled cells, in rising order. */
    gpumc_status (*on_cell)(struct sheet_visitor *self, cell_position position, book_cell cell);
    /* Called after all cells. May be nullptr. */
    gpumc_status (*on_merged_range)(struct sheet_visitor *self, cell_position first, cell_position last);
    bool is_done; /* set by a callback to skip the rest of the sheet */
} sheet_visitor;

[[nodiscard]] gpumc_status mc_visit_sheet(const xlsx_workbook *workbook, const xlsx_sheet *sheet,
                                          sheet_visitor *visitor);

#endif
