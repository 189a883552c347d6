#include "input/xlsx/workbook.h"

#include "input/xlsx/cell_format.h"
#include <limits.h>

/* Excel's own limits are far lower; these bound the linear searches. */
enum { MAX_RELATIONSHIPS = 10000, MAX_FORMAT_ID = 65535 };

void mc_start_string_element(string_collector *self, const char *element) {
    self->in_phonetic_run |= is_equal(element, "rPh");
}

gpumc_status mc_end_string_element(string_collector *self, const char *element, span text) {
    self->in_phonetic_run &= !is_equal(element, "rPh");
    if (self->in_phonetic_run || !is_equal(element, "t"))
        return GPUMC_OK;
    TRY(buffer_reserve(self->output, text.length));
    while (text.length) {
        /* Control characters and the underscore are escaped, as in _x000D_. */
        char c = text.start[0];
        size_t length = 1;
        if (c == '_' && text.length >= 7 && memcmp(text.start, "_x00", 4) == 0 && text.start[6] == '_') {
            char *end;
            const long code = strtol(text.start + 4, &end, 16);
            if (end == text.start + 6 && code > 0 && code < 0x80) {
                c = (char)code;
                length = 7;
            }
        }
        self->output->bytes[self->output->size++] = c;
        text = span_after(text, length);
    }
    return GPUMC_OK;
}

typedef struct {
    const char *id, *type, *path;
} relationship;

typedef struct {
    xml_handler handler;
    xlsx_workbook *workbook;
    span directory;       /* that relationships' targets are relative to */
    buffer relationships; /* of relationship */
    string_collector string;
    cell_format *formats_by_id;
    bool in_number_formats, in_cell_styles;
} workbook_reader;

static const char *copy_text(workbook_reader *reader, span prefix, const char *text) {
    char *copy = ARENA_NEW(&reader->workbook->pool, char, prefix.length + strlen(text) + 1);
    if (copy)
        (void)stpcpy(mempcpy(copy, prefix.start, prefix.length), text);
    return copy;
}

static gpumc_status check_count(const workbook_reader *reader, size_t count) {
    return count < MAX_RELATIONSHIPS
               ? GPUMC_OK
               : mc_fail(GPUMC_INVALID, "%s: the workbook has more sheets or parts than the limit of %d",
                         reader->workbook->archive.name, MAX_RELATIONSHIPS);
}

static gpumc_status on_relationship(xml_handler *handler, const char *element, const char **attributes) {
    workbook_reader *reader = (workbook_reader *)handler;
    if (!is_equal(element, "Relationship"))
        return GPUMC_OK;
    TRY(check_count(reader, reader->relationships.size / sizeof(relationship)));
    const char *type = strrchr(mc_get_attribute(attributes, "Type"), '/'),
               *target = mc_get_attribute(attributes, "Target");
    const span none = span_of("");
    const relationship added = {copy_text(reader, none, mc_get_attribute(attributes, "Id")),
                                copy_text(reader, none, type ? type + 1 : ""),
                                *target == '/' ? copy_text(reader, none, target + 1)
                                               : copy_text(reader, reader->directory, target)};
    if (!added.id || !added.type || !added.path)
        return mc_out_of_memory();
    return buffer_append(&reader->relationships, &added, sizeof added);
}

/* The path of the first part of that type, and of that id unless it is nullptr. nullptr if there is none. */
static const char *find_part(const workbook_reader *reader, const char *type, const char *id) {
    const relationship *all = (const relationship *)reader->relationships.bytes;
    for (size_t i = 0; i < reader->relationships.size / sizeof *all; i++)
        if (is_equal(all[i].type, type) && (!id || is_equal(all[i].id, id)))
            return all[i].path;
    return nullptr;
}

static bool get_flag(const char **attributes, const char *name) {
    return mc_parse_switch(span_of(mc_get_attribute(attributes, name))) == 1;
}

static gpumc_status on_workbook_element(xml_handler *handler, const char *element, const char **attributes) {
    workbook_reader *reader = (workbook_reader *)handler;
    xlsx_workbook *workbook = reader->workbook;
    workbook->uses_1904_epoch |= is_equal(element, "workbookPr") && get_flag(attributes, "date1904");
    workbook->needs_recalculation |= is_equal(element, "calcPr") && get_flag(attributes, "fullCalcOnLoad");
    const char *path = is_equal(element, "sheet")
                           ? find_part(reader, "worksheet", mc_get_attribute(attributes, "id"))
                           : nullptr;
    if (!path) /* chart sheets have no cells */
        return GPUMC_OK;
    TRY(check_count(reader, workbook->sheets.size / sizeof(xlsx_sheet)));
    const char *state = mc_get_attribute(attributes, "state");
    const xlsx_sheet sheet = {copy_text(reader, span_of(""), mc_get_attribute(attributes, "name")), path,
                              *state && !is_equal(state, "visible")};
    return sheet.name ? buffer_append(&workbook->sheets, &sheet, sizeof sheet) : mc_out_of_memory();
}

