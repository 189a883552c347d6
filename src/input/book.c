#include "input/book.h"

#include "input/contract.h"
#include "input/dates.h"
#include "input/numbers.h"

typedef struct __attribute__((packed)) {
    uint16_t column;
    uint32_t length : 30;
    uint32_t is_canonical : 1;
    uint32_t holds_numbers : 1;
} cell_header;

gpumc_book *gpumc_book_new(void) {
    gpumc_book *book = calloc(1, sizeof *book);
    if (!book)
        (void)mc_out_of_memory();
    return book;
}

void gpumc_book_free(gpumc_book *book) {
    if (!book)
        return;
    free(book->cells.bytes);
    free(book->rows.bytes);
    free(book->own_columns.bytes);
    mc_arena_free(&book->names);
    free(book);
}

size_t gpumc_book_size(const gpumc_book *book) {
    return book ? book->rows.size / sizeof(book_row) : 0;
}

book_extent mc_book_extent(const gpumc_book *book) {
    return (book_extent){book->cells.size, book->rows.size, book->own_columns.size};
}

void mc_book_truncate(gpumc_book *book, book_extent extent) {
    book->cells.size = extent.cells;
    book->rows.size = extent.rows;
    book->own_columns.size = extent.own_columns;
}

const own_column *mc_book_own_columns(const gpumc_book *book, size_t *count) {
    *count = book->own_columns.size / sizeof(own_column);
    return (const own_column *)book->own_columns.bytes;
}

book_file *mc_book_add_file(gpumc_book *book, const char *name, file_format format) {
    book_file *file = ARENA_NEW(&book->names, book_file, 1);
    if (!file)
        return nullptr;
    file->name = mc_arena_copy(&book->names, name, strlen(name) + 1);
    file->format = format;
    return file->name ? file : nullptr;
}

const book_file *mc_book_get_file(const gpumc_book *book, size_t row) {
    const book_file *file = book_row_at(book, row)->origin.file;
    return file ? file : &book->api_rows;
}

void mc_record_number_marks(book_file *file, book_cell cell) {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the index is checked
    if (cell.column < 0 || cell.column >= COLUMN_COUNT || mc_columns[cell.column].kind == CELL_TEXT ||
        cell.holds_numbers || cell.is_canonical)
        return;
    const unsigned marks = mc_find_marks_shown(cell.text);
    if (marks & ~file->marks_shown && !span_has(cell.text, ':') && !mc_looks_like_date(cell.text))
        file->marks_shown |= marks;
    /* After a number such as "4.500,50", a point cannot be assumed to be decimal in any layout. */
    if (marks & THOUSANDS_POINT && span_has(cell.text, '.'))
        file->format = FILE_DELIMITED;
}

int mc_book_find_column(const gpumc_book *book, span name) {
    int known = mc_find_name(name, NAMES_OF(mc_columns));
    if (known >= 0)
        return known;
    size_t count;
    const own_column *columns = mc_book_own_columns(book, &count);
    int own = mc_find_name(name, (name_table){columns, count, sizeof *columns});
    return own < 0 ? -1 : COLUMN_COUNT + own;
}

phrase mc_origin_prefix(book_origin origin) {
    phrase prefix = {""};
    if (origin.file)
        (void)snprintf(prefix.text, sizeof prefix.text, "%s %s %zu: ", origin.file->name,
                       get_line_noun(origin.file), origin.line);
    return prefix;
}

gpumc_status mc_book_column(gpumc_book *book, span name, book_origin origin, int *column) {
    *column = mc_book_find_column(book, name);
    if (*column >= 0)
        return GPUMC_OK;
    size_t count = book->own_columns.size / sizeof(own_column);
    if (count == MAX_COLUMNS)
        return mc_fail(GPUMC_INVALID, "%smore columns than the limit of %d", mc_origin_prefix(origin).text,
                       MAX_COLUMNS);
    if (!name.length || name.length > MAX_COLUMN_NAME)
        return mc_fail(GPUMC_INVALID, "%sthe column name '%s' must have 1 to %d bytes",
                       mc_origin_prefix(origin).text, mc_excerpt(name).text, MAX_COLUMN_NAME);
    char *copy = ARENA_NEW(&book->names, char, name.length + 1);
    if (!copy)
        return mc_out_of_memory();
    TRY(buffer_reserve(&book->own_columns, sizeof(own_column)));
    ((own_column *)book->own_columns.bytes)[count] =
        (own_column){memcpy(copy, name.start, name.length), origin};
    book->own_columns.size += sizeof(own_column);
    *column = COLUMN_COUNT + (int)count;
    return GPUMC_OK;
}

gpumc_status mc_book_start_row(gpumc_book *book, book_origin origin) {
    size_t count = gpumc_book_size(book);
    if (count == MAX_ROWS)
        return mc_fail(GPUMC_INVALID, "%smore trades than the limit of %d", mc_origin_prefix(origin).text,
                       MAX_ROWS);
    TRY(buffer_reserve(&book->cells, 0));
    TRY(buffer_reserve(&book->rows, sizeof(book_row)));
    ((book_row *)book->rows.bytes)[count] = (book_row){book->cells.size, origin};
    book->rows.size += sizeof(book_row);
    return GPUMC_OK;
}

