/* Finds a CSV file's header, below any titles, and the delimiter that it uses. */
#ifndef GPUMC_INPUT_CSV_LAYOUT_H
#define GPUMC_INPUT_CSV_LAYOUT_H

#include "input/text.h"
#include <gpumc/gpumc.h>

typedef struct {
    span table; /* the text from the header on */
    size_t header_line;
    char delimiter;
} csv_layout;

[[nodiscard]] gpumc_status mc_csv_layout(span text, const char *name, csv_layout *layout);

/* The next line with its ending, which is LF, CRLF or CR. */
bool mc_next_line(span *rest, span *line);

#endif
