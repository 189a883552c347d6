#include "price/check.h"

#include "error.h"
#include "exercise/dates.h"
#include "exercise/tables.h"
#include "input/warnings.h"
#include "market/market.h"
#include "plan/moments.h"
#include "run/parallel.h"
#include "run/watch.h"

#include <pthread.h>
#include <string.h>

enum { ROWS_A_TASK = 1024, MOST_MESSAGE_BYTES = 15000 };

static trade_size size_of(const contract *trade, const gpumc_options *options) {
    const double assets = trade->asset_count;
    const bool has_grid = has_stochastic_variance(trade) || trade->model == MODEL_LOCAL_VOL || options->euler;
    const bool has_rule = mc_has_early_exercise(trade);
    const double dates = trade->payoff == PAYOFF_AMERICAN ? 128 : fmax((double)trade->fixing_count, 1);
    const double steps = fmax(dates, options->steps ? options->steps : 64 * has_grid);
    const double relative = options->tol > 0
                                ? 10 * options->tol / fmax(trade->assets->spot, fabs(trade->cash))
                            : options->rel_tol > 0 ? options->rel_tol
                                                   : 1e-3;
    const double order = options->plain || options->sampler > SAMPLER_SOBOL ? 2 : steps > 1 ? 1.5 : 1;
    const double paths = options->paths ? (double)options->paths : pow(fmin(1 / relative, 1e7), order);
    double scenarios = options->greeks ? 4 * assets + 6 : 1;
    if (options->greeks & ~GREEKS_STANDARD)
        scenarios += 2 * assets * (assets + 8);
    const double step_bytes = trade->model == MODEL_LOCAL_VOL ? 8192 * assets : 64;
    double cost = paths * (steps * (has_grid ? 3 : 1) + 6) * assets * scenarios;
    /* A rule's fit and its upper bound. */
    if (has_rule)
        cost += (2e5 + (options->no_upper_bound ? 0 : 2e4 * dates)) * dates * assets;
    const double rule_bytes = has_rule * dates * ((double)sizeof(rule_date) + 80 * assets);
    return (trade_size){(float)fmin(cost, 1e30),
                        (float)(scenarios * (4096 + 24 * assets * assets + steps * step_bytes + rule_bytes))};
}

typedef struct {
    const gpumc_book *book;
    const gpumc_options *options;
    trade_size *sizes;
    row_warnings *warnings;
    gpumc_results *results;
    pthread_mutex_t lock;
} checking;

static gpumc_status check_row(const checking *c, size_t row, arena *pool, contract *trade) {
    TRY(mc_read_contract(c->book, row, c->options, pool, trade, &c->warnings[row]));
    const int steps = (int)fmax((double)trade->fixing_count, c->options->steps);
    if (steps * trade->asset_count <= MAX_ASSET_STEPS)
        return GPUMC_OK;
    char place[256];
    mc_book_place(c->book, row, place, sizeof place);
    return mc_fail(GPUMC_INVALID, "%s: %d assets times %d fixings or steps is past the limit of %d", place,
                   trade->asset_count, steps, MAX_ASSET_STEPS);
}

static void check_rows(void *context, size_t task) {
    checking *c = context;
    for (size_t row = task * ROWS_A_TASK; row < (task + 1) * ROWS_A_TASK && row < c->results->count; row++) {
        arena pool = {0};
        contract trade;
        const gpumc_status status = check_row(c, row, &pool, &trade);
        c->sizes[row] = status == GPUMC_OK ? size_of(&trade, c->options) : (trade_size){0};
        mc_arena_free(&pool);
        if (status == GPUMC_INTERRUPTED)
            return;
        if (status != GPUMC_OK) {
            pthread_mutex_lock(&c->lock);
            mc_results_fail(c->results, row, status, gpumc_error());
            pthread_mutex_unlock(&c->lock);
        }
    }
}

gpumc_status mc_fail_with_rows(const gpumc_results *results, gpumc_status of_rows, gpumc_status status) {
    size_t shown = 0, left_out = 0;
    for (const gpumc_result *row = results->rows; row < results->rows + results->count; row++) {
        if (row->status != of_rows)
            continue;
        if (shown && (left_out || strlen(gpumc_error()) + strlen(row->message) > MOST_MESSAGE_BYTES)) {
            left_out++;
        } else {
            mc_fail(status, "%s%s%s", shown ? gpumc_error() : "", shown ? "\n" : "", row->message);
            shown++;
        }
    }
    if (left_out)
        mc_fail(status, "%s\nand %zu more trades", gpumc_error(), left_out);
    return shown ? status : GPUMC_OK;
}

gpumc_status mc_check_book(const gpumc_book *book, const gpumc_options *options, trade_size *sizes,
                           gpumc_results *results) {
    TRY(mc_book_check_columns(book, options));
    checking c = {book,    options,
                  sizes,   calloc(results->count + 1, sizeof(row_warnings)),
                  results, PTHREAD_MUTEX_INITIALIZER};
    if (!c.warnings)
        return mc_out_of_memory();
    const size_t tasks = (results->count + ROWS_A_TASK - 1) / ROWS_A_TASK;
    /* Rows fit the surfaces that they use, which is slow. A rank of a team must not stop by itself. */
    const gpumc_progress state = {.trades = results->count, .price = NAN, .std_error = NAN};
    watch during;
    watch *outer = mc_watch_start(&during, options->team.size > 1 ? &mc_default_options : options, &state);
    mc_parallel_for(tasks, options->threads || tasks < 2 ? options->threads : mc_core_count(), check_rows,
                    &c);
    mc_watch_swap(outer);
    buffer notes = {0};
    gpumc_status status = mc_format_warnings(book, options, c.warnings, &notes);
    if (status == GPUMC_OK && notes.size)
        status = mc_results_add_notes(results, notes.bytes);
    notes.size = 0;
    if (status == GPUMC_OK)
        status = mc_format_market_notes(options->market, &notes);
    if (status == GPUMC_OK && notes.size)
        status = mc_results_add_notes(results, notes.bytes);
    free(notes.bytes);
    free(c.warnings);
    TRY(status);
    if (during.stopped)
        return mc_fail(GPUMC_INTERRUPTED, "interrupted");
    TRY(mc_fail_with_rows(results, GPUMC_FAILED, GPUMC_FAILED));
    return options->keep_going ? GPUMC_OK : mc_fail_with_rows(results, GPUMC_INVALID, GPUMC_INVALID);
}
