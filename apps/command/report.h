/* Printing a command's results in the format and place that the user chose. All results pass through here. */
#ifndef GPUMC_COMMAND_REPORT_H
#define GPUMC_COMMAND_REPORT_H

#include "arguments.h"
#include "output.h"
#include "sheet.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } format;

typedef struct destination {
    format format;
    output output;
} destination;

typedef struct report {
    sheet rows;
    bool is_record;  /* one row, which is the whole JSON object and stands upright in a table */
    bool is_partial; /* so it must not replace a file */
    /* The rest may be nullptr. */
    void (*write_table)(const struct report *self, FILE *out);
    json_t *(*row_json)(const struct report *self, size_t row);
    void (*write_json_members)(const struct report *self, FILE *out); /* those after "results" */
} report;

/* Reads --format and --output. Close its output whatever the status. */
int destination_open(destination *self, const arguments *given);

/* Returns `run_status`, or EXIT_FAILURE if the run succeeded and the writing did not. */
int report_write(const report *self, const destination *to, int run_status);

#endif
