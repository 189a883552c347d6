#include "prices.h"
#include "messages.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIGURE_PRICE, FIGURE_STD_ERROR, FIGURE_PATHS, FIGURE_BIAS, FIGURE_COUNT };
static const char *const figure_names[FIGURE_COUNT] = {"price", "std_error", "paths", "bias"};
static const char METHOD_KEY[] = "method", FAILURE_KEY[] = "failure";

/* The columns are the texts (id, then those kept), the figures, and each Greek with its error. */
typedef struct {
    const gpumc_book *book;
    const gpumc_results *results;
    size_t text_count, column_count;
    column *columns;
} layout;

static void add_column(layout *self, column added) {
    self->columns = allocated(realloc(self->columns, (self->column_count + 1) * sizeof added));
    self->columns[self->column_count++] = added;
}

static bool has_column(const layout *self, size_t first, size_t end, const char *name) {
    for (size_t i = first; i < end; i++)
        if (strcasecmp(self->columns[i].name, name) == 0)
            return true;
    return false;
}

static void add_greek(layout *self, const char *name) {
    if (has_column(self, self->text_count, self->column_count, name))
        return;
    add_column(self, (column){.name = formatted("%s", name)});
    add_column(self, (column){.name = formatted("%s_se", name), .is_error = true});
}

static layout layout_without_greeks(const char *keep) {
    layout self = {0};
    char *names = formatted("id,%s", keep ? keep : "");
    for (char *rest = names, *name; (name = text_next_item(&rest));)
        if (*name && !has_column(&self, 0, self.column_count, name))
            add_column(&self, (column){.name = formatted("%s", name), .is_text = true});
    free(names);
    self.text_count = self.column_count;
    for (int i = 0; i < FIGURE_COUNT; i++)
        add_column(&self,
                   (column){.name = formatted("%s", figure_names[i]), .is_error = i == FIGURE_STD_ERROR});
    return self;
}

static void layout_free(layout *self) {
    for (size_t i = 0; i < self->column_count; i++)
        free((void *)self->columns[i].name);
    free(self->columns);
}

static int refuse_collision(const layout *self) {
    for (size_t i = 0; i < self->text_count; i++)
        if (has_column(self, self->text_count, self->column_count, self->columns[i].name))
            return complain(EXIT_USAGE,
                            "--keep: the results have a column '%s' of their own; rename the book's",
                            self->columns[i].name);
    return EXIT_SUCCESS;
}

int prices_check_keep(const char *keep, bool with_greeks, format chosen) {
    static const char *const greeks[] = {"delta", "gamma", "vega", "rho", "theta"};
    layout self = layout_without_greeks(keep);
    for (size_t i = 0; with_greeks && i < sizeof greeks / sizeof *greeks; i++)
        add_greek(&self, greeks[i]);
    if (chosen == FORMAT_JSON) {
        add_column(&self, (column){.name = formatted("%s", METHOD_KEY)});
        add_column(&self, (column){.name = formatted("%s", FAILURE_KEY)});
    }
    int status = refuse_collision(&self);
    layout_free(&self);
    return status;
}

static cell greek_cell(const gpumc_greek *greek, bool errors_alone) {
    const double *numbers = errors_alone ? greek->std_errors : greek->values;
    if (greek->is_list)
        return (cell){
            .kind = CELL_LIST, .count = greek->count, .numbers = numbers, .errors = greek->std_errors};
    return estimate_cell(numbers[0], greek->std_errors[0]);
}

static cell cell_at(const void *source, size_t row, size_t index) {
    const layout *self = source;
    if (index < self->text_count)
        return text_cell(gpumc_book_text(self->book, row, self->columns[index].name));
    const gpumc_result *result = gpumc_results_row(self->results, row);
    switch (index - self->text_count) {
    case FIGURE_PRICE:
        return estimate_cell(result->price, result->std_error);
    case FIGURE_STD_ERROR:
        return number_cell(result->std_error);
    case FIGURE_PATHS:
        return count_cell(result->paths);
    case FIGURE_BIAS:
        return number_cell(result->bias);
    default:
        break;
    }
    bool is_error = self->columns[index].is_error;
    for (size_t i = 0; i < result->greek_count; i++)
        if (strcmp(result->greeks[i].name, self->columns[index - is_error].name) == 0)
            return greek_cell(&result->greeks[i], is_error);
    return (cell){0};
}

static json_t *row_json(const report *whole, size_t row) {
    const layout *self = whole->rows.source;
    const gpumc_result *result = gpumc_results_row(self->results, row);
    json_t *object = sheet_row_json(&whole->rows, row), *method = allocated(json_object());
    json_put(method, "sampler", cell_json(text_cell(result->sampler)));
    json_put(method, "precision", cell_json(text_cell(result->precision)));
    json_put(method, "steps", cell_json(count_cell(result->steps)));
    json_put(object, METHOD_KEY, method);
    if (result->status != GPUMC_OK)
        json_put(object, FAILURE_KEY, cell_json(text_cell(result->message)));
    return object;
}

static bool is_by_underlying(const gpumc_summary *summary, const gpumc_greek *greek) {
    return greek->is_list && greek->count == summary->underlying_count;
}

static json_t *total_greek_json(const gpumc_summary *summary, const gpumc_greek *greek, bool errors_alone) {
    cell values = greek_cell(greek, errors_alone);
    if (!is_by_underlying(summary, greek))
        return cell_json(values);
    json_t *object = allocated(json_object());
    for (size_t i = 0; i < greek->count; i++)
        json_put(object, summary->underlyings[i], cell_json(number_cell(values.numbers[i])));
    return object;
}