static gpumc_status on_string_start(xml_handler *handler, const char *element, const char **) {
    workbook_reader *reader = (workbook_reader *)handler;
    mc_start_string_element(&reader->string, element);
    const uint32_t offset = (uint32_t)reader->workbook->shared_text.size;
    return is_equal(element, "si") ? buffer_append(&reader->workbook->shared_offsets, &offset, sizeof offset)
                                   : GPUMC_OK;
}

static gpumc_status on_string_end(xml_handler *handler, const char *element, span text) {
    workbook_reader *reader = (workbook_reader *)handler;
    return is_equal(element, "si") ? buffer_append(reader->string.output, "", 1)
                                   : mc_end_string_element(&reader->string, element, text);
}

static gpumc_status on_style_start(xml_handler *handler, const char *element, const char **attributes) {
    workbook_reader *reader = (workbook_reader *)handler;
    reader->in_number_formats |= is_equal(element, "numFmts");
    reader->in_cell_styles |= is_equal(element, "cellXfs");
    unsigned long id = strtoul(mc_get_attribute(attributes, "numFmtId"), nullptr, 10);
    id = id <= MAX_FORMAT_ID ? id : MAX_FORMAT_ID;
    if (reader->in_number_formats && is_equal(element, "numFmt"))
        reader->formats_by_id[id] = mc_classify_format_code(mc_get_attribute(attributes, "formatCode"));
    if (reader->in_cell_styles && is_equal(element, "xf"))
        return buffer_append(&reader->workbook->style_formats, &reader->formats_by_id[id],
                             sizeof(cell_format));
    return GPUMC_OK;
}

static gpumc_status on_style_end(xml_handler *handler, const char *element, span) {
    ((workbook_reader *)handler)->in_number_formats &= !is_equal(element, "numFmts");
    handler->is_done = is_equal(element, "cellXfs");
    return GPUMC_OK;
}

/* An absent part is skipped. */
static gpumc_status parse_part(workbook_reader *reader, const char *path, xml_handler handler) {
    reader->handler = handler;
    return path ? mc_parse_part(&reader->workbook->archive, path, &reader->handler) : GPUMC_OK;
}

static gpumc_status read_styles(workbook_reader *reader) {
    reader->formats_by_id = ARENA_NEW(&reader->workbook->pool, cell_format, MAX_FORMAT_ID + 1);
    if (!reader->formats_by_id)
        return mc_out_of_memory();
    for (unsigned long id = 0; id <= UCHAR_MAX; id++)
        reader->formats_by_id[id] = mc_classify_builtin_format(id);
    return parse_part(reader, find_part(reader, "styles", nullptr),
                      (xml_handler){.on_start = on_style_start, .on_end = on_style_end});
}

static gpumc_status read_parts(workbook_reader *reader) {
    TRY(parse_part(reader, "_rels/.rels", (xml_handler){.on_start = on_relationship}));
    const char *path = find_part(reader, "officeDocument", nullptr);
    span suffix = span_of(path ? path : "");
    if (!path || !mc_take_suffix(&suffix, ".xml"))
        return mc_fail(GPUMC_INVALID, "%s: not an .xlsx workbook; save the book as .xlsx or CSV",
                       reader->workbook->archive.name);
    const char *slash = strrchr(path, '/'), *file_name = slash ? slash + 1 : path;
    reader->directory = (span){path, (size_t)(file_name - path)};
    phrase relationships_path;
    (void)snprintf(relationships_path.text, sizeof relationships_path.text, "%.*s_rels/%s.rels",
                   (int)reader->directory.length, path, file_name);
    reader->relationships.size = 0;
    TRY(parse_part(reader, relationships_path.text, (xml_handler){.on_start = on_relationship}));
    TRY(parse_part(reader, path, (xml_handler){.on_start = on_workbook_element}));
    TRY(parse_part(reader, find_part(reader, "sharedStrings", nullptr),
                   (xml_handler){.on_start = on_string_start, .on_end = on_string_end}));
    return read_styles(reader);
}

gpumc_status mc_open_workbook(xlsx_workbook *workbook, span bytes, const char *name) {
    TRY(mc_open_archive(&workbook->archive, bytes, name));
    workbook_reader reader = {
        .workbook = workbook, .directory = span_of(""), .string = {.output = &workbook->shared_text}};
    const gpumc_status status = read_parts(&reader);
    free(reader.relationships.bytes);
    return status;
}

void mc_close_workbook(xlsx_workbook *workbook) {
    mc_close_archive(&workbook->archive);
    mc_arena_free(&workbook->pool);
    free(workbook->sheets.bytes);
    free(workbook->shared_text.bytes);
    free(workbook->shared_offsets.bytes);
    free(workbook->style_formats.bytes);
}
