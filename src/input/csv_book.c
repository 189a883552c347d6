/* Fills a book from a CSV file. */
#include "input/book_readers.h"
#include "input/csv_layout.h"
#include "input/table_reader.h"

#include <csv.h>

enum { PARSER_GROWTH = 1 << 16 };

typedef struct {
    table_reader table;
    gpumc_status status;
    size_t line, row_line, field;
    bool row_ended;
} csv_reader;

static void on_cell(void *bytes, size_t length, void *context) {
    csv_reader *reader = context;
    const book_cell cell = {.text = length ? mc_trim((span){bytes, length}) : span_of("")};
    if (reader->status == GPUMC_OK)
        reader->status = mc_table_add_cell(&reader->table, reader->row_line, reader->field, cell);
    reader->field++;
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    csv_reader *reader = context;
    reader->row_ended = true;
    reader->field = 0;
}

static gpumc_status parser_fault(const csv_reader *reader, struct csv_parser *parser) {
    if (csv_error(parser) != CSV_EPARSE)
        return mc_out_of_memory();
    return mc_fail(
        GPUMC_INVALID,
        "%s line %zu, column %zu: a quote (\") is out of place or never closed; put the whole cell in "
        "quotes, and double those inside it",
        reader->table.file->name, reader->row_line, reader->field + 1);
}

/* libcsv does not count lines, so it gets them one at a time. */
static gpumc_status parse_lines(csv_reader *reader, struct csv_parser *parser, span table) {
    for (span line; mc_next_line(&table, &line); reader->line++) {
        if (reader->row_ended)
            reader->row_line = reader->line;
        reader->row_ended = false;
        size_t parsed = csv_parse(parser, line.start, line.length, on_cell, on_row_end, reader);
        TRY(reader->status);
        if (parsed != line.length)
            return parser_fault(reader, parser);
    }
    return csv_fini(parser, on_cell, on_row_end, reader) ? parser_fault(reader, parser) : reader->status;
}

gpumc_status mc_read_csv_book(gpumc_book *book, span text, const char *name) {
    csv_layout layout;
    TRY(mc_csv_layout(text, name, &layout));
    book_file *file = mc_book_add_file(book, name, layout.delimiter == ',' ? FILE_COMMAS : FILE_DELIMITED);
    struct csv_parser parser;
    if (!file || csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0)
        return mc_out_of_memory();
    csv_set_delim(&parser, (unsigned char)layout.delimiter);
    csv_set_blk_size(&parser, PARSER_GROWTH);
    csv_reader reader = {.table = {.book = book, .file = file, .header_line = layout.header_line},
                         .line = layout.header_line,
                         .row_ended = true};
    gpumc_status status = parse_lines(&reader, &parser, layout.table);
    csv_free(&parser);
    return status;
}