static json_t *total_json(const gpumc_summary *summary) {
    const gpumc_result *total = &summary->total;
    json_t *object = allocated(json_object());
    json_put(object, "price", cell_json(number_cell(total->price)));
    json_put(object, "std_error", cell_json(number_cell(total->std_error)));
    json_put(object, "bias", cell_json(number_cell(total->bias)));
    json_put(object, "partial", json_boolean(summary->omitted_count));
    json_put(object, "omitted_count", cell_json(count_cell(summary->omitted_count)));
    for (const gpumc_greek *greek = total->greeks; greek != total->greeks + total->greek_count; greek++) {
        char *error_name = formatted("%s_se", greek->name);
        json_put(object, greek->name, total_greek_json(summary, greek, false));
        json_put(object, error_name, total_greek_json(summary, greek, true));
        free(error_name);
    }
    return object;
}

static void write_json_members(const report *whole, FILE *out) {
    const gpumc_summary *summary = gpumc_results_summary(((const layout *)whole->rows.source)->results);
    fputs(",\n\"total\": ", out);
    json_write(total_json(summary), out);
    fputs(",\n\"device\": ", out);
    json_write(cell_json(text_cell(summary->device)), out);
    /* Jansson's integers stop at 2^63, and seeds do not. */
    fprintf(out, ", \"seed\": %" PRIu64 ", \"version\": \"%s\", \"seconds\": %.6g", summary->seed,
            gpumc_version(), summary->seconds);
}

static void write_total_line(const gpumc_summary *summary, const char *name, const char *underlying,
                             cell value, FILE *out) {
    char *shown = cell_shown(value), *of = cell_shown(text_cell(underlying));
    if (*shown)
        fprintf(out, "total %s%s%s  %s%s\n", name, *of ? " " : "", of, shown,
                summary->omitted_count ? "  (partial)" : "");
    free(shown);
    free(of);
}

static void write_table(const report *whole, FILE *out) {
    const gpumc_summary *summary = gpumc_results_summary(((const layout *)whole->rows.source)->results);
    const gpumc_result *total = &summary->total;
    if (whole->rows.row_count == 1) {
        sheet_write_upright(&whole->rows, out);
    } else {
        sheet_write_table(&whole->rows, out);
        fputc('\n', out);
        write_total_line(summary, "price", nullptr, estimate_cell(total->price, total->std_error), out);
        write_total_line(summary, "bias", nullptr, number_cell(total->bias), out);
        for (size_t g = 0; g < total->greek_count; g++) {
            const gpumc_greek *greek = &total->greeks[g];
            for (size_t i = 0; i < greek->count; i++)
                write_total_line(summary, greek->name,
                                 is_by_underlying(summary, greek) ? summary->underlyings[i] : nullptr,
                                 estimate_cell(greek->values[i], greek->std_errors[i]), out);
        }
    }
    fprintf(out, "\n%.3g s on %s, seed %" PRIu64 "\n", summary->seconds, summary->device, summary->seed);
}

static void tell_failures(const layout *self, gpumc_status status, const char *error) {
    size_t trades = gpumc_book_size(self->book), finished = 0, estimated = 0;
    const char *told = nullptr;
    for (size_t row = 0; row < trades; row++) {
        const gpumc_result *result = gpumc_results_row(self->results, row);
        finished += result->status == GPUMC_OK;
        if (result->status == GPUMC_INTERRUPTED) {
            estimated += !isnan(result->price);
        } else if (result->status != GPUMC_OK && (!told || strcmp(told, result->message) != 0)) {
            told = result->message;
            complain(EXIT_FAILURE, "%s", told);
        }
    }
    if (status == GPUMC_INTERRUPTED)
        complain(EXIT_INTERRUPTED,
                 "interrupted: %zu of %zu trades finished, and %zu more with an estimate so far", finished,
                 trades, estimated);
    else if (status != GPUMC_OK && !told)
        complain(EXIT_FAILURE, "%s", error);
}

int prices_print(const gpumc_book *book, const gpumc_results *results, const char *keep,
                 const destination *to, gpumc_status status, const char *error) {
    layout self = layout_without_greeks(keep);
    self.book = book;
    self.results = results;
    size_t trades = gpumc_book_size(book);
    for (size_t row = 0; row < trades; row++) {
        const gpumc_result *result = gpumc_results_row(results, row);
        for (size_t i = 0; i < result->greek_count; i++)
            add_greek(&self, result->greeks[i].name);
    }
    /* Only now are the names of the Greeks beyond the usual five known. */
    int exit_status = refuse_collision(&self);
    if (!exit_status) {
        const gpumc_summary *summary = gpumc_results_summary(results);
        complain(EXIT_SUCCESS, "%s", summary->notes);
        tell_failures(&self, status, error);
        const size_t priced = trades - summary->omitted_count;
        if (summary->omitted_count && trades > 1)
            complain(EXIT_FAILURE, "the results and their total are partial: no price for %zu of %zu trades",
                     summary->omitted_count, trades);
        if (to->format == FORMAT_CSV)
            complain(EXIT_SUCCESS, "%.3g s on %s", summary->seconds, summary->device);
        const report whole = {.rows = {trades, self.column_count, self.columns, cell_at, &self},
                              .is_partial = status == GPUMC_INTERRUPTED || (status != GPUMC_OK && !priced),
                              .write_table = write_table,
                              .row_json = row_json,
                              .write_json_members = write_json_members};
        exit_status = report_write(&whole, to, exit_status_of(status));
    }
    layout_free(&self);
    return exit_status;
}
