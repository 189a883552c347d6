#include "input/row.h"

#include "input/contract.h"
#include "input/currency.h"
#include "input/digit_groups.h"
#include "input/numbers.h"
#include "input/percentages.h"
#include <stdarg.h>

enum { PLACE_SIZE = 512, CAUSE_SIZE = 1024 };

static gpumc_status strip_currency(row_reader *row, book_cell *cell) {
    if (mc_columns[cell->column].kind != CELL_AMOUNT || cell->holds_numbers ||
        !mc_may_contain_currency(cell->text))
        return GPUMC_OK;
    char *output = ARENA_NEW(row->pool, char, cell->text.length + 1);
    if (!output)
        return mc_out_of_memory();
    unsigned currencies = 0;
    const span stripped = mc_strip_currency(cell->text, output, &currencies);
    cell->text = stripped.length ? stripped : cell->text;
    row->warnings.currencies |= (uint8_t)currencies;
    return GPUMC_OK;
}

gpumc_status mc_row_open(row_reader *row, const gpumc_book *book, size_t index, const gpumc_options *options,
                         arena *pool) {
    row->book = book;
    row->index = index;
    row->options = options;
    row->pool = pool;
    row->status = GPUMC_OK;
    row->filled = row->used = row->joined = row->may_be_grouped = 0;
    row->warnings = (row_warnings){0};
    if (index >= gpumc_book_size(book))
        return mc_fail(GPUMC_INVALID, "there is no row %zu in a book of %zu", index, gpumc_book_size(book));
    row->file = mc_book_get_file(book, index);
    book_cell cell;
    for (span packed = mc_book_cells(book, index); mc_next_cell(&packed, &cell);) {
        if (cell.column < COLUMN_COUNT) {
            TRY(strip_currency(row, &cell));
            row->cells[cell.column] = cell;
            row->filled |= UINT64_C(1) << cell.column;
        } else if (cell.column == COLUMN_BEYOND_HEADER) {
            char place[PLACE_SIZE];
            mc_book_place(book, index, place, sizeof place);
            return mc_fail(
                GPUMC_INVALID,
                "%s: the row has more cells than the header has columns, from '%s' on; a cell that "
                "holds the delimiter needs quotes",
                place, mc_excerpt(cell.text).text);
        }
    }
    return GPUMC_OK;
}

void mc_row_fault_in(row_reader *row, const char *column, const char *cause) {
    if (row->status == GPUMC_FAILED || row->status == GPUMC_INTERRUPTED)
        return;
    char place[PLACE_SIZE];
    mc_book_place(row->book, row->index, place, sizeof place);
    bool follows = row->status != GPUMC_OK;
    row->status = mc_fail(GPUMC_INVALID, "%s%s%s, column %s: %s", follows ? gpumc_error() : "",
                          follows ? "\n" : "", place, column, cause);
}

