#include "support.h"

#include "error.h"
#include "market/market.h"

gpumc_options *options;
arena pool;

int make_fixture(void **state) {
    (void)state;
    options = gpumc_options_new();
    return options == nullptr;
}

int forget_fixture(void **state) {
    mc_arena_free(&pool);
    gpumc_options_free(options);
    return make_fixture(state);
}

void assert_ok(gpumc_status status) {
    if (status != GPUMC_OK)
        fail_msg("%s", gpumc_error());
}

void assert_refused(gpumc_status status, const char *words) {
    if (status != GPUMC_INVALID)
        fail_msg("status %d, not a refusal with '%s'", status, words);
    for (span rest = span_of(words), word; mc_next_field(&rest, '|', &word);)
        if (!memmem(gpumc_error(), strlen(gpumc_error()), word.start, word.length))
            fail_msg("'%.*s' is not in: %s", (int)word.length, word.start, gpumc_error());
}

gpumc_status read_csv(gpumc_book *book, const char *bytes, size_t size) {
    FILE *file = fmemopen((char *)bytes, size, "r");
    assert_non_null(file);
    gpumc_status status = gpumc_book_read_csv(book, file, "book.csv");
    (void)fclose(file);
    return status;
}

static gpumc_status check_book(const gpumc_book *book, contract *last) {
    TRY(mc_book_check_columns(book, options));
    assert_true(gpumc_book_size(book) > 0);
    for (size_t row = 0; row < gpumc_book_size(book); row++)
        TRY(mc_contract_from_row(book, row, options, &pool, last));
    return GPUMC_OK;
}

gpumc_status check_csv(const char *bytes, size_t size, contract *last) {
    gpumc_book *book = gpumc_book_new();
    gpumc_status status = read_csv(book, bytes, size);
    if (status == GPUMC_OK)
        status = check_book(book, last);
    gpumc_book_free(book);
    return status;
}

gpumc_status check_trade(const char *cells, contract *checked) {
    gpumc_book *book = gpumc_book_new();
    assert_ok(gpumc_book_add(book, nullptr));
    char *rest = mc_arena_copy(&pool, cells, strlen(cells) + 1);
    while (rest) {
        char *text = strsep(&rest, "|");
        const char *column = strsep(&text, "=");
        assert_ok(gpumc_book_set(book, column, text));
    }
    gpumc_status status = check_book(book, checked);
    gpumc_book_free(book);
    return status;
}

contract good_trade(const char *cells) {
    contract checked = {0};
    assert_ok(check_trade(cells, &checked));
    return checked;
}

void assert_trade_refused(const char *cells, const char *words) {
    contract checked;
    assert_refused(check_trade(cells, &checked), words);
}

gpumc_status use_market(const char *json) {
    char *text = mc_arena_copy(&pool, json, strlen(json) + 1);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    FILE *file = fmemopen(text, strlen(text), "r");
    assert_non_null(file);
    mc_market_free(options->market);
    gpumc_status status = mc_market_read(file, "market.json", options->date_order, &options->market);
    (void)fclose(file);
    return status;
}
