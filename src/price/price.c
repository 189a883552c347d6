/* gpumc_price: takes a book a batch at a time, and a batch in rounds of planning and sampling. */
#include "error.h"
#include "price/check.h"
#include "price/sampling.h"
#include "price/total.h"
#include "run/parallel.h"
#include "run/watch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static constexpr double GPU_BUDGET = 1e13;
static constexpr double CPU_BUDGET = 1e11;
static constexpr double MOST_BATCH_BYTES = 256e6;
enum { MOST_BATCH_TRADES = 16384, TRADES_A_THREAD = 16, MESSAGE_BYTES = 1024 };

typedef struct {
    const gpumc_book *book;
    const gpumc_options *options;
    gpumc_results *results;
    pthread_mutex_t lock; /* on the results */
    trade_size *sizes;
    double cost, cost_done; /* by those sizes */
    sampling run;
    book_total total;

    size_t first_row, count; /* of the batch */
    pricing *batch;
    size_t *active, active_count; /* its unfinished trades, in order */
} book_run;

static void fail_trade(book_run *b, size_t row, gpumc_status status) {
    char place[256], message[MESSAGE_BYTES];
    mc_book_place(b->book, row, place, sizeof place);
    (void)snprintf(message, sizeof message, "%s: %.700s", place, gpumc_error());
    pthread_mutex_lock(&b->lock);
    mc_results_fail(b->results, row, status, message);
    pthread_mutex_unlock(&b->lock);
}

static gpumc_status begin(const book_run *b, size_t row, int unit_bits, pricing *p) {
    const double usual_budget = b->run.devices.gpu_count ? GPU_BUDGET : CPU_BUDGET;
    *p = (pricing){.options = b->options,
                   .devices = &b->run.devices,
                   .budget = b->options->budget > 0 ? b->options->budget : usual_budget};
    TRY(mc_contract_from_row(b->book, row, b->options, &p->pool, &p->trade));
    p->trade.unit_bits = unit_bits;
    return mc_pricing_begin(p);
}

static void advance(void *context, size_t turn) {
    book_run *b = context;
    const size_t row = b->first_row + b->active[turn];
    pricing *p = &b->batch[b->active[turn]];
    if (mc_watch_check() != GPUMC_OK)
        return;
    gpumc_status status = p->options ? p->next(p) : begin(b, row, 0, p);
    const int unit_bits = status == GPUMC_OK || status == GPUMC_INTERRUPTED ? 0 : mc_pricing_larger_unit(p);
    if (unit_bits) {
        mc_pricing_free(p);
        status = begin(b, row, unit_bits, p);
    }
    if (status == GPUMC_INTERRUPTED) {
        p->next = mc_pricing_begin; /* it never runs, but marks the trade as unfinished */
    } else if (status != GPUMC_OK) {
        fail_trade(b, row, GPUMC_FAILED);
        mc_pricing_free(p);
        p->next = nullptr;
    }
}

static void describe(void *context, double share, gpumc_progress *state) {
    const book_run *b = context;
    const pricing *first = &b->batch[b->active[0]];
    double open_cost = 0;
    for (size_t i = 0; i < b->active_count; i++)
        open_cost += b->sizes[b->first_row + b->active[i]].cost;
    /* Only the long rounds tell how far the open trades are. */
    const double weight = fmin(b->run.owed / fmin(open_cost, 1e9), 1);
    *state = (gpumc_progress){.trades_done = b->first_row + b->count - b->active_count,
                              .trades = b->results->count,
                              .fraction = (b->cost_done + open_cost * share * weight) / b->cost,
                              .row = b->first_row + b->active[0],
                              .price = NAN,
                              .std_error = NAN,
                              .paths = first->main.sums.paths};
    if (has_price(first)) {
        const figure price = mc_pricing_price(first);
        state->price = first->trade.quantity * price.value.mean;
        state->std_error = fabs(first->trade.quantity) * price.error;
    }
}

static void drop_finished(book_run *b) {
    size_t kept = 0;
    for (size_t i = 0; i < b->active_count; i++) {
        if (b->batch[b->active[i]].next)
            b->active[kept++] = b->active[i];
        else
            b->cost_done += b->sizes[b->first_row + b->active[i]].cost;
    }
    b->active_count = kept;
}

static gpumc_status sample_round(book_run *b) {
    double cost = 0;
    for (size_t i = 0; i < b->active_count; i++) {
        const pricing *p = &b->batch[b->active[i]];
        cost += sample_cost_owed(&p->main);
        for (size_t k = 0; k < p->other_count; k++)
            cost += sample_cost_owed(&p->others[k]);
    }
    mc_sampling_begin(&b->run, cost);
    for (size_t i = 0; i < b->active_count; i++) {
        pricing *p = &b->batch[b->active[i]];
        TRY(mc_sampling_add(&b->run, &p->main));
        for (size_t k = 0; k < p->other_count; k++)
            TRY(mc_sampling_add(&b->run, &p->others[k]));
    }
    return mc_sampling_flush(&b->run);
}

