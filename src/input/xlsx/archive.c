#include "input/xlsx/archive.h"

#include "input/book.h"
#include <expat.h>
#include <zip.h>

enum { CHUNK_BYTES = 1 << 16 };

gpumc_status mc_open_archive(xlsx_archive *archive, span bytes, const char *name) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes.start, bytes.length, 0, &error);
    *archive = (xlsx_archive){source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr, name};
    gpumc_status status = GPUMC_OK;
    if (!archive->zip) {
        zip_source_free(source);
        status = zip_error_code_zip(&error) == ZIP_ER_MEMORY
                     ? mc_out_of_memory()
                     : mc_fail(GPUMC_INVALID, "%s: the workbook is truncated or corrupt: %s", name,
                               zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    return status;
}

void mc_close_archive(xlsx_archive *archive) {
    if (archive->zip)
        zip_discard(archive->zip);
}

static const char *strip_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *mc_get_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (is_equal(strip_prefix(attributes[0]), name))
            return attributes[1];
    return "";
}

typedef struct {
    const xlsx_archive *archive;
    const char *path;
    xml_handler *handler;
    XML_Parser parser;
    buffer text;
    gpumc_status status;
} part_parser;

static gpumc_status refuse_part(const part_parser *self, const char *cause) {
    return mc_fail(GPUMC_INVALID, "%s: not a valid .xlsx workbook: %s: %s", self->archive->name,
                   mc_excerpt(span_of(self->path)).text, cause);
}

static bool is_active(const part_parser *self) {
    return self->status == GPUMC_OK && !self->handler->is_done;
}

static void on_start(void *context, const char *element, const char **attributes) {
    part_parser *self = context;
    if (is_active(self))
        self->status = self->handler->on_start(self->handler, strip_prefix(element), attributes);
    self->text.size = 0;
}

static void on_end(void *context, const char *element) {
    part_parser *self = context;
    if (is_active(self) && self->handler->on_end)
        self->status = self->handler->on_end(self->handler, strip_prefix(element),
                                             (span){self->text.bytes, self->text.size});
    self->text.size = 0;
}

static void on_text(void *context, const char *text, int length) {
    part_parser *self = context;
    if (is_active(self))
        self->status = self->text.size > MAX_LINE_BYTES
                           ? refuse_part(self, "a cell is larger than the limit of 32 MiB")
                           : buffer_append(&self->text, text, (size_t)length);
}

/* The format forbids a DTD, and its entities could expand past the size limits. */
static void on_doctype(void *context, const char *, const char *, const char *, int) {
    part_parser *self = context;
    self->status = refuse_part(self, "it has a document type declaration");
    (void)XML_StopParser(self->parser, XML_FALSE);
}

static gpumc_status parse_chunks(part_parser *self, zip_file_t *file) {
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, on_start, on_end);
    XML_SetCharacterDataHandler(self->parser, on_text);
    XML_SetStartDoctypeDeclHandler(self->parser, on_doctype);
    TRY(buffer_reserve(&self->text, 0));
    for (size_t total_bytes = 0; is_active(self);) {
        void *chunk = XML_GetBuffer(self->parser, CHUNK_BYTES);
        if (!chunk)
            return mc_out_of_memory();
        const zip_int64_t length = zip_fread(file, chunk, CHUNK_BYTES);
        if (length < 0)
            return refuse_part(self, zip_file_strerror(file));
        total_bytes += (size_t)length;
        if (total_bytes > MAX_BOOK_BYTES) /* the size in the archive's directory may be wrong */
            return refuse_part(self, "it is larger than its declared size");
        if (XML_ParseBuffer(self->parser, (int)length, length == 0) != XML_STATUS_OK && is_active(self))
            return XML_GetErrorCode(self->parser) == XML_ERROR_NO_MEMORY
                       ? mc_out_of_memory()
                       : refuse_part(self, XML_ErrorString(XML_GetErrorCode(self->parser)));
        if (length == 0)
            break;
    }
    return self->status;
}

gpumc_status mc_parse_part(const xlsx_archive *archive, const char *path, xml_handler *handler) {
    part_parser self = {.archive = archive, .path = path, .handler = handler};
    zip_stat_t entry;
    if (zip_stat(archive->zip, path, ZIP_FL_NOCASE, &entry) != 0)
        return refuse_part(&self, "the part is missing; save the book as .xlsx or CSV");
    if (entry.size > MAX_BOOK_BYTES)
        return mc_fail(GPUMC_INVALID, "%s: uncompressed, %s is larger than the limit of %zu MiB",
                       archive->name, mc_excerpt(span_of(path)).text, MAX_BOOK_BYTES / MEBIBYTES(1));
    zip_file_t *file = zip_fopen_index(archive->zip, entry.index, 0);
    if (!file)
        return refuse_part(&self, zip_strerror(archive->zip));
    self.parser = XML_ParserCreate(nullptr);
    const gpumc_status status = self.parser ? parse_chunks(&self, file) : mc_out_of_memory();
    XML_ParserFree(self.parser);
    (void)zip_fclose(file);
    free(self.text.bytes);
    return status;
}
