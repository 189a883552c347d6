#include "input/xlsx/sheet.h"

#include "input/numbers.h"
#include "input/xlsx/cell_format.h"

enum { MAX_COLUMN_LETTERS = 3 };

typedef enum { TYPE_NUMBER, TYPE_SHARED_STRING, TYPE_BOOLEAN, TYPE_TEXT } cell_type;

typedef struct {
    xml_handler handler;
    const xlsx_workbook *workbook;
    const xlsx_sheet *sheet;
    sheet_visitor *visitor;
    cell_position next, current;
    cell_type type;
    cell_format format;
    bool has_formula;
    buffer value;
    string_collector string;
} sheet_reader;

static gpumc_status refuse_cell(const sheet_reader *reader, const char *cause) {
    return mc_fail(GPUMC_INVALID, "%s: not a valid .xlsx workbook: sheet %s row %zu: %s",
                   reader->workbook->archive.name, mc_excerpt(span_of(reader->sheet->name)).text,
                   reader->next.row, cause);
}

/* Parses a reference such as "AB12". */
static cell_position parse_reference(const char *text) {
    size_t column = 0;
    for (int i = 0; i < MAX_COLUMN_LETTERS && *text >= 'A' && *text <= 'Z'; i++)
        column = 26 * column + (size_t)(*text++ - 'A') + 1;
    return (cell_position){strtoul(text, nullptr, 10), column ? column - 1 : 0};
}

static gpumc_status start_row(sheet_reader *reader, const char **attributes) {
    const char *number = mc_get_attribute(attributes, "r");
    const size_t row = *number ? strtoul(number, nullptr, 10) : reader->next.row + 1;
    if (row <= reader->next.row)
        return refuse_cell(reader, "the rows are out of order");
    reader->next = (cell_position){row, 0};
    return GPUMC_OK;
}

static gpumc_status start_cell(sheet_reader *reader, const char **attributes) {
    const char *reference = mc_get_attribute(attributes, "r"), *type = mc_get_attribute(attributes, "t");
    reader->current = (cell_position){reader->next.row,
                                      *reference ? parse_reference(reference).column : reader->next.column};
    if (!reader->next.row || reader->current.column < reader->next.column)
        return refuse_cell(reader, "the cells are out of order");
    reader->next.column = reader->current.column + 1;
    reader->type = !*type || is_equal(type, "n") ? TYPE_NUMBER
                   : is_equal(type, "s")         ? TYPE_SHARED_STRING
                   : is_equal(type, "b")         ? TYPE_BOOLEAN
                                                 : TYPE_TEXT;
    const buffer *formats = &reader->workbook->style_formats;
    const size_t style = strtoul(mc_get_attribute(attributes, "s"), nullptr, 10);
    reader->format = style < formats->size ? (cell_format)formats->bytes[style] : FORMAT_NUMBER;
    reader->has_formula = false;
    reader->value.size = 0;
    return GPUMC_OK;
}

static gpumc_status on_start(xml_handler *handler, const char *element, const char **attributes) {
    sheet_reader *reader = (sheet_reader *)handler;
    if (is_equal(element, "c"))
        return start_cell(reader, attributes);
    if (is_equal(element, "row"))
        return start_row(reader, attributes);
    reader->has_formula |= is_equal(element, "f");
    mc_start_string_element(&reader->string, element);
    if (!is_equal(element, "mergeCell") || !reader->visitor->on_merged_range)
        return GPUMC_OK;
    const char *first = mc_get_attribute(attributes, "ref"), *colon = strchr(first, ':');
    return reader->visitor->on_merged_range(reader->visitor, parse_reference(first),
                                            parse_reference(colon ? colon + 1 : first));
}

static gpumc_status find_shared_string(const sheet_reader *reader, span *text) {
    const xlsx_workbook *workbook = reader->workbook;
    uint64_t index;
    if (!mc_parse_whole(*text, &index) || index >= workbook->shared_offsets.size / sizeof(uint32_t))
        return refuse_cell(reader, "a shared string is missing");
    *text = mc_trim(
        span_of(workbook->shared_text.bytes + ((const uint32_t *)workbook->shared_offsets.bytes)[index]));
    return GPUMC_OK;
}

/* A program that writes a formula without evaluating it stores no value, or 0. */
static bool lacks_cached_value(const sheet_reader *reader, span text) {
    return reader->has_formula && reader->type == TYPE_NUMBER &&
           (!text.length ||
            (reader->workbook->needs_recalculation && text.length == 1 && text.start[0] == '0'));
}

static gpumc_status end_cell(sheet_reader *reader) {
    book_cell cell = {.text = mc_trim((span){reader->value.bytes, reader->value.size})};
    phrase formatted;
    double number;
    if (lacks_cached_value(reader, cell.text)) {
        cell.text = span_of("#UNCALCULATED_FORMULA"); /* an error in any column that a trade reads */
    } else if (!cell.text.length) {
        return GPUMC_OK;
    } else if (reader->type == TYPE_SHARED_STRING) {
        TRY(find_shared_string(reader, &cell.text));
    } else if (reader->type == TYPE_BOOLEAN) {
        cell.text = span_of(mc_parse_switch(cell.text) == 1 ? "TRUE" : "FALSE");
    } else if (reader->type == TYPE_NUMBER && !mc_parse_number(cell.text, DECIMAL_POINT, &number)) {
        formatted = mc_format_cell_number(number, reader->format, reader->workbook->uses_1904_epoch);
        cell = (book_cell){.is_canonical = true, .text = span_of(formatted.text)};
    }
    if (cell.text.length)
        TRY(reader->visitor->on_cell(reader->visitor, reader->current, cell));
    reader->handler.is_done = reader->visitor->is_done;
    return GPUMC_OK;
}

static gpumc_status on_end(xml_handler *handler, const char *element, span text) {
    sheet_reader *reader = (sheet_reader *)handler;
    if (is_equal(element, "c"))
        return end_cell(reader);
    return is_equal(element, "v") ? buffer_append(&reader->value, text.start, text.length)
                                  : mc_end_string_element(&reader->string, element, text);
}

gpumc_status mc_visit_sheet(const xlsx_workbook *workbook, const xlsx_sheet *sheet, sheet_visitor *visitor) {
    sheet_reader reader = {.handler = {.on_start = on_start, .on_end = on_end},
                           .workbook = workbook,
                           .sheet = sheet,
                           .visitor = visitor};
    reader.string.output = &reader.value;
    const gpumc_status status = mc_parse_part(&workbook->archive, sheet->path, &reader.handler);
    free(reader.value.bytes);
    return status;
}
