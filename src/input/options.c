#include "input/options.h"

#include "error.h"
#include "input/columns.h"
#include "input/dates.h"
#include "input/numbers.h"
#include "market/market.h"
#include "user/payoff.h"
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_THREADS = 4096, WARP = 32, MAX_BLOCK_SIZE = 1024, MAX_DEVICE_INDEX = 1023 };

const gpumc_options mc_default_options = {.seed = 1};

// clang-format off
#define EACH_OPTION(X) \
    X(tol, "X", "sample until the standard error is within X") \
    X(rel_tol, "X", "sample until the standard error is within X times the price (default 1e-3)") \
    X(paths, "N", "use a fixed number of paths, such as 9.6e6") \
    X(seed, "N", "any 64-bit number (default 1)") \
    X(sampler, "sobol|pseudo|vendor", "where random numbers come from (default: the quickest to the tolerance)") \
    X(plain, nullptr, "independent pseudo-random paths that take every step, with no variance reduction") \
    X(scheme, "exact|euler", "how paths step (default: exact where the model allows it)") \
    X(steps, "N", "force the number of time steps") \
    X(precision, "single|double", "the paths' arithmetic (default: single where its rounding is negligible)") \
    X(greeks, nullptr, "add delta, gamma, vega, rho and theta") \
    X(extra_greeks, "LIST", "add those and any of cross-gamma, correlation, heston, vega-by-expiry") \
    X(no_upper_bound, nullptr, "for early exercise, give the lower bound alone") \
    X(keep_going, nullptr, "price the good rows of a book that has bad ones") \
    X(date_order, "dmy|mdy|ymd", "how to read dates such as 01/02/2027, where the file does not settle it") \
    X(market, "FILE", "read market data from a JSON file") \
    X(payoff_file, "FILE", "compile a payoff written in C, which a book names as the file does; several have commas between them") \
    X(device, "cpu|gpu|all|0,1", "where to run (default: a GPU, unless the job is tiny)") \
    X(threads, "N", "CPU threads (default: all cores)") \
    X(block_size, "N", "threads in a GPU block, a multiple of 32; at most 256 are used (default: by occupancy)") \
    X(keep, "COLUMNS", "copy these columns of the book to the output, such as desk,notes") \
    X(budget, "X", "the most asset-steps that one trade may take to reach its tolerance")
// clang-format on

/* A setter's failure gives only the cause, and leaves the options as they were. */

static gpumc_status read_positive(span text, double *value) {
    double number;
    const char *fault = mc_parse_number(text, DECIMAL_POINT, &number);
    if (fault || number <= 0)
        return mc_fail(GPUMC_INVALID, "'%s' %s", mc_excerpt(text).text, fault ? fault : "is not above 0");
    *value = number;
    return GPUMC_OK;
}

static gpumc_status read_whole(span text, uint64_t low, uint64_t high, uint64_t *value) {
    uint64_t number;
    if (!mc_parse_whole(text, &number) || number < low || number > high)
        return mc_fail(GPUMC_INVALID, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64,
                       mc_excerpt(text).text, low, high);
    *value = number;
    return GPUMC_OK;
}

static gpumc_status read_int(span text, int low, int high, int *value) {
    uint64_t number = 0;
    TRY(read_whole(text, (uint64_t)low, (uint64_t)high, &number));
    *value = (int)number;
    return GPUMC_OK;
}

static gpumc_status read_switch(span text, bool *value) {
    int answer = mc_parse_switch(text);
    if (answer < 0)
        return mc_fail(GPUMC_INVALID, "'%s' is neither true nor false", mc_excerpt(text).text);
    *value = answer;
    return GPUMC_OK;
}

static gpumc_status read_choice(span text, name_table choices, int *index) {
    const int found = mc_find_name(text, choices);
    *index = found < 0 ? 0 : found;
    return found < 0 ? mc_fail(GPUMC_INVALID, "%s", mc_unknown_choice(text, choices).text) : GPUMC_OK;
}

static gpumc_status set_tol(gpumc_options *options, span text) {
    if (span_has(text, '%'))
        return mc_fail(GPUMC_INVALID, "it is an amount; for a share of the price, use --rel-tol");
    return read_positive(text, &options->tol);
}

static gpumc_status set_rel_tol(gpumc_options *options, span text) {
    return read_positive(text, &options->rel_tol);
}

static gpumc_status set_budget(gpumc_options *options, span text) {
    return read_positive(text, &options->budget);
}

static gpumc_status set_paths(gpumc_options *options, span text) {
    return read_whole(text, 1, MAX_PATHS, &options->paths);
}

static gpumc_status set_seed(gpumc_options *options, span text) {
    return read_whole(text, 0, UINT64_MAX, &options->seed);
}

