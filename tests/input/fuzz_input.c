/* A libFuzzer entry point for books and market files. The input is a book, or a market, a form feed and a
 * book. It aborts if a refusal is unclear or if an accepted contract breaks what the engine relies on. */
#include "fuzz_input.h"

#include "market/market.h"
#include <math.h>
#include <stdlib.h>

size_t fuzz_contracts_accepted;

static void require(bool holds) {
    if (!holds)
        abort();
}

static bool accepted(gpumc_status status) {
    require(status == GPUMC_OK || (status == GPUMC_INVALID && strstr(gpumc_error(), "fuzzed")));
    return status == GPUMC_OK;
}

static void require_rising(const double *times, size_t count, double last) {
    for (size_t i = 0; i < count; i++)
        require(times[i] > (i ? times[i - 1] : 0) && times[i] <= last);
}

static void check_contract(const contract *trade) {
    size_t assets = (size_t)trade->asset_count;
    require(assets >= 1 && assets <= MAX_ASSETS && trade->maturity >= 0 && trade->lower < trade->upper);
    require(isfinite(trade->quantity + trade->strike + trade->cash + trade->rate + trade->rebate +
                     trade->extreme));
    require_rising(trade->fixings, trade->fixing_count, trade->maturity);
    require_rising(trade->log_discounts.times, trade->log_discounts.count, INFINITY);
    for (size_t i = 0; i < assets; i++) {
        const asset *one = &trade->assets[i];
        require(one->spot > 0 && one->initial > 0 && one->vol >= 0 && one->v0 >= 0 && fabs(one->rho) <= 1);
        require_rising(one->cash_dividends.times, one->cash_dividends.count, INFINITY);
        require_rising(one->implied_vols.times, one->implied_vols.count, INFINITY);
    }
    for (size_t i = 0; i < assets * assets; i++)
        require(fabs(trade->correlation[i]) <= 1);
    for (size_t i = 0; i < trade->past_count * assets; i++)
        require(trade->past_fixings[i] > 0);
    for (size_t i = 0; i < MAX_PARAMETERS; i++)
        require(isfinite(trade->parameters[i]));
    fuzz_contracts_accepted++;
}

static FILE *open_text(span text) {
    FILE *file = fmemopen((char *)text.start, text.length, "r");
    require(file != nullptr);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gpumc_options options = mc_default_options;
    span text = {(const char *)data, size};
    const char *divide = memchr(data, '\f', size);
    if (divide) {
        span market = {text.start, (size_t)(divide - text.start)};
        FILE *file = open_text(market);
        (void)accepted(mc_market_read(file, "fuzzed.json", 0, &options.market));
        (void)fclose(file);
        text = span_after(text, market.length + 1);
    }
    gpumc_book *book = gpumc_book_new();
    FILE *file = open_text(text);
    if (accepted(gpumc_book_read_csv(book, file, "fuzzed.csv")))
        (void)accepted(mc_book_check_columns(book, &options));
    (void)fclose(file);
    for (size_t row = 0; row < gpumc_book_size(book); row++) {
        arena pool = {0};
        contract trade;
        if (accepted(mc_contract_from_row(book, row, &options, &pool, &trade)))
            check_contract(&trade);
        mc_arena_free(&pool);
    }
    gpumc_book_free(book);
    mc_market_free(options.market);
    return 0;
}
