/* How often a run, stopping rule included, ends within two errors and its bias of an independent value.
 * It prints the table of docs/errors.md. RUNS sets the seeds for each cell, and lifts the first column's
 * budget. FAMILY is a regular expression that selects rows, and COLUMN_COUNT the count of columns. */
#include "support.h"

#include "run/parallel.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define COVERAGE DATA_FOLDER "coverage/"
#define EXAMPLES DATA_FOLDER "../../examples/"
#define TEXTBOOK DATA_FOLDER "reference-prices.csv"

typedef struct {
    const char *name, *path, *ids, *options;
    bool is_slow; /* then a short test takes only the default column */
} family;

static const family families[] = {
    {"European", TEXTBOOK, .ids = "^bs-"},
    {"Digital and range", TEXTBOOK, .ids = "^(digital|range)-"},
    {"Asian", TEXTBOOK, .ids = "^(asian|geometric)-"},
    {"Barrier, continuous", TEXTBOOK, .ids = "^barrier-[a-z]"},
    {"Barrier on dates", TEXTBOOK, .ids = "^barrier-[0-9]"},
    {"Lookback", TEXTBOOK, .ids = "^lookback-"},
    {"Best-of and worst-of", TEXTBOOK, .ids = "^(best|worst)-of-"},
    {"Basket and spread", TEXTBOOK, .ids = "^(basket|spread|margrabe)-"},
    {"Heston", TEXTBOOK, .ids = "^heston-"},
    {"Heston barrier, continuous", COVERAGE "heston-barriers.csv", .ids = "^"},
    {"Merton and Bates", TEXTBOOK, .ids = "^(merton|bates)-"},
    {"Rare payoffs", DATA_FOLDER "rare-prices.csv", .ids = "^"},
    {"Local vol", COVERAGE "local-vol.csv", "^", "market=" COVERAGE "local-vol.json", .is_slow = true},
    {"Early exercise", COVERAGE "early-exercise.csv", "^", "market=" COVERAGE "early-exercise.json",
     .is_slow = true},
    {"Autocall", COVERAGE "autocalls.csv", .ids = "^"},
    {"Cliquet", COVERAGE "cliquets.csv", .ids = "^"},
    {"Payoff files", COVERAGE "payoff-files.csv", .ids = "^",
     "payoff_file=" EXAMPLES "payoffs/accumulator.c," EXAMPLES "payoffs/variance_swap.c," EXAMPLES
     "tutorial/range_accrual.c," EXAMPLES "../bench/payoffs/own_autocall.c," COVERAGE "own_digital.c",
     .is_slow = true},
};

static const char *const settings[] = {"", "precision=single", "sampler=pseudo rel_tol=1e-2",
                                       "plain=true rel_tol=1e-2"};

enum { MAX_CASES = 32, SHORT_RUN_COUNT = 40 };

typedef struct {
    gpumc_book *book; /* of one trade */
    double expected, reference_error;
} reference;

typedef struct {
    reference cases[MAX_CASES];
    int case_count, run_count, worker_count;
    terms options;
    int first_seed;
    quote *quotes;
} cell;

static reference read_case(const char *header, const char *line) {
    terms text = written("%s%s", header, line);
    FILE *file = fmemopen(text.text, strlen(text.text), "r");
    gpumc_book *book = gpumc_book_new();
    assert_int_equal(gpumc_book_read_csv(book, file, "case"), GPUMC_OK);
    assert_int_equal(fclose(file), 0);
    return (reference){book, strtod(gpumc_book_text(book, 0, "ref_price"), nullptr),
                       strtod(gpumc_book_text(book, 0, "ref_tol"), nullptr)};
}

static bool matches(const char *pattern, const char *text) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    const bool found = regexec(&compiled, text, 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
}

/* The id is each file's first column. */
static void read_cases(const family *f, cell *c) {
    FILE *file = fopen(f->path, "r");
    assert_non_null(file);
    terms header, line;
    assert_non_null(fgets(header.text, sizeof header.text, file));
    for (c->case_count = 0; fgets(line.text, sizeof line.text, file);) {
        assert_true(c->case_count < MAX_CASES);
        if (matches(f->ids, line.text))
            c->cases[c->case_count++] = read_case(header.text, line.text);
    }
    assert_int_equal(fclose(file), 0);
}

/* A worker keeps its options, so that it fits the market once. */
static void run_worker(void *context, size_t worker) {
    const cell *c = context;
    gpumc_options *options = new_options(c->options.text);
    for (int run = (int)worker; run < c->run_count; run += c->worker_count) {
        gpumc_results *results = nullptr;
        gpumc_status status = gpumc_options_set(options, "seed", written("%d", c->first_seed + run).text);
        if (status == GPUMC_OK)
            status = gpumc_price(c->cases[run % c->case_count].book, options, &results);
        c->quotes[run] = results ? quote_of(results, 0) : (quote){.status = status};
        c->quotes[run].asked = written("%s", status == GPUMC_OK ? "" : gpumc_error());
        gpumc_results_free(results);
    }
    gpumc_options_free(options);
}