static gpumc_status set_steps(gpumc_options *options, span text) {
    return read_int(text, 1, MAX_STEPS, &options->steps);
}

static gpumc_status set_threads(gpumc_options *options, span text) {
    return read_int(text, 1, MAX_THREADS, &options->threads);
}

static gpumc_status set_block_size(gpumc_options *options, span text) {
    int size = 0;
    if (read_int(text, WARP, MAX_BLOCK_SIZE, &size) != GPUMC_OK || size % WARP != 0)
        return mc_fail(GPUMC_INVALID, "'%s' is not a multiple of %d from %d to %d", mc_excerpt(text).text,
                       WARP, WARP, MAX_BLOCK_SIZE);
    options->block_size = size;
    return GPUMC_OK;
}

static gpumc_status set_plain(gpumc_options *options, span text) {
    return read_switch(text, &options->plain);
}

static gpumc_status set_no_upper_bound(gpumc_options *options, span text) {
    return read_switch(text, &options->no_upper_bound);
}

static gpumc_status set_keep_going(gpumc_options *options, span text) {
    return read_switch(text, &options->keep_going);
}

static gpumc_status set_sampler(gpumc_options *options, span text) {
    static const char *const names[] = {[SAMPLER_AUTO] = "auto",
                                        [SAMPLER_SOBOL] = "sobol",
                                        [SAMPLER_PSEUDO] = "pseudo",
                                        [SAMPLER_VENDOR] = "vendor"};
    int index;
    TRY(read_choice(text, NAMES_OF(names), &index));
    options->sampler = (sampler_choice)index;
    return GPUMC_OK;
}

static gpumc_status set_precision(gpumc_options *options, span text) {
    static const char *const names[] = {
        [PRECISION_AUTO] = "auto", [PRECISION_SINGLE] = "single", [PRECISION_DOUBLE] = "double"};
    int index;
    TRY(read_choice(text, NAMES_OF(names), &index));
    options->precision = (precision_choice)index;
    return GPUMC_OK;
}

static gpumc_status set_scheme(gpumc_options *options, span text) {
    static const char *const names[] = {"exact", "euler"};
    int index;
    TRY(read_choice(text, NAMES_OF(names), &index));
    options->euler = index == 1;
    return GPUMC_OK;
}

/* Extra Greeks include the standard ones, in whichever order the two options come. */
static gpumc_status set_greeks(gpumc_options *options, span text) {
    bool wanted = false;
    TRY(read_switch(text, &wanted));
    if (options->greeks <= GREEKS_STANDARD)
        options->greeks = wanted ? GREEKS_STANDARD : 0;
    return GPUMC_OK;
}

static gpumc_status set_extra_greeks(gpumc_options *options, span text) {
    static const struct {
        const char *name;
        greek_choice bit;
    } extras[] = {{"cross-gamma", GREEKS_CROSS_GAMMA},
                  {"correlation", GREEKS_CORRELATION},
                  {"heston", GREEKS_HESTON},
                  {"vega-by-expiry", GREEKS_VEGA_BY_EXPIRY}};
    unsigned greeks = options->greeks & GREEKS_STANDARD;
    for (span field; mc_next_field(&text, ',', &field);) {
        if (!field.length)
            continue;
        int index;
        TRY(read_choice(field, NAMES_OF(extras), &index));
        greeks |= GREEKS_STANDARD | extras[index].bit;
    }
    options->greeks = greeks;
    return GPUMC_OK;
}

static gpumc_status set_device(gpumc_options *options, span text) {
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_CPU] = "cpu", [DEVICE_GPU] = "gpu", [DEVICE_ALL] = "all"};
    int named = mc_find_name(text, NAMES_OF(names));
    int indices[MAX_DEVICES] = {0}, count = 0;
    for (span rest = text, field; named < 0 && mc_next_field(&rest, ',', &field); count++)
        if (count == MAX_DEVICES || read_int(field, 0, MAX_DEVICE_INDEX, &indices[count]) != GPUMC_OK)
            return mc_fail(GPUMC_INVALID, "'%s' is not cpu, gpu, all or a list of up to %d GPUs such as 0,1",
                           mc_excerpt(text).text, MAX_DEVICES);
    options->device = named < 0 ? DEVICE_LIST : (device_choice)named;
    options->device_count = count;
    memcpy(options->devices, indices, sizeof indices);
    return GPUMC_OK;
}

static gpumc_status set_keep(gpumc_options *options, span text) {
    char *names = strndup(text.start, text.length);
    if (!names)
        return mc_out_of_memory();
    free(options->keep);
    options->keep = names;
    return GPUMC_OK;
}

