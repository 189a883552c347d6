#include "messages.h"
#include "sheet.h"
#include "text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2, WIDEST_ALIGNED = 60 };

static int exponent_of(double number) {
    return (int)floor(log10(fabs(number)));
}

/* Two digits of the error, and the number down to the same place. A negative error means that it has none. */
static void write_estimate(double number, double error, FILE *out) {
    if (error < 0) {
        fprintf(out, fabs(number) >= 100 && fabs(number) < 1e9 ? "%.0f" : "%.3g", number);
    } else if (error == 0 || !isfinite(error) || !isfinite(number)) {
        fprintf(out, isnan(error) ? "%.15g" : "%.15g ± %g", number, error);
    } else if (error >= 1e-9 && error < 1e9) {
        int decimals = error < 10 ? 1 - exponent_of(error) : 0;
        fprintf(out, "%.*f ± %.*f", decimals, number, decimals, error);
    } else {
        int digits = fabs(number) > error ? exponent_of(number) - exponent_of(error) + 2 : 2;
        fprintf(out, "%.*g ± %.1e", digits < DBL_DECIMAL_DIG ? digits : DBL_DECIMAL_DIG, number, error);
    }
}

char *cell_shown(cell self) {
    if (self.kind == CELL_TEXT)
        return text_printable(self.text);
    char *text = nullptr;
    size_t size;
    FILE *out = allocated(open_memstream(&text, &size));
    if (self.kind == CELL_COUNT)
        fprintf(out, "%" PRIu64, self.count);
    else if (self.kind == CELL_NUMBER)
        write_estimate(self.number, self.error, out);
    for (size_t i = 0; self.kind == CELL_LIST && i < self.count; i++) {
        fputs(i ? ", " : "", out);
        write_estimate(self.numbers[i], self.errors ? self.errors[i] : -1, out);
    }
    fclose(out);
    return allocated(text);
}

/* Line 0 is the header. */
static char *shown_at(const sheet *self, size_t line, size_t i) {
    return cell_shown(line ? self->cell_at(self->source, line - 1, i) : text_cell(self->columns[i].name));
}

/* 0 for a column that is empty or left out. */
static size_t column_width(const sheet *self, size_t i) {
    size_t widest = 0;
    for (size_t line = 1; line <= self->row_count && !self->columns[i].is_error; line++) {
        char *text = shown_at(self, line, i);
        size_t width = text_width(text);
        widest = width > widest ? width : widest;
        free(text);
    }
    size_t heading = text_width(self->columns[i].name);
    return widest && widest < heading ? heading : widest < WIDEST_ALIGNED ? widest : WIDEST_ALIGNED;
}

void sheet_write_table(const sheet *self, FILE *out) {
    size_t *widths = allocated(calloc(self->column_count, sizeof *widths));
    for (size_t i = 0; i < self->column_count; i++)
        widths[i] = column_width(self, i);
    for (size_t line = 0; line <= self->row_count && !ferror(out); line++) {
        size_t owed = 0; /* spaces are printed only when something follows them */
        for (size_t i = 0; i < self->column_count; i++) {
            if (!widths[i])
                continue;
            char *text = shown_at(self, line, i);
            size_t width = text_width(text), padding = width < widths[i] ? widths[i] - width : 0;
            size_t after = self->columns[i].is_text ? padding : 0;
            owed += padding - after;
            if (*text) {
                fprintf(out, "%*s%s", (int)owed, "", text);
                owed = 0;
            }
            owed += after + GAP;
            free(text);
        }
        fputc('\n', out);
    }
    free(widths);
}

void sheet_write_upright(const sheet *self, FILE *out) {
    size_t widest = 0;
    for (size_t i = 0; i < self->column_count; i++)
        if (!self->columns[i].is_error && text_width(self->columns[i].name) > widest)
            widest = text_width(self->columns[i].name);
    for (size_t i = 0; i < self->column_count; i++) {
        char *name = shown_at(self, 0, i), *value = shown_at(self, 1, i);
        if (*value && !self->columns[i].is_error)
            fprintf(out, "%s%*s%s\n", name, (int)(widest + GAP - text_width(name)), "", value);
        free(name);
        free(value);
    }
}