typedef struct {
    int runs, within_two, beyond_five;
} score;

static void add_score(score *sum, score more) {
    *sum = (score){sum->runs + more.runs, sum->within_two + more.within_two,
                   sum->beyond_five + more.beyond_five};
}

/* A run counts only if the reference is finer than its error. */
static score score_case(const cell *c, int index) {
    const reference *r = &c->cases[index];
    const char *id = gpumc_book_text(r->book, 0, "id");
    score sum = {0};
    for (int run = index; run < c->run_count; run += c->case_count) {
        const quote *q = &c->quotes[run];
        const double miss = fabs(q->price - r->expected) - q->bias;
        if (q->status != GPUMC_OK && q->status != GPUMC_MISSED_TOLERANCE)
            fail_msg("%s fails: %s", id, q->asked.text);
        if (miss - r->reference_error > 5 * q->error && sum.beyond_five++ < 2)
            print_error("%s with seed %d gives %.10g, with error %.3g and bias %.3g, and not %.10g\n", id,
                        c->first_seed + run, q->price, q->error, q->bias, r->expected);
        sum.runs += q->error > r->reference_error;
        sum.within_two += q->error > r->reference_error && miss <= 2 * q->error;
    }
    return sum;
}

/* Whether the share within two errors can lie from `low` to `high`, given its own sampling error. */
static bool is_coverage_between(score s, double low, double high) {
    return s.within_two >= low * s.runs - 3.5 * sqrt(low * (1 - low) * s.runs) &&
           s.within_two <= high * s.runs + 3.5 * sqrt(high * (1 - high) * s.runs);
}

static score score_cell(cell *c) {
    c->quotes = test_calloc((size_t)c->run_count, sizeof *c->quotes);
    mc_parallel_for((size_t)c->worker_count, c->worker_count, run_worker, c);
    score sum = {0};
    for (int index = 0; index < c->case_count; index++) {
        const score own = score_case(c, index);
        if (!is_coverage_between(own, 0.93, 1))
            print_error("%s: %d of %d runs are within two errors\n",
                        gpumc_book_text(c->cases[index].book, 0, "id"), own.within_two, own.runs);
        add_score(&sum, own);
    }
    c->first_seed += c->run_count;
    test_free(c->quotes);
    return sum;
}

/* Student's law for 32 replicates gives 94.6%, and 2 in 100,000 beyond five errors. */
static bool is_calibrated(score s, double max_coverage) {
    return s.runs > 0 && is_coverage_between(s, 0.93, max_coverage) && s.beyond_five <= 1 + s.runs / 500;
}

/* Prints the family's row. A forced precision or sampler may leave a bias that is only a bound. */
static bool check_family(const family *f, cell *c, int column_count, score *all) {
    const bool is_short = c->run_count == SHORT_RUN_COUNT;
    bool passes = true;
    read_cases(f, c);
    terms line = written("| %s |", f->name);
    for (int column = 0; column < (is_short && f->is_slow ? 1 : column_count); column++) {
        const char *cpu_budget = is_short ? "budget=1e6" : "budget=1e7";
        const char *budget = !is_short && column == 0 ? "" : on_gpu ? "budget=1e9" : cpu_budget;
        c->options = written("%s %s %s threads=1 keep=%s", f->options ? f->options : "", settings[column],
                             budget, "ref_price,ref_tol,ref_delta,ref_gamma,ref_vega,ref_rho,source");
        const score s = score_cell(c);
        const bool is_good = is_calibrated(s, column == 0 ? 0.98 : 1);
        line = written("%s %.1f%%%s |", line.text, 100.0 * s.within_two / s.runs, is_good ? "" : " !");
        passes &= is_good;
        add_score(all, s);
    }
    print_message("%s\n", line.text);
    (void)fflush(stdout);
    for (int index = 0; index < c->case_count; index++)
        gpumc_book_free(c->cases[index].book);
    return passes;
}

TEST(about_19_runs_in_20_end_within_two_errors) {
    cell c = {.run_count = runs_or(SHORT_RUN_COUNT), .worker_count = mc_core_count()};
    const char *selected = getenv("FAMILY"), *columns = getenv("COLUMN_COUNT");
    const int column_count =
        columns ? (int)fmin(strtod(columns, nullptr), COUNT_OF(settings)) : COUNT_OF(settings);
    bool passes = true;
    score all = {0};
    print_message("| Family | Default | Single | Pseudo | Plain |\n| --- | --- | --- | --- | --- |\n");
    for (const family *f = families; f < families + COUNT_OF(families); f++)
        if (!selected || matches(selected, f->name))
            passes &= check_family(f, &c, column_count, &all);
    print_message("Of %d runs, %.1f%% are within two errors and %d are beyond five.\n", all.runs,
                  100.0 * all.within_two / all.runs, all.beyond_five);
    assert_true(passes && is_calibrated(all, 0.98));
    assert_true(selected || all.within_two < 0.985 * all.runs);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(about_19_runs_in_20_end_within_two_errors),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
