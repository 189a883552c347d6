#include "input/table_reader.h"

enum { UNNAMED = -1, MIN_CELLS_OF_A_TRADE = 5 };

void mc_count_cell(cell_counts *counts, span text) {
    counts->filled += text.length > 0;
    counts->numeric += text.length && is_digit(text.start[0]);
    counts->known += mc_find_name(text, NAMES_OF(mc_columns)) >= 0;
}

gpumc_status mc_check_title_row(cell_counts counts, book_origin origin, size_t header_line) {
    if (counts.filled < MIN_CELLS_OF_A_TRADE || counts.numeric <= 1)
        return GPUMC_OK;
    return mc_fail(GPUMC_INVALID, "%sthis looks like a trade, but the header is below, on %s %zu",
                   mc_origin_prefix(origin).text, get_line_noun(origin.file), header_line);
}

static gpumc_status name_column(table_reader *reader, size_t index, span name) {
    const book_origin header = {reader->file, reader->header_line};
    TRY(mc_book_column(reader->book, name, header, &reader->columns[index]));
    for (size_t i = 0; i < reader->column_count; i++)
        if (i != index && reader->columns[i] == reader->columns[index])
            return mc_fail(GPUMC_INVALID, "%sthe column '%s' comes twice, as columns %zu and %zu",
                           mc_origin_prefix(header).text, mc_excerpt(name).text, i + 1, index + 1);
    return GPUMC_OK;
}

static void extend_header(table_reader *reader, size_t index) {
    while (reader->column_count <= index && reader->column_count < MAX_COLUMNS)
        reader->columns[reader->column_count++] = UNNAMED;
}

static gpumc_status add_header_cell(table_reader *reader, size_t index, span name) {
    extend_header(reader, index);
    if (!name.length)
        return GPUMC_OK;
    if (index >= MAX_COLUMNS)
        return mc_fail(GPUMC_INVALID, "%smore columns than the limit of %d",
                       mc_origin_prefix((book_origin){reader->file, reader->header_line}).text, MAX_COLUMNS);
    return name_column(reader, index, name);
}

gpumc_status mc_table_add_cell(table_reader *reader, size_t line, size_t index, book_cell cell) {
    if (line == reader->header_line)
        return add_header_cell(reader, index, cell.text);
    if (!cell.text.length || (line == reader->started_line && reader->row_overflowed))
        return GPUMC_OK;
    if (line != reader->started_line)
        TRY(mc_book_start_row(reader->book, (book_origin){reader->file, line}));
    reader->started_line = line;
    if (reader->file->is_worksheet) /* a sheet does not store its header's empty cells */
        extend_header(reader, index);
    reader->row_overflowed = index >= reader->column_count;
    if (!reader->row_overflowed && reader->columns[index] == UNNAMED) {
        char name[32]; /* a name lets --keep pass over it */
        (void)snprintf(name, sizeof name, "unnamed_%zu", index + 1);
        TRY(name_column(reader, index, span_of(name)));
    }
    cell.column = reader->row_overflowed ? COLUMN_BEYOND_HEADER : reader->columns[index];
    mc_record_number_marks(reader->file, cell);
    return mc_book_append(reader->book, cell);
}
