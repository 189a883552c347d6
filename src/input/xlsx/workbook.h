/* The parts of an .xlsx workbook that its sheets share. */
#ifndef GPUMC_INPUT_XLSX_WORKBOOK_H
#define GPUMC_INPUT_XLSX_WORKBOOK_H

#include "arena.h"
#include "input/xlsx/archive.h"

typedef struct {
    const char *name, *path;
    bool is_hidden;
} xlsx_sheet;

typedef struct {
    xlsx_archive archive;
    arena pool;
    buffer sheets;         /* of xlsx_sheet */
    buffer shared_text;    /* the shared strings, each with a NUL */
    buffer shared_offsets; /* of uint32_t, into shared_text */
    buffer style_formats;  /* of cell_format, by style index */
    bool uses_1904_epoch;
    bool needs_recalculation; /* its writer stored placeholders for the formulas' values */
} xlsx_workbook;

/* `workbook` starts zeroed. Close it whatever the status. */
[[nodiscard]] gpumc_status mc_open_workbook(xlsx_workbook *workbook, span bytes, const char *name);
void mc_close_workbook(xlsx_workbook *workbook);

/* Collects a string from its <t> elements, without the phonetic hints in <rPh>. */
typedef struct {
    buffer *output;
    bool in_phonetic_run;
} string_collector;

void mc_start_string_element(string_collector *self, const char *element);
[[nodiscard]] gpumc_status mc_end_string_element(string_collector *self, const char *element, span text);

#endif
