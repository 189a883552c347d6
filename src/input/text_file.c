#include "input/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <sys/stat.h>

enum { CHUNK = 16384 };

typedef struct {
    FILE *file;
    const char *name;
    file_limits limits;
    buffer *text;
    char chunk[CHUNK];
    size_t waiting; /* bytes in `chunk` */
    size_t bytes_read, line_start;
} text_reader;

static size_t line_at(const buffer *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text->bytes[i] == '\n';
    return line;
}

static gpumc_status too_large(const text_reader *reader) {
    return mc_fail(GPUMC_INVALID, "%s: the file is larger than the limit of %zu MiB", reader->name,
                   reader->limits.file_bytes / MEBIBYTES(1));
}

static gpumc_status not_text(const text_reader *reader, size_t offset) {
    return mc_fail(GPUMC_INVALID, "%s line %zu: this is not text; save the file as text in UTF-8",
                   reader->name, line_at(reader->text, offset));
}

static gpumc_status fill_chunk(text_reader *reader) {
    size_t count = fread(reader->chunk + reader->waiting, 1, CHUNK - reader->waiting, reader->file);
    if (ferror(reader->file))
        return mc_fail(GPUMC_INVALID, "%s: cannot read it: %s", reader->name, strerror(errno));
    reader->waiting += count;
    reader->bytes_read += count;
    return reader->bytes_read > reader->limits.file_bytes ? too_large(reader) : GPUMC_OK;
}

static gpumc_status check_new_text(text_reader *reader, size_t first) {
    const buffer *text = reader->text;
    for (size_t i = first; i < text->size; i++) {
        if (!text->bytes[i])
            return not_text(reader, i);
        if (text->bytes[i] == '\n' || text->bytes[i] == '\r')
            reader->line_start = i + 1;
        else if (i - reader->line_start >= reader->limits.line_bytes)
            return mc_fail(GPUMC_INVALID, "%s line %zu: the line is longer than the limit of %zu MiB",
                           reader->name, line_at(text, i), reader->limits.line_bytes / MEBIBYTES(1));
    }
    return GPUMC_OK;
}

static gpumc_status convert_all(text_reader *reader, iconv_t converter) {
    buffer *text = reader->text;
    do {
        size_t first = text->size, room = 2 * reader->waiting;
        TRY(buffer_reserve(text, room));
        char *from = reader->chunk, *to = text->bytes + first;
        bool stopped = iconv(converter, &from, &reader->waiting, &to, &room) == (size_t)-1;
        /* A character cut by the end of the chunk waits for the next one. */
        bool broken = stopped && (errno != EINVAL || feof(reader->file));
        text->size = (size_t)(to - text->bytes);
        TRY(check_new_text(reader, first));
        if (broken)
            return not_text(reader, text->size);
        memmove(reader->chunk, from, reader->waiting);
        if (!feof(reader->file))
            TRY(fill_chunk(reader));
    } while (reader->waiting);
    return GPUMC_OK;
}

static gpumc_status copy_all(text_reader *reader, bool is_text) {
    buffer *text = reader->text;
    do {
        const size_t first = text->size;
        TRY(buffer_reserve(text, reader->waiting));
        memcpy(text->bytes + first, reader->chunk, reader->waiting);
        text->size += reader->waiting;
        reader->waiting = 0;
        if (is_text)
            TRY(check_new_text(reader, first));
        if (!feof(reader->file))
            TRY(fill_chunk(reader));
    } while (reader->waiting);
    return GPUMC_OK;
}

bool mc_is_zip_archive(span bytes) {
    return mc_take_prefix(&bytes, "PK\3\4");
}

static gpumc_status read_file(text_reader *reader, bool accepts_zip) {
    struct stat facts;
    if (fstat(fileno(reader->file), &facts) == 0 && (size_t)facts.st_size > reader->limits.file_bytes)
        return too_large(reader);
    TRY(fill_chunk(reader));

    span start = {reader->chunk, reader->waiting};
    if (accepts_zip && mc_is_zip_archive(start))
        return copy_all(reader, false);
    if (mc_is_zip_archive(start) || mc_take_prefix(&start, "\xD0\xCF\x11\xE0"))
        return mc_fail(GPUMC_INVALID, "%s: this is %s", reader->name,
                       accepts_zip
                           ? "an .xls or encrypted workbook; save it as .xlsx with no password, or as CSV"
                           : "a workbook or an archive; save it as text in UTF-8");
    const char *encoding = mc_take_prefix(&start, "\xFF\xFE")   ? "UTF-16LE"
                           : mc_take_prefix(&start, "\xFE\xFF") ? "UTF-16BE"
                                                                : nullptr;
    (void)mc_take_prefix(&start, "\ufeff");
    memmove(reader->chunk, start.start, start.length);
    reader->waiting = start.length;
    if (!encoding)
        return copy_all(reader, true);

    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return mc_fail(GPUMC_FAILED, "%s: cannot convert from %s: %s", reader->name, encoding,
                       strerror(errno));
    gpumc_status status = convert_all(reader, converter);
    (void)iconv_close(converter);
    return status;
}

gpumc_status mc_read_text_file(FILE *file, const char *name, file_limits limits, buffer *text) {
    return read_file(&(text_reader){.file = file, .name = name, .limits = limits, .text = text}, false);
}

gpumc_status mc_read_text_or_zip(FILE *file, const char *name, file_limits limits, buffer *content) {
    return read_file(&(text_reader){.file = file, .name = name, .limits = limits, .text = content}, true);
}
