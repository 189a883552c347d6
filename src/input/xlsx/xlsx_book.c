/* Fills a book from one sheet of an .xlsx workbook. */
#include "input/book_readers.h"
#include "input/table_reader.h"
#include "input/xlsx/sheet.h"

#include <strings.h>

/* A sheet that only describes the columns has one name in a row. */
enum { MIN_HEADER_NAMES = 3 };

typedef struct {
    sheet_visitor visitor;
    size_t row_count, header_index;
    struct {
        size_t number;
        cell_counts counts;
        bool has_payoff;
    } rows[MAX_HEADER_SEARCH_ROWS];
} header_search;

static gpumc_status count_cell(sheet_visitor *visitor, cell_position position, book_cell cell) {
    header_search *search = (header_search *)visitor;
    if (!search->row_count || search->rows[search->row_count - 1].number != position.row) {
        visitor->is_done = search->row_count == MAX_HEADER_SEARCH_ROWS;
        if (visitor->is_done)
            return GPUMC_OK;
        search->rows[search->row_count++].number = position.row;
    }
    const size_t index = search->row_count - 1;
    mc_count_cell(&search->rows[index].counts, cell.text);
    search->rows[index].has_payoff |= mc_same_name(cell.text, mc_columns[COLUMN_PAYOFF].name);
    if (search->rows[index].counts.known > search->rows[search->header_index].counts.known)
        search->header_index = index;
    return GPUMC_OK;
}

static gpumc_status find_header(const xlsx_workbook *workbook, const xlsx_sheet *sheet,
                                header_search *search) {
    *search = (header_search){.visitor = {.on_cell = count_cell}};
    return mc_visit_sheet(workbook, sheet, &search->visitor);
}

static void append_name(phrase *list, const char *name) {
    const size_t length = strlen(list->text);
    (void)snprintf(list->text + length, sizeof list->text - length, "%s'%.64s'", length ? ", " : "",
                   mc_excerpt(span_of(name)).text);
}

static gpumc_status select_sheet(const xlsx_workbook *workbook, const char *name,
                                 const xlsx_sheet **selected) {
    const xlsx_sheet *sheets = (const xlsx_sheet *)workbook->sheets.bytes;
    const size_t sheet_count = workbook->sheets.size / sizeof *sheets;
    phrase all_names = {""}, matching_names = {""};
    size_t match_count = 0;
    for (size_t i = 0; i < sheet_count; i++) {
        bool matches = name ? strcasecmp(name, sheets[i].name) == 0 : sheet_count == 1;
        if (!name && !matches && !sheets[i].is_hidden) {
            header_search search;
            TRY(find_header(workbook, &sheets[i], &search));
            matches = search.rows[search.header_index].has_payoff &&
                      search.rows[search.header_index].counts.known >= MIN_HEADER_NAMES;
        }
        append_name(&all_names, sheets[i].name);
        if (matches) {
            append_name(&matching_names, sheets[i].name);
            *selected = &sheets[i];
            match_count++;
        }
    }
    const char *file_name = workbook->archive.name;
    if (match_count > 1)
        return mc_fail(GPUMC_INVALID, "%s: the sheets %s each hold a book; choose one with --sheet",
                       file_name, matching_names.text);
    if (match_count)
        return GPUMC_OK;
    if (name)
        return mc_fail(GPUMC_INVALID, "%s: there is no sheet '%s'; the sheets are %s", file_name,
                       mc_excerpt(span_of(name)).text, all_names.text);
    return mc_fail(GPUMC_INVALID,
                   "%s: no visible sheet has a header with column names such as payoff, type and strike; the "
                   "sheets are %s",
                   file_name, sheet_count ? all_names.text : "none");
}

typedef struct {
    sheet_visitor visitor;
    table_reader table;
    size_t text_bytes;
} sheet_loader;

static gpumc_status load_cell(sheet_visitor *visitor, cell_position position, book_cell cell) {
    sheet_loader *loader = (sheet_loader *)visitor;
    loader->text_bytes += cell.text.length; /* shared strings can repeat without bound */
    if (loader->text_bytes > MAX_BOOK_BYTES)
        return mc_fail(GPUMC_INVALID, "%s: the cells are larger than the limit of %zu MiB",
                       loader->table.file->name, MAX_BOOK_BYTES / MEBIBYTES(1));
    return position.row < loader->table.header_line
               ? GPUMC_OK
               : mc_table_add_cell(&loader->table, position.row, position.column, cell);
}

/* Only the first row of a merged range stores its value, so the others would silently take the default. */
static gpumc_status check_merged_range(sheet_visitor *visitor, cell_position first, cell_position last) {
    const table_reader *table = &((sheet_loader *)visitor)->table;
    if (first.row <= table->header_line || first.row >= last.row || first.row >= table->started_line ||
        first.column >= table->column_count)
        return GPUMC_OK;
    const int column = table->columns[first.column];
    if (column < 0 || column >= COLUMN_COUNT || column == COLUMN_ID)
        return GPUMC_OK;
    return mc_fail(GPUMC_INVALID,
                   "%s rows %zu to %zu, column %s: the cells are merged; unmerge them and fill each row",
                   table->file->name, first.row, last.row, mc_columns[column].name);
}

static gpumc_status load_sheet(gpumc_book *book, const xlsx_workbook *workbook, const xlsx_sheet *sheet) {
    phrase name;
    (void)snprintf(name.text, sizeof name.text, "%.256s[%.64s]", workbook->archive.name,
                   mc_excerpt(span_of(sheet->name)).text);
    book_file *file = mc_book_add_file(book, name.text, FILE_DELIMITED);
    if (!file)
        return mc_out_of_memory();
    file->is_worksheet = true;
    header_search search;
    TRY(find_header(workbook, sheet, &search));
    if (!search.rows[search.header_index].counts.known)
        return mc_fail(GPUMC_INVALID,
                       "%s: no header found; a book starts with column names such as payoff, type and strike",
                       file->name);
    const size_t header_row = search.rows[search.header_index].number;
    for (size_t i = 0; i < search.header_index; i++)
        TRY(mc_check_title_row(search.rows[i].counts, (book_origin){file, search.rows[i].number},
                               header_row));
    sheet_loader loader = {.visitor = {.on_cell = load_cell, .on_merged_range = check_merged_range},
                           .table = {.book = book, .file = file, .header_line = header_row}};
    return mc_visit_sheet(workbook, sheet, &loader.visitor);
}

gpumc_status mc_read_xlsx_book(gpumc_book *book, span bytes, const char *name, const char *sheet_name) {
    xlsx_workbook workbook = {0};
    const xlsx_sheet *sheet = nullptr;
    gpumc_status status = mc_open_workbook(&workbook, bytes, name);
    if (status == GPUMC_OK)
        status = select_sheet(&workbook, sheet_name, &sheet);
    if (status == GPUMC_OK && sheet)
        status = load_sheet(book, &workbook, sheet);
    mc_close_workbook(&workbook);
    return status;
}