static gpumc_status record(book_run *b, size_t row, const pricing *p) {
    const totals *sums = &p->main.sums;
    if (!has_price(p) || sums->not_finite || sums->too_large)
        return GPUMC_OK;
    const figure price = mc_pricing_price(p);
    const double quantity = p->trade.quantity, bias = mc_pricing_bias(p, price.value.mean);
    gpumc_result *result = &b->results->rows[row];
    result->price = quantity * price.value.mean + 0.0; /* never -0 */
    result->std_error = fabs(quantity) * price.error;
    result->bias = fabs(quantity) * bias;
    result->paths = sums->paths;
    result->steps = (uint32_t)p->main.plan.steps;
    result->sampler = p->how.sobol ? "sobol" : p->how.draw == DRAW_FROM_VENDOR ? "vendor" : "pseudo";
    result->precision = p->main.plan.code.single ? "single" : "double";
    const double tolerance = mc_pricing_asked_tolerance(p, price.value.mean);
    if (p->missed || (p->eased_tolerance > 0 && price.error > tolerance)) {
        char of_bias[32] = "";
        if (!isnan(bias))
            (void)snprintf(of_bias, sizeof of_bias, " and the bias %.3g", bias);
        mc_fail(GPUMC_MISSED_TOLERANCE,
                "a tolerance of %.3g is out of reach within the --budget of %.3g asset-steps; the error is "
                "%.3g%s",
                tolerance, p->budget, price.error, of_bias);
        fail_trade(b, row, GPUMC_MISSED_TOLERANCE);
    } else if (!p->next) {
        result->status = GPUMC_OK;
        result->message = "";
    }
    if (p->greek_count)
        TRY(mc_results_put_greeks(b->results, result, p->greeks, p->greek_count, quantity));
    return mc_total_add(&b->total, p, &price, bias);
}

static gpumc_status run_rounds(book_run *b) {
    for (size_t i = 0; i < b->count; i++)
        if (b->sizes[b->first_row + i].bytes > 0)
            b->active[b->active_count++] = i;
    while (b->active_count > 0) {
        const size_t threads = b->active_count / TRADES_A_THREAD + 1;
        TRY(mc_sampling_prepare(&b->run, b->active_count, (int)fmin((double)threads, b->run.devices.threads),
                                advance));
        drop_finished(b);
        TRY(sample_round(b));
    }
    return GPUMC_OK;
}

static gpumc_status run_batch(book_run *b) {
    double bytes = 0;
    for (b->count = 0; b->first_row + b->count < b->results->count && b->count < MOST_BATCH_TRADES &&
                       bytes < MOST_BATCH_BYTES;
         b->count++)
        bytes += b->sizes[b->first_row + b->count].bytes;
    b->batch = calloc(b->count + 1, sizeof *b->batch);
    b->active = calloc(b->count + 1, sizeof *b->active);
    gpumc_status status = b->batch && b->active ? run_rounds(b) : mc_out_of_memory();
    for (size_t i = 0; b->batch && i < b->count; i++) {
        if (status == GPUMC_OK || status == GPUMC_INTERRUPTED) {
            const gpumc_status recorded = record(b, b->first_row + i, &b->batch[i]);
            status = recorded == GPUMC_OK ? status : recorded;
        }
        mc_pricing_free(&b->batch[i]);
    }
    free(b->batch);
    free(b->active);
    return status;
}

static gpumc_status summarise(book_run *b) {
    gpumc_results *results = b->results;
    const char *device = b->run.devices.name;
    results->summary.device = mc_arena_copy(&results->pool, device, strlen(device) + 1);
    results->summary.seed = b->options->seed;
    if (!results->summary.device)
        return mc_out_of_memory();
    return mc_total_report(&b->total, results);
}

/* A failure here leaves no results, unless it is an interruption. */
static gpumc_status run_book(book_run *b) {
    TRY(mc_check_book(b->book, b->options, b->sizes, b->results));
    for (size_t row = 0; row < b->results->count; row++)
        b->cost += b->sizes[row].cost;
    gpumc_status status = mc_machine_open(&b->run.devices, b->options, b->cost);
    for (; status == GPUMC_OK && b->first_row < b->results->count; b->first_row += b->count)
        status = run_batch(b);
    if (status == GPUMC_OK || status == GPUMC_INTERRUPTED)
        TRY(summarise(b));
    return status;
}

static gpumc_status worst_of_rows(const gpumc_results *results) {
    TRY(mc_fail_with_rows(results, GPUMC_FAILED, GPUMC_FAILED));
    TRY(mc_fail_with_rows(results, GPUMC_INVALID, GPUMC_FAILED));
    return mc_fail_with_rows(results, GPUMC_MISSED_TOLERANCE, GPUMC_MISSED_TOLERANCE);
}

gpumc_status gpumc_price(const gpumc_book *book, const gpumc_options *options, gpumc_results **results) {
    if (results)
        *results = nullptr;
    if (!book || !results)
        return mc_fail(GPUMC_INVALID, "gpumc_price needs a book, and a place for the results");
    options = options ? options : &mc_default_options;
    TRY(mc_options_check(options));
    const double started = mc_seconds();
    const size_t rows = gpumc_book_size(book);
    book_run b = {.book = book, .options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    b.run = (sampling){
        .describe = describe, .context = &b, .state = {.trades = rows, .price = NAN, .std_error = NAN}};
    b.results = mc_results_new(rows);
    b.sizes = calloc(rows + 1, sizeof *b.sizes);
    gpumc_status status = b.results && b.sizes ? run_book(&b) : mc_out_of_memory();
    mc_machine_close(&b.run.devices);
    mc_total_free(&b.total);
    free(b.sizes);
    if (!b.results || (status != GPUMC_OK && status != GPUMC_INTERRUPTED)) {
        gpumc_results_free(b.results);
        return status;
    }
    status = status == GPUMC_OK ? worst_of_rows(b.results) : status;
    b.results->summary.total.status = status;
    b.results->summary.total.message = status == GPUMC_OK ? "" : "some trades failed or are unfinished";
    b.results->summary.seconds = mc_seconds() - started;
    *results = b.results;
    return status;
}
