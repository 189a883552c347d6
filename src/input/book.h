/* How a book is stored: only the filled cells, packed row after row. */
#ifndef GPUMC_INPUT_BOOK_H
#define GPUMC_INPUT_BOOK_H

#include "arena.h"
#include "input/buffer.h"
#include "input/columns.h"
#include "input/text_file.h"

enum { MAX_ROWS = 10000000, MAX_COLUMNS = 1024, MAX_COLUMN_NAME = 256 };
#define MAX_BOOK_BYTES MEBIBYTES(1024)
#define MAX_LINE_BYTES MEBIBYTES(32)

/* Columns from COLUMN_COUNT on are the book's own. This one holds a cell past the end of the header. */
enum { COLUMN_BEYOND_HEADER = UINT16_MAX };

/* FILE_DELIMITED is any file whose layout says nothing about its decimal mark. */
typedef enum { FILE_NONE, FILE_COMMAS, FILE_DELIMITED } file_format;

enum { FORMAT_CACHE_SIZE = 8 };

/* Rows that share their notation for numbers and dates. */
typedef struct {
    const char *name;
    file_format format;
    bool is_worksheet;
    unsigned marks_shown;                             /* see mc_find_marks_shown */
    _Atomic uint64_t format_cache[FORMAT_CACHE_SIZE]; /* of mc_infer_schedule_format, by market date */
} book_file;

static inline const char *get_line_noun(const book_file *file) {
    return file->is_worksheet ? "row" : "line";
}

typedef struct {
    const book_file *file; /* nullptr if it did not come from one */
    size_t line;
} book_origin;

typedef struct {
    size_t start; /* in `cells` */
    book_origin origin;
} book_row;

typedef struct {
    const char *name;
    book_origin origin;
} own_column;

struct gpumc_book {
    buffer cells;
    buffer rows;        /* of book_row */
    buffer own_columns; /* of own_column */
    arena names;
    book_file api_rows; /* stands for the rows that came from no file */
};

typedef struct {
    int column;
    bool holds_numbers; /* `text` is then doubles, not aligned */
    bool is_canonical;  /* formatted from a stored number, so a point is decimal */
    span text;          /* followed by a NUL */
} book_cell;

/* The sizes to go back to when a change fails part of the way. */
typedef struct {
    size_t cells, rows, own_columns;
} book_extent;

book_extent mc_book_extent(const gpumc_book *book);
void mc_book_truncate(gpumc_book *book, book_extent extent);

/* nullptr if memory has run out. */
book_file *mc_book_add_file(gpumc_book *book, const char *name, file_format format);
const book_file *mc_book_get_file(const gpumc_book *book, size_t row);

/* Adds the decimal and thousands marks of a numeric column's cell to those of its file. */
void mc_record_number_marks(book_file *file, book_cell cell);

/* -1 if the book has no such column. */
int mc_book_find_column(const gpumc_book *book, span name);

/* Finds a column, or makes it one of the book's own. */
[[nodiscard]] gpumc_status mc_book_column(gpumc_book *book, span name, book_origin origin, int *column);
[[nodiscard]] gpumc_status mc_book_start_row(gpumc_book *book, book_origin origin);

/* Adds a cell, which it must not have yet, to the last row. */
[[nodiscard]] gpumc_status mc_book_append(gpumc_book *book, book_cell cell);

static inline const book_row *book_row_at(const gpumc_book *book, size_t row) {
    return (const book_row *)book->rows.bytes + row;
}

/* False if the cell is empty. */
bool mc_book_find_cell(const gpumc_book *book, size_t row, int column, book_cell *cell);
bool mc_book_cell(const gpumc_book *book, size_t row, const char *column, book_cell *cell);

/* Such as "book.csv line 1: ", or nothing. */
phrase mc_origin_prefix(book_origin origin);

const own_column *mc_book_own_columns(const gpumc_book *book, size_t *count);

/* Of a column from COLUMN_COUNT on. */
const char *mc_book_own_name(const gpumc_book *book, int column);

/* A row's packed cells, for mc_next_cell to go through. */
span mc_book_cells(const gpumc_book *book, size_t row);
bool mc_next_cell(span *packed, book_cell *cell);

#endif