void mc_row_fault(row_reader *row, column_id column, const char *format, ...) {
    char cause[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    mc_row_fault_in(row, mc_columns[column].name, cause);
}

void *mc_row_take(row_reader *row, size_t count, size_t size) {
    void *memory = mc_arena_take(row->pool, count, size);
    if (!memory)
        row->status = mc_out_of_memory();
    return memory;
}

bool mc_row_require(row_reader *row, column_id column) {
    if (row_use(row, column))
        return true;
    mc_row_fault(row, column, "missing; this trade needs it");
    return false;
}

bool mc_row_text(row_reader *row, column_id column, span *text) {
    if (!mc_row_require(row, column))
        return false;
    *text = row->cells[column].text;
    if (row->cells[column].holds_numbers)
        mc_row_fault(row, column, "it takes text, not numbers");
    return !row->cells[column].holds_numbers;
}

int mc_row_choice(row_reader *row, column_id column, name_table choices) {
    span text;
    if (!mc_row_text(row, column, &text))
        return -1;
    int index = mc_find_name(text, choices);
    if (index < 0)
        mc_row_fault(row, column, "%s", mc_unknown_choice(text, choices).text);
    return index;
}

static double number_at(const book_cell *cell, size_t index) {
    double value;
    memcpy(&value, cell->text.start + index * sizeof value, sizeof value);
    return value;
}

bool mc_row_switch(row_reader *row, column_id column, bool fallback) {
    if (!row_use(row, column))
        return fallback;
    const book_cell *cell = &row->cells[column];
    int answer = -1;
    if (!cell->holds_numbers)
        answer = mc_parse_switch(cell->text);
    else if (cell->text.length == sizeof(double) && (number_at(cell, 0) == 0 || number_at(cell, 0) == 1))
        answer = (int)number_at(cell, 0);
    if (answer < 0)
        mc_row_fault(row, column, "it must be yes or no");
    return answer == 1;
}

size_t mc_row_peek_length(const row_reader *row, column_id column) {
    if (!row_has(row, column))
        return 0;
    span rest = row->cells[column].text, item;
    if (row->cells[column].holds_numbers)
        return rest.length / sizeof(double);
    size_t count = 0;
    while (mc_next_item(&rest, &item))
        count++;
    return count;
}

/* Levels are of the magnitude of the spots. */
static magnitudes get_magnitudes(const row_reader *row, column_id column, double spots[MAX_ASSETS]) {
    const bool is_level = column == COLUMN_STRIKE || column == COLUMN_BARRIER || column == COLUMN_LOWER ||
                          column == COLUMN_UPPER || column == COLUMN_EXTREME || column == COLUMN_INITIAL ||
                          column == COLUMN_PAST_FIXINGS;
    const int count = is_level ? row->trade->asset_count : 0;
    for (int i = 0; i < count; i++)
        spots[i] = row->trade->assets[i].spot;
    return (magnitudes){spots, (size_t)count};
}

/* Removes the spaces that separate an amount's thousands. */
static group_statistics join_digit_groups(row_reader *row, column_id column) {
    book_cell *cell = &row->cells[column];
    group_statistics statistics = {0};
    const uint64_t bit = UINT64_C(1) << column;
    if (!(row->filled & ~row->joined & bit) || mc_columns[column].kind != CELL_AMOUNT ||
        cell->holds_numbers || !span_has(cell->text, ' '))
        return statistics;
    row->joined |= bit;
    char *output = mc_row_take(row, cell->text.length + 1, 1);
    if (!output)
        return statistics;
    double spots[MAX_ASSETS];
    const span joined =
        mc_join_digit_groups(cell->text, get_magnitudes(row, column, spots), output, &statistics);
    if (statistics.joined_count)
        cell->text = joined;
    if (statistics.candidate_count)
        row->may_be_grouped |= bit;
    return statistics;
}

size_t mc_row_length(row_reader *row, column_id column) {
    (void)row_use(row, column);
    (void)join_digit_groups(row, column);
    return mc_row_peek_length(row, column);
}

bool mc_row_expect_length(row_reader *row, column_id column, size_t expected_count) {
    if (!row_has(row, column))
        return true;
    const span original = row->cells[column].text;
    const group_statistics statistics = join_digit_groups(row, column);
    if (!statistics.joined_count || mc_row_peek_length(row, column) == expected_count)
        return true;
    row->cells[column].text = original;
    if (statistics.is_locale_form)
        mc_row_fault(row, column,
                     "'%s' is ambiguous: a space may separate thousands or the items of a list; remove "
                     "it, or separate the items with semicolons",
                     mc_excerpt(original).text);
    return !statistics.is_locale_form;
}

const char *mc_row_get_grouping_hint(const row_reader *row, column_id column) {
    return row->may_be_grouped >> column & 1
               ? " (a space is ambiguous here; if it separates thousands, remove it)"
               : "";
}

/* "1.234" and "1,234" follow the file's other numbers. In a comma-separated file and outside files, a lone
 * "100,95" may be a mistyped list and so proves nothing; outside files, points may come from formatted
 * floats. */
unsigned mc_row_trusted_marks(const row_reader *row) {
    const unsigned shown = row->file->marks_shown, decimal = shown & (DECIMAL_POINT | DECIMAL_COMMA);
    const file_format format = row->file->format;
    if (decimal == DECIMAL_POINT && (format != FILE_NONE || shown & THOUSANDS_COMMA))
        return DECIMAL_POINT | THOUSANDS_COMMA;
    if (decimal == DECIMAL_COMMA && format != FILE_NONE)
        return format != FILE_COMMAS || shown & THOUSANDS_POINT ? DECIMAL_COMMA | THOUSANDS_POINT : 0;
    return format == FILE_DELIMITED ? 0 : DECIMAL_POINT;
}

unsigned mc_row_get_cell_marks(const row_reader *row, const book_cell *cell) {
    return cell->is_canonical ? DECIMAL_POINT : mc_row_trusted_marks(row);
}

bool mc_row_peek_number(const row_reader *row, column_id column, double *value) {
    const book_cell *cell = &row->cells[column];
    if (mc_row_peek_length(row, column) != 1)
        return false;
    if (cell->holds_numbers)
        *value = number_at(cell, 0);
    return cell->holds_numbers || !mc_parse_number(cell->text, mc_row_get_cell_marks(row, cell), value);
}

static bool read_item(row_reader *row, column_id column, span item, double *value) {
    phrase why;
    if (mc_read_by_rule(&mc_columns[column], item, mc_row_get_cell_marks(row, &row->cells[column]), value,
                        &why))
        return span_has(item, '%') || mc_check_bare_fraction(row, column, *value);
    mc_row_fault(row, column, "%s", why.text);
    return false;
}

static bool read_given_numbers(row_reader *row, column_id column, size_t count, double *values) {
    for (size_t i = 0; i < count; i++) {
        phrase why;
        values[i] = number_at(&row->cells[column], i);
        if (!mc_check_by_rule(&mc_columns[column], values[i], &why)) {
            mc_row_fault(row, column, "%s", why.text);
            return false;
        }
        if (!mc_check_bare_fraction(row, column, values[i]))
            return false;
    }
    return true;
}

static bool may_be_list(const row_reader *row, column_id column, span item) {
    double spots[MAX_ASSETS];
    return ((span_has(item, ',') && !(mc_row_trusted_marks(row) & DECIMAL_COMMA)) ||
            mc_has_no_break_space(item)) &&
           !mc_is_grouped_number(item, get_magnitudes(row, column, spots));
}

bool mc_row_list(row_reader *row, column_id column, size_t count, bool may_be_longer, double *values) {
    if (row->cells[column].holds_numbers)
        return read_given_numbers(row, column, count, values);
    span rest = row->cells[column].text, item;
    for (size_t i = 0; i < count && mc_next_item(&rest, &item); i++) {
        if (count == 1 && may_be_longer && may_be_list(row, column, item)) {
            mc_row_fault(
                row, column,
                "'%s' is ambiguous: separate a list with spaces, and write numbers with a decimal point "
                "and no thousands separator",
                mc_excerpt(item).text);
            return false;
        }
        if (!read_item(row, column, item, &values[i]))
            return false;
    }
    return true;
}

double mc_row_number(row_reader *row, column_id column, double fallback) {
    if (isnan(fallback) ? !mc_row_require(row, column) : !row_use(row, column))
        return fallback;
    const book_cell *cell = &row->cells[column];
    size_t count = mc_row_length(row, column);
    double value = NAN;
    if (count == 1)
        return mc_row_list(row, column, 1, false, &value) ? value : (double)NAN;
    if (cell->holds_numbers)
        mc_row_fault(row, column, "it takes one number, not %zu", count);
    else
        mc_row_fault(row, column, "'%s' is not one number%s", mc_excerpt(cell->text).text,
                     mc_row_get_grouping_hint(row, column));
    return value;
}

static phrase suggest_used_name(const row_reader *row, const char *name) {
    const char *used[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        used[column] = row->used >> column & 1 ? mc_columns[column].name : nullptr;
    return mc_suggest_name(", but it uses ", span_of(name), NAMES_OF(used));
}

void mc_row_refuse_unused(row_reader *row, const char *trade) {
    for (uint64_t unused = row->filled & ~row->used; unused; unused &= unused - 1) {
        column_id column = (column_id)__builtin_ctzll(unused);
        const char *name = mc_columns[column].name;
        if (!mc_name_listed(row->options->keep, name))
            mc_row_fault(row, column,
                         "%s does not use it%s; empty the cell, or pass over "
                         "it with --keep %s",
                         trade, suggest_used_name(row, name).text, name);
    }
}
