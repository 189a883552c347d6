/* Adds the cells of a table, from its header on, to a book. The CSV and XLSX readers share it. */
#ifndef GPUMC_INPUT_TABLE_READER_H
#define GPUMC_INPUT_TABLE_READER_H

#include "input/book.h"

enum { MAX_HEADER_SEARCH_ROWS = 50 };

/* What a row looks like, for finding the header. */
typedef struct {
    size_t filled, known, numeric;
} cell_counts;

void mc_count_cell(cell_counts *counts, span text);

/* Refuses a row above the header that looks like a trade, which skipping would lose. */
[[nodiscard]] gpumc_status mc_check_title_row(cell_counts counts, book_origin origin, size_t header_line);

typedef struct {
    gpumc_book *book;
    book_file *file;
    size_t header_line, column_count;
    size_t started_line; /* of the book's last row */
    bool row_overflowed;
    int columns[MAX_COLUMNS];
} table_reader;

/* `index` counts from 0, and rises within a line. Empty cells may be left out. */
[[nodiscard]] gpumc_status mc_table_add_cell(table_reader *reader, size_t line, size_t index, book_cell cell);

#endif
