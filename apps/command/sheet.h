/* Rows and columns that any format can print. Cells are fetched one by one, so no copy of a book is held. */
#ifndef GPUMC_COMMAND_SHEET_H
#define GPUMC_COMMAND_SHEET_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { CELL_EMPTY, CELL_TEXT, CELL_COUNT, CELL_NUMBER, CELL_LIST } cell_kind;

typedef struct {
    cell_kind kind;
    const char *text;
    uint64_t count; /* the value of a CELL_COUNT, or the length of a CELL_LIST */
    double number, error;
    const double *numbers, *errors;
} cell;

typedef struct {
    const char *name;
    bool is_text;
    bool is_error; /* a table leaves it out, and shows each number with its error instead */
} column;

typedef struct {
    size_t row_count, column_count;
    const column *columns;
    cell (*cell_at)(const void *source, size_t row, size_t column);
    const void *source;
} sheet;

cell text_cell(const char *text);
cell count_cell(uint64_t count);
cell number_cell(double number); /* a table shows three digits */
cell estimate_cell(double number, double error);

void sheet_write_csv(const sheet *self, FILE *out);
void sheet_write_table(const sheet *self, FILE *out);

/* The first row, one column a line. */
void sheet_write_upright(const sheet *self, FILE *out);

/* What a table shows for the cell; the caller frees it. */
char *cell_shown(cell self);

json_t *cell_json(cell self);
json_t *sheet_row_json(const sheet *self, size_t row);

/* These two take over the reference to `value`. */
void json_put(json_t *object, const char *key, json_t *value);
void json_write(json_t *value, FILE *out);

#endif
