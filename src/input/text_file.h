/* Reads a whole file as text. */
#ifndef GPUMC_INPUT_TEXT_FILE_H
#define GPUMC_INPUT_TEXT_FILE_H

#include "input/buffer.h"
#include "input/text.h"

#define MEBIBYTES(count) ((size_t)(count) << 20)

typedef struct {
    size_t file_bytes, line_bytes;
} file_limits;

/* UTF-16 with a byte-order mark is converted to UTF-8; other text is opaque bytes. `text` starts empty and
 * ends up without the mark or any NUL. The caller frees it, whatever the status. */
[[nodiscard]] gpumc_status mc_read_text_file(FILE *file, const char *name, file_limits limits, buffer *text);

/* The same, but a zip archive is read unchanged. */
[[nodiscard]] gpumc_status mc_read_text_or_zip(FILE *file, const char *name, file_limits limits,
                                               buffer *content);
bool mc_is_zip_archive(span bytes);

#endif
