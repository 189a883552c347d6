/* Streams the XML parts of a zip archive through Expat. */
#ifndef GPUMC_INPUT_XLSX_ARCHIVE_H
#define GPUMC_INPUT_XLSX_ARCHIVE_H

#include "input/buffer.h"
#include "input/text.h"

typedef struct {
    struct zip *zip;
    const char *name; /* for messages */
} xlsx_archive;

/* `bytes` must outlive the archive. Close it whatever the status. */
[[nodiscard]] gpumc_status mc_open_archive(xlsx_archive *archive, span bytes, const char *name);
void mc_close_archive(xlsx_archive *archive);

/* Element and attribute names have no namespace prefix. */
typedef struct xml_handler {
    gpumc_status (*on_start)(struct xml_handler *self, const char *element, const char **attributes);
    /* May be nullptr. `text` is the character data since the last tag. */
    gpumc_status (*on_end)(struct xml_handler *self, const char *element, span text);
    bool is_done; /* set by a callback to skip the rest of the part */
} xml_handler;

[[nodiscard]] gpumc_status mc_parse_part(const xlsx_archive *archive, const char *path, xml_handler *handler);

/* "" if the attribute is absent. */
const char *mc_get_attribute(const char **attributes, const char *name);

static inline bool is_equal(const char *a, const char *b) {
    return a[0] == b[0] && strcmp(a, b) == 0;
}

#endif