gpumc_status mc_book_append(gpumc_book *book, book_cell cell) {
    size_t length = cell.text.length;
    if (!length)
        return GPUMC_OK;
    if (length > MAX_LINE_BYTES) {
        book_origin origin = book_row_at(book, gpumc_book_size(book) - 1)->origin;
        return mc_fail(GPUMC_INVALID, "%sa cell is larger than the limit of %zu MiB",
                       mc_origin_prefix(origin).text, MAX_LINE_BYTES / MEBIBYTES(1));
    }
    /* The text may be another cell of this book, which growing would move. */
    uintptr_t offset = (uintptr_t)cell.text.start - (uintptr_t)book->cells.bytes;
    cell_header header = {(uint16_t)cell.column, length & 0x3FFFFFFF, cell.is_canonical, cell.holds_numbers};
    TRY(buffer_reserve(&book->cells, sizeof header + length + 1));
    char *end = book->cells.bytes + book->cells.size;
    memcpy(end, &header, sizeof header);
    memcpy(end + sizeof header, offset < book->cells.size ? book->cells.bytes + offset : cell.text.start,
           length);
    end[sizeof header + length] = '\0';
    book->cells.size += sizeof header + length + 1;
    return GPUMC_OK;
}

span mc_book_cells(const gpumc_book *book, size_t row) {
    size_t start = book_row_at(book, row)->start;
    size_t end = row + 1 < gpumc_book_size(book) ? book_row_at(book, row + 1)->start : book->cells.size;
    return (span){book->cells.bytes + start, end - start};
}

bool mc_next_cell(span *packed, book_cell *cell) {
    if (!packed->length)
        return false;
    cell_header header;
    memcpy(&header, packed->start, sizeof header);
    *cell = (book_cell){header.column,
                        header.holds_numbers,
                        header.is_canonical,
                        {packed->start + sizeof header, header.length}};
    *packed = span_after(*packed, sizeof header + cell->text.length + 1);
    return true;
}

bool mc_book_find_cell(const gpumc_book *book, size_t row, int column, book_cell *cell) {
    for (span packed = mc_book_cells(book, row); mc_next_cell(&packed, cell);)
        if (cell->column == column)
            return true;
    return false;
}

static gpumc_status replace_cell(gpumc_book *book, const char *column, book_cell cell) {
    size_t rows = gpumc_book_size(book);
    if (!rows)
        return mc_fail(GPUMC_INVALID, "the book has no trade to fill; call gpumc_book_add first");
    if (!column)
        return mc_fail(GPUMC_INVALID, "the column name is NULL");
    TRY(mc_book_column(book, mc_trim(span_of(column)), (book_origin){0}, &cell.column));
    book_file *file = (book_file *)mc_book_get_file(book, rows - 1);
    mc_record_number_marks(file, cell);
    memset((void *)file->format_cache, 0, sizeof file->format_cache);
    book_cell old;
    size_t old_start = 0, old_size = 0;
    if (mc_book_find_cell(book, rows - 1, cell.column, &old)) {
        old_start = (size_t)(old.text.start - book->cells.bytes) - sizeof(cell_header);
        old_size = sizeof(cell_header) + old.text.length + 1;
    }
    TRY(mc_book_append(book, cell));
    if (old_size) {
        book->cells.size -= old_size;
        char *gap = book->cells.bytes + old_start;
        memmove(gap, gap + old_size, book->cells.size - old_start);
    }
    return GPUMC_OK;
}

gpumc_status gpumc_book_set(gpumc_book *book, const char *column, const char *text) {
    return replace_cell(book, column, (book_cell){.text = mc_trim(span_of(text ? text : ""))});
}

gpumc_status gpumc_book_set_numbers(gpumc_book *book, const char *column, const double *values,
                                    size_t count) {
    if (count && !values)
        return mc_fail(GPUMC_INVALID, "the values are NULL");
    size_t bytes = count > MAX_LINE_BYTES ? SIZE_MAX : count * sizeof *values;
    return replace_cell(book, column,
                        (book_cell){.holds_numbers = true, .text = {(const char *)values, bytes}});
}

static gpumc_status add_row(gpumc_book *book, const char *const *cells) {
    TRY(mc_book_start_row(book, (book_origin){0}));
    for (; cells && cells[0]; cells += 2) {
        if (!cells[1])
            return mc_fail(GPUMC_INVALID, "the column '%s' has no text after it",
                           mc_excerpt(span_of(cells[0])).text);
        TRY(gpumc_book_set(book, cells[0], cells[1]));
    }
    return GPUMC_OK;
}

gpumc_status gpumc_book_add(gpumc_book *book, const char *const *cells) {
    if (!book)
        return mc_fail(GPUMC_INVALID, "the book is NULL");
    book_extent before = mc_book_extent(book);
    gpumc_status status = add_row(book, cells);
    if (status != GPUMC_OK)
        mc_book_truncate(book, before);
    return status;
}

bool mc_book_cell(const gpumc_book *book, size_t row, const char *column, book_cell *cell) {
    return mc_book_find_cell(book, row, mc_book_find_column(book, mc_trim(span_of(column))), cell);
}

const char *mc_book_own_name(const gpumc_book *book, int column) {
    size_t count;
    return mc_book_own_columns(book, &count)[column - COLUMN_COUNT].name;
}

const char *gpumc_book_text(const gpumc_book *book, size_t row, const char *column) {
    book_cell cell;
    bool found = column && row < gpumc_book_size(book) && mc_book_cell(book, row, column, &cell);
    return found && !cell.holds_numbers ? cell.text.start : "";
}

void mc_book_place(const gpumc_book *book, size_t row, char *text, size_t size) {
    book_origin origin = book_row_at(book, row)->origin;
    int used = origin.file ? snprintf(text, size, "%s %s %zu", origin.file->name, get_line_noun(origin.file),
                                      origin.line)
                           : snprintf(text, size, "trade %zu", row + 1);
    const char *id = gpumc_book_text(book, row, "id");
    if (*id && used >= 0 && (size_t)used < size)
        (void)snprintf(text + used, size - (size_t)used, " (id %s)", mc_excerpt(span_of(id)).text);
}