static gpumc_status set_date_order(gpumc_options *options, span text) {
    int index;
    TRY(read_choice(text, NAMES_OF(mc_date_order_names), &index));
    options->date_order = 1U << index;
    return GPUMC_OK;
}

static gpumc_status set_market(gpumc_options *options, span path) {
    struct market *loaded;
    TRY(mc_market_load(path.start, options->date_order, &loaded));
    mc_market_free(options->market);
    options->market = loaded;
    return GPUMC_OK;
}

static gpumc_status set_payoff_file(gpumc_options *options, span paths) {
    struct user_payoff *loaded;
    TRY(mc_user_payoffs_load(paths, &loaded));
    mc_user_payoffs_free(options->user_payoff);
    options->user_payoff = loaded;
    return GPUMC_OK;
}

#define OPTION_NAME(name, argument, help) {#name, argument, help},
#define OPTION_SETTER(name, argument, help) set_##name,

static const gpumc_name option_names[] = {EACH_OPTION(OPTION_NAME){0}};
static gpumc_status (*const setters[])(gpumc_options *, span) = {EACH_OPTION(OPTION_SETTER)};

const gpumc_name *gpumc_option_names(void) {
    return option_names;
}

gpumc_options *gpumc_options_new(void) {
    gpumc_options *options = malloc(sizeof *options);
    if (options)
        *options = mc_default_options;
    else
        (void)mc_out_of_memory();
    return options;
}

void gpumc_options_free(gpumc_options *options) {
    if (!options)
        return;
    free(options->keep);
    mc_market_free(options->market);
    mc_user_payoffs_free(options->user_payoff);
    free(options);
}

static phrase flag_of(const char *name) {
    phrase flag;
    (void)snprintf(flag.text, sizeof flag.text, "--%s", name);
    for (char *at = flag.text; *at; at++)
        if (*at == '_')
            *at = '-';
    return flag;
}

gpumc_status gpumc_options_set(gpumc_options *options, const char *name, const char *value) {
    if (!options || !name)
        return mc_fail(GPUMC_INVALID, "the options or the option's name is NULL");
    span wanted = span_of(name);
    (void)mc_take_prefix(&wanted, "--");
    int index = mc_find_name(wanted, NAMES_OF(option_names));
    if (index < 0 && mc_find_name(wanted, NAMES_OF(mc_columns)) >= 0)
        return mc_fail(GPUMC_INVALID, "'%s' is a column of the book, not an option", mc_excerpt(wanted).text);
    if (index < 0) {
        const char *nearest = mc_nearest_name(wanted, NAMES_OF(option_names));
        return mc_fail(GPUMC_INVALID, "unknown option '%s'%s%s", mc_excerpt(wanted).text,
                       *nearest ? "; the nearest known one is " : "", *nearest ? flag_of(nearest).text : "");
    }
    const gpumc_name *option = &option_names[index];
    if (!value && option->argument)
        return mc_fail(GPUMC_INVALID, "%s needs a value", flag_of(option->name).text);
    span text = span_of(value ? value : "true");
    bool is_path = option->argument && strcmp(option->argument, "FILE") == 0;
    gpumc_status status = setters[index](options, is_path ? text : mc_trim(text));
    return status == GPUMC_OK ? status : mc_fail(status, "%s: %s", flag_of(option->name).text, gpumc_error());
}

void gpumc_options_set_progress(gpumc_options *options, gpumc_progress_callback callback, void *context) {
    options->progress = callback;
    options->progress_context = context;
}

void gpumc_options_set_team(gpumc_options *options, const gpumc_team *team) {
    options->team = team ? *team : (gpumc_team){0};
}

gpumc_status mc_options_check(const gpumc_options *options) {
    if (options->tol > 0 && options->rel_tol > 0)
        return mc_fail(GPUMC_INVALID, "--tol and --rel-tol contradict each other; give one of them");
    if (options->paths && (options->tol > 0 || options->rel_tol > 0))
        return mc_fail(GPUMC_INVALID, "--paths fixes the count that %s would choose; give one of them",
                       options->tol > 0 ? "--tol" : "--rel-tol");
    if (options->plain && options->sampler == SAMPLER_SOBOL)
        return mc_fail(GPUMC_INVALID, "--plain means pseudo-random paths, so it contradicts --sampler sobol");
    const gpumc_team *team = &options->team;
    if ((team->size || team->rank || team->local_rank) &&
        (team->rank < 0 || team->rank >= team->size || team->local_rank < 0 ||
         team->local_size <= team->local_rank || (team->size > 1 && !team->sum)))
        return mc_fail(GPUMC_INVALID, "a team needs ranks from 0 to below their sizes, and a sum function");
    return GPUMC_OK;
}
