#include "input/book_readers.h"

static gpumc_status read_bytes(gpumc_book *book, span bytes, const char *name, const char *sheet) {
    if (mc_is_zip_archive(bytes))
        return mc_read_xlsx_book(book, bytes, name, sheet);
    if (sheet)
        return mc_fail(GPUMC_INVALID, "%s: the sheet '%s' is requested, but this is not an .xlsx workbook",
                       name, mc_excerpt(span_of(sheet)).text);
    return mc_read_csv_book(book, bytes, name);
}

gpumc_status gpumc_book_read(gpumc_book *book, FILE *file, const char *name, const char *sheet) {
    if (!book || !file)
        return mc_fail(GPUMC_INVALID, "the book or the file is NULL");
    name = name ? name : "the book";
    const book_extent before = mc_book_extent(book);
    buffer content = {0};
    gpumc_status status =
        mc_read_text_or_zip(file, name, (file_limits){MAX_BOOK_BYTES, MAX_LINE_BYTES}, &content);
    if (status == GPUMC_OK)
        status = read_bytes(book, (span){content.bytes, content.size}, name, sheet);
    free(content.bytes);
    if (status != GPUMC_OK)
        mc_book_truncate(book, before);
    return status;
}

gpumc_status gpumc_book_read_csv(gpumc_book *book, FILE *file, const char *name) {
    return gpumc_book_read(book, file, name, nullptr);
}
