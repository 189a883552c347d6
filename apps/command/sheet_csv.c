#include "messages.h"
#include "sheet.h"

#include <csv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_plain_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "+-.0123456789eE")];
}

static bool would_run_as_formula(const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    return first && strchr("=+-@", first) && !is_plain_number(text);
}

static void write_text(const char *text, FILE *out) {
    char *guarded = would_run_as_formula(text) ? formatted("'%s", text) : nullptr;
    const char *safe = guarded ? guarded : text;
    if (strpbrk(safe, ",\"\r\n;\t"))
        csv_fwrite(out, safe, strlen(safe));
    else
        fputs(safe, out);
    free(guarded);
}

static void write_exactly(double number, FILE *out) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", DBL_DIG, number);
    if (strtod(text, nullptr) != number)
        snprintf(text, sizeof text, "%.*g", DBL_DECIMAL_DIG, number);
    fputs(text, out);
}

static void write_list(const double *numbers, size_t count, FILE *out) {
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= !isnan(numbers[i]);
    for (size_t i = 0; any && i < count; i++) {
        /* Without a space in front, a spreadsheet would work out "-0.3 -0.2" as -0.5. */
        if (i > 0 || (count > 1 && signbit(numbers[0])))
            fputc(' ', out);
        write_exactly(numbers[i], out);
    }
}

static void write_cell(cell self, FILE *out) {
    if (self.kind == CELL_TEXT)
        write_text(self.text, out);
    else if (self.kind == CELL_COUNT)
        fprintf(out, "%" PRIu64, self.count);
    else if (self.kind == CELL_NUMBER)
        write_list(&self.number, 1, out);
    else if (self.kind == CELL_LIST)
        write_list(self.numbers, self.count, out);
}

void sheet_write_csv(const sheet *self, FILE *out) {
    for (size_t line = 0; line <= self->row_count && !ferror(out); line++)
        for (size_t i = 0; i < self->column_count; i++) {
            write_cell(line ? self->cell_at(self->source, line - 1, i) : text_cell(self->columns[i].name),
                       out);
            fputc(i + 1 < self->column_count ? ',' : '\n', out);
        }
}
