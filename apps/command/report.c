#include "report.h"
#include "messages.h"
#include "team.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    const report *report;
    format format;
} formatted_report;

int destination_open(destination *self, const arguments *given) {
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_CSV] = "csv", [FORMAT_JSON] = "json"};
    const char *name = arguments_value(given, "format"), *path = arguments_value(given, "output");
    *self = (destination){.format = FORMAT_TABLE};
    while (name && strcasecmp(name, names[self->format]) != 0)
        if (self->format++ == FORMAT_JSON)
            return complain(EXIT_USAGE, "--format: '%s' is not table, csv or json", name);
    int status = output_open_text(&self->output, path);
    if (status || name)
        return status;
    const char *extension = path ? strrchr(path, '.') : nullptr;
    if (extension && strcasecmp(extension, ".json") == 0)
        self->format = FORMAT_JSON;
    else if (!self->output.stream || !isatty(fileno(self->output.stream)) || team_is_launched())
        self->format = FORMAT_CSV;
    return EXIT_SUCCESS;
}

/* Row by row, since Jansson's tree of a whole book would take gigabytes. */
static void write_json_rows(const report *self, FILE *out) {
    fputs("{\"results\": [", out);
    for (size_t row = 0; row < self->rows.row_count && !ferror(out); row++) {
        fputs(row ? ",\n  " : "\n  ", out);
        json_write(self->row_json ? self->row_json(self, row) : sheet_row_json(&self->rows, row), out);
    }
    fputs("\n]", out);
    if (self->write_json_members)
        self->write_json_members(self, out);
    fputs("}\n", out);
}

static void write_formatted(FILE *out, const void *content) {
    const formatted_report *job = content;
    const report *self = job->report;
    if (job->format == FORMAT_CSV) {
        sheet_write_csv(&self->rows, out);
    } else if (job->format == FORMAT_JSON && self->is_record) {
        json_write(sheet_row_json(&self->rows, 0), out);
        fputc('\n', out);
    } else if (job->format == FORMAT_JSON) {
        write_json_rows(self, out);
    } else if (self->write_table) {
        self->write_table(self, out);
    } else {
        (self->is_record ? sheet_write_upright : sheet_write_table)(&self->rows, out);
    }
}

int report_write(const report *self, const destination *to, int run_status) {
    const formatted_report job = {self, to->format};
    bool withheld = self->is_partial && to->output.target;
    int status = withheld ? EXIT_FAILURE : output_write(&to->output, write_formatted, &job);
    if (status && to->output.target) {
        complain(status, "%s is left as it was; the results go to standard output", to->output.name);
        output standard;
        output_open(&standard, nullptr);
        output_write(&standard, write_formatted, &job);
    }
    return run_status ? run_status : status;
}
