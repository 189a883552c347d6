/* gpumc price */
#include "inputs.h"
#include "messages.h"
#include "plot.h"
#include "prices.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const arguments *given;
    gpumc_options *options;
    gpumc_book *book;
    const destination *results;
    output plot;
} job;

static int open_plot(job *self) {
    const char *path = arguments_value(self->given, "plot");
    if (!path)
        return EXIT_SUCCESS;
    int status = output_open_text(&self->plot, path);
    if (status)
        return status;
    const output *results = &self->results->output;
    if (output_collides(&self->plot, results))
        return complain(EXIT_USAGE, "--plot and the results would both go to %s", results->name);
    return protect_inputs(self->given, &self->plot, "--plot");
}

static bool asks_for_greeks(const arguments *given) {
    for (size_t i = 0; i < given->count; i++)
        if (given->settings[i].flag.kind == FLAG_OPTION &&
            strstr(given->settings[i].flag.about.name, "greeks"))
            return true;
    return false;
}

/* All that can be refused is refused here, before the work starts. */
static int prepare(job *self) {
    const arguments *given = self->given;
    int status = check_source(given);
    if (!status)
        status = arguments_options(given, nullptr, &self->options);
    if (!status)
        status = protect_inputs(given, &self->results->output, "--output");
    if (!status)
        status = open_plot(self);
    if (!status)
        status =
            prices_check_keep(arguments_value(given, "keep"), asks_for_greeks(given), self->results->format);
    if (!status)
        status = read_book(given, self->book);
    if (!status && self->plot.name && gpumc_book_size(self->book) != 1)
        status =
            complain(EXIT_USAGE, "--plot draws one trade, and the book has %zu", gpumc_book_size(self->book));
    return status;
}

static int price(const job *self) {
    progress watcher;
    progress_start(&watcher, self->options);
    gpumc_results *results;
    gpumc_status outcome = gpumc_price(self->book, self->options, &results);
    progress_finish(&watcher);
    if (!results)
        return checked(outcome);
    char *error = allocated(strdup(gpumc_error()));
    int status = prices_print(self->book, results, arguments_value(self->given, "keep"), self->results,
                              outcome, error);
    free(error);
    if (self->plot.name && (outcome == GPUMC_OK || outcome == GPUMC_MISSED_TOLERANCE)) {
        int plotted =
            plot_trade(self->given, self->book, gpumc_results_row(results, 0), &watcher.history, &self->plot);
        status = status ? status : plotted;
    }
    gpumc_results_free(results);
    return status;
}

static int run(const arguments *given, const destination *to) {
    job self = {.given = given, .results = to, .book = allocated(gpumc_book_new())};
    int status = prepare(&self);
    if (!status)
        status = price(&self);
    output_close(&self.plot);
    gpumc_book_free(self.book);
    gpumc_options_free(self.options);
    return status;
}

const command price_command = {
    .name = "price",
    .summary = "Price a CSV or .xlsx book (- reads standard input), or one trade given by flags",
    .operand = "[BOOK]",
    .takes_columns = true,
    .takes_all_options = true,
    .own_flags =
        (const gpumc_name[]){
            {"sheet", "NAME", "the sheet of an .xlsx book (default: the only one with a book's header)"},
            {"plot", "FILE.svg", "draw one trade's convergence, paths and payoffs"},
            {0}},
    .run = run,
};
