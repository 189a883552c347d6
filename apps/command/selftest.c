/* gpumc selftest: prices the embedded reference cases, and names those that disagree. */
#include "messages.h"
#include "progress.h"
#include "report.h"
#include "text.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define REL_TOL "2e-3"
#define REFERENCE_COLUMNS "ref_price,ref_tol,ref_delta,ref_gamma,ref_vega,ref_rho"

static unsigned char reference_csv[] = {
#include "reference_prices.inc"
};

enum { ID, PRICE, STD_ERROR, REFERENCE, VERDICT, COLUMN_COUNT };
static const column columns[COLUMN_COUNT] = {{"id", .is_text = true},
                                             {.name = "price"},
                                             {"std_error", .is_error = true},
                                             {"reference", .is_text = true},
                                             {"verdict", .is_text = true}};

typedef struct {
    gpumc_book *cases;
    gpumc_results *results;
    char **faults; /* nullptr for a case that agrees */
} trial;

/* The first of a list, and 0 for an empty cell. */
static double number_in(const gpumc_book *cases, size_t row, const char *name) {
    return strtod(gpumc_book_text(cases, row, name), nullptr);
}

static bool is_bermudan(const gpumc_book *cases, size_t row) {
    return strcmp(gpumc_book_text(cases, row, "payoff"), "bermudan") == 0;
}

/* The price must lie within five errors and its bias, and neither may be wide enough to hide a fault. */
static char *price_fault(const gpumc_book *cases, size_t row, const gpumc_result *got) {
    double reference = number_in(cases, row, "ref_price"), cash = number_in(cases, row, "cash");
    double size = cash != 0 ? cash : number_in(cases, row, "spot");
    double tolerance = fmax(strtod(REL_TOL, nullptr) * fabs(reference), 1e-7 * size);
    double widest_bias = fmax(2 * tolerance, is_bermudan(cases, row) ? 5e-3 * reference : 0);
    if (!(got->std_error >= 0 && got->std_error <= 1.1 * tolerance && got->bias >= 0 &&
          got->bias <= widest_bias))
        return formatted("std_error %.3g or bias %.3g is too wide for a tolerance of %.3g", got->std_error,
                         got->bias, tolerance);
    if (!(fabs(got->price - reference) <= 5 * got->std_error + got->bias + number_in(cases, row, "ref_tol")))
        return formatted("price %.9g ± %.2g (bias %.2g), reference %.9g", got->price, got->std_error,
                         got->bias, reference);
    return nullptr;
}

static const gpumc_greek *greek_named(const gpumc_result *result, const char *name) {
    for (size_t i = 0; i < result->greek_count; i++)
        if (strcmp(result->greeks[i].name, name) == 0)
            return &result->greeks[i];
    return nullptr;
}

static char *greek_fault(const gpumc_book *cases, size_t row, const gpumc_result *got) {
    double price = number_in(cases, row, "ref_price"), spot = number_in(cases, row, "spot");
    double slack = is_bermudan(cases, row) ? 0.03 : 0.005;
    const struct {
        const char *name, *column;
        double natural_size, widest_error;
    } rules[] = {{"delta", "ref_delta", price / spot, 0.05},
                 {"gamma", "ref_gamma", price / (spot * spot), 0.15},
                 {"vega", "ref_vega", price, 0.05},
                 {"rho", "ref_rho", price * number_in(cases, row, "maturity"), 0.05}};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (!*gpumc_book_text(cases, row, rules[i].column))
            continue;
        const gpumc_greek *greek = greek_named(got, rules[i].name);
        if (!greek)
            return formatted("no %s", rules[i].name);
        double reference = number_in(cases, row, rules[i].column), value = greek->values[0];
        double error = greek->std_errors[0], scale = fmax(fabs(reference), rules[i].natural_size);
        if (!(error <= rules[i].widest_error * scale && fabs(value - reference) <= 5 * error + slack * scale))
            return formatted("%s %.6g ± %.2g, reference %.6g", rules[i].name, value, error, reference);
    }
    return nullptr;
}

static char *fault_of(const trial *self, size_t row, bool with_greeks) {
    const gpumc_result *got = gpumc_results_row(self->results, row);
    if (got->status != GPUMC_OK)
        return formatted("%s", got->message);
    char *fault = price_fault(self->cases, row, got);
    return fault || !with_greeks ? fault : greek_fault(self->cases, row, got);
}

static cell cell_at(const void *source, size_t row, size_t index) {
    const trial *self = source;
    const gpumc_result *got = gpumc_results_row(self->results, row);
    const cell cells[COLUMN_COUNT] = {
        [ID] = text_cell(gpumc_book_text(self->cases, row, "id")),
        [PRICE] = estimate_cell(got->price, got->std_error),
        [STD_ERROR] = number_cell(got->std_error),
        [REFERENCE] = text_cell(gpumc_book_text(self->cases, row, "ref_price")),
        [VERDICT] = text_cell(self->faults[row] ? self->faults[row] : "agrees"),
    };
    return cells[index];
}

