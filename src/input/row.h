/* Reads one row's cells, gathers its faults, and notes which cells the trade uses. */
#ifndef GPUMC_INPUT_ROW_H
#define GPUMC_INPUT_ROW_H

#include "input/book.h"
#include "input/warnings.h"
#include <math.h>

/* As a fallback, it makes an empty cell a fault. A number at fault comes back as NaN too, which fails every
 * later comparison and so causes no second message. */
#define REQUIRED ((double)NAN)

typedef struct {
    const gpumc_book *book;
    size_t index;
    const gpumc_options *options;
    arena *pool;
    gpumc_status status;
    const book_file *file;
    const contract *trade; /* as read so far */
    row_warnings warnings;
    uint64_t filled, used;   /* a bit a column */
    uint64_t joined;         /* the columns whose spaces are resolved into thousands and list separators */
    uint64_t may_be_grouped; /* those of them with a remaining space that could separate thousands */
    book_cell cells[COLUMN_COUNT];
} row_reader;

static_assert(COLUMN_COUNT <= 64, "a row's columns are bits of one word");

/* Fails if the row's cells do not line up with the header. */
[[nodiscard]] gpumc_status mc_row_open(row_reader *row, const gpumc_book *book, size_t index,
                                       const gpumc_options *options, arena *pool);

void mc_row_fault(row_reader *row, column_id column, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void mc_row_fault_in(row_reader *row, const char *column, const char *cause);

/* See mc_parse_number. */
unsigned mc_row_trusted_marks(const row_reader *row);
unsigned mc_row_get_cell_marks(const row_reader *row, const book_cell *cell);

/* Zeroed memory from the pool; nullptr fails the row. */
void *mc_row_take(row_reader *row, size_t count, size_t size);

static inline bool row_has(const row_reader *row, column_id column) {
    return row->filled >> column & 1;
}

/* Like row_has, but it counts as using the column, as do all the functions below. */
static inline bool row_use(row_reader *row, column_id column) {
    row->used |= UINT64_C(1) << column;
    return row_has(row, column);
}

/* False, and a fault, if the cell is empty. */
bool mc_row_require(row_reader *row, column_id column);

/* The text of a required cell; false if there is none. */
bool mc_row_text(row_reader *row, column_id column, span *text);

/* The index of a required cell's name in `choices`, or -1. */
int mc_row_choice(row_reader *row, column_id column, name_table choices);
bool mc_row_switch(row_reader *row, column_id column, bool fallback);
double mc_row_number(row_reader *row, column_id column, double fallback);

/* False, and no fault, unless the cell is one number. The column's range does not apply. */
bool mc_row_peek_number(const row_reader *row, column_id column, double *value);

/* The item count, which does not count as using the column. */
size_t mc_row_peek_length(const row_reader *row, column_id column);

/* Resolves the spaces of a list that should have `expected_count` items. False, and a fault, if a space is
 * ambiguous. */
bool mc_row_expect_length(row_reader *row, column_id column, size_t expected_count);

/* A hint to append to an error about the cell's item count, or "". */
const char *mc_row_get_grouping_hint(const row_reader *row, column_id column);

/* How many items a cell lists. */
size_t mc_row_length(row_reader *row, column_id column);

/* Reads the `count` items that mc_row_length found. Where a longer list would be valid too, `may_be_longer`
 * refuses "1,5", which could be one number or two. */
bool mc_row_list(row_reader *row, column_id column, size_t count, bool may_be_longer, double *values);

/* Refuses filled cells that nothing has used. `trade` describes the trade, as in "a european trade". */
void mc_row_refuse_unused(row_reader *row, const char *trade);

#endif