static int compile(regex_t *pattern, const arguments *given, const char *name, const char *otherwise) {
    const char *text = arguments_value(given, name);
    int code = regcomp(pattern, text ? text : otherwise, REG_EXTENDED | REG_NOSUB);
    if (!code)
        return EXIT_SUCCESS;
    char reason[128];
    regerror(code, pattern, reason, sizeof reason);
    return complain(EXIT_USAGE, "--%s: %s", name, reason);
}

static int copy_case(const gpumc_book *all, size_t row, gpumc_book *cases) {
    gpumc_status status = gpumc_book_add(cases, nullptr);
    for (const gpumc_name *each = gpumc_column_names(); each->name && !status; each++)
        status = gpumc_book_set(cases, each->name, gpumc_book_text(all, row, each->name));
    char references[] = REFERENCE_COLUMNS;
    for (char *rest = references, *name; !status && (name = text_next_item(&rest));)
        status = gpumc_book_set(cases, name, gpumc_book_text(all, row, name));
    return checked(status);
}

static int copy_matching(const regex_t *only, const regex_t *skip, gpumc_book *cases) {
    gpumc_book *all = allocated(gpumc_book_new());
    FILE *file = allocated(fmemopen(reference_csv, sizeof reference_csv, "r"));
    int status = checked(gpumc_book_read_csv(all, file, "the reference prices"));
    fclose(file);
    for (size_t row = 0; row < gpumc_book_size(all) && !status; row++) {
        const char *id = gpumc_book_text(all, row, "id");
        if (regexec(only, id, 0, nullptr, 0) == 0 && regexec(skip, id, 0, nullptr, 0) != 0)
            status = copy_case(all, row, cases);
    }
    gpumc_book_free(all);
    return status || gpumc_book_size(cases) ? status
                                            : complain(EXIT_USAGE, "--only and --skip leave no case");
}

static int choose_cases(const arguments *given, gpumc_book *cases) {
    regex_t only, skip;
    int status = compile(&only, given, "only", "^");
    if (status)
        return status;
    status = compile(&skip, given, "skip", "^$");
    if (!status) {
        status = copy_matching(&only, &skip, cases);
        regfree(&skip);
    }
    regfree(&only);
    return status;
}

static int price_cases(const arguments *given, bool with_greeks, trial *self) {
    const char *settings[][2] = {{"rel_tol", REL_TOL},
                                 {"keep", REFERENCE_COLUMNS},
                                 {"keep_going", "true"},
                                 {"greeks", with_greeks ? "true" : "false"}};
    gpumc_options *options;
    int status = arguments_options(given, nullptr, &options);
    for (size_t i = 0; i < sizeof settings / sizeof *settings && !status; i++)
        status = checked(gpumc_options_set(options, settings[i][0], settings[i][1]));
    if (!status) {
        progress watcher;
        progress_start(&watcher, options);
        gpumc_status outcome = gpumc_price(self->cases, options, &self->results);
        progress_finish(&watcher);
        status = self->results ? exit_status_of(outcome) : checked(outcome);
    }
    gpumc_options_free(options);
    return status;
}

static int judge(trial *self, bool with_greeks, const destination *to, int status) {
    size_t count = gpumc_book_size(self->cases), agreeing = 0;
    self->faults = allocated(calloc(count, sizeof *self->faults));
    for (size_t row = 0; row < count; row++) {
        self->faults[row] = fault_of(self, row, with_greeks);
        agreeing += !self->faults[row];
    }
    const report whole = {{count, COLUMN_COUNT, columns, cell_at, self},
                          .is_partial = status == EXIT_INTERRUPTED};
    status = report_write(&whole, to, status ? status : agreeing < count);
    for (size_t row = 0; row < count; row++) {
        if (self->faults[row] && !whole.is_partial)
            complain(status, "%s: %s", gpumc_book_text(self->cases, row, "id"), self->faults[row]);
        free(self->faults[row]);
    }
    free(self->faults);
    const gpumc_summary *summary = gpumc_results_summary(self->results);
    return complain(status, "%zu of %zu agree; %.3g s on %s", agreeing, count, summary->seconds,
                    summary->device);
}

static int run(const arguments *given, const destination *to) {
    bool with_greeks = !arguments_value(given, "no_greeks");
    trial self = {.cases = allocated(gpumc_book_new())};
    int status = choose_cases(given, self.cases);
    if (!status)
        status = price_cases(given, with_greeks, &self);
    if (self.results)
        status = judge(&self, with_greeks, to, status);
    gpumc_results_free(self.results);
    gpumc_book_free(self.cases);
    return status;
}

const command selftest_command = {
    .name = "selftest",
    .summary = "Check prices and Greeks against the built-in reference values",
    .options = (const char *const[]){"seed", "sampler", "plain", "precision", "budget", "device", "threads",
                                     "block_size", nullptr},
    .own_flags = (const gpumc_name[]){{"only", "REGEX", "run the cases whose id matches"},
                                      {"skip", "REGEX", "leave out the cases whose id matches"},
                                      {"no_greeks", nullptr, "check prices alone"},
                                      {0}},
    .run = run,
};
