/* Wherever a run is stopped, it gives no price, or one whose error and bias hold the true value. */
#include "support.h"

static int count_down(const gpumc_progress *, void *context) {
    int *remaining = context;
    return --*remaining <= 0;
}

static quote price_until_stopped(const char *trade, int callback_count) {
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = new_options("");
    assert_int_equal(add_terms(book, options, trade), GPUMC_OK);
    gpumc_options_set_progress(options, count_down, &callback_count);
    gpumc_results *results;
    (void)gpumc_price(book, options, &results);
    quote found = quote_of(results, 0);
    found.asked = written("%s", trade);
    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
    return found;
}

/* The value is that of tests/data/coverage/heston-barriers.csv. */
TEST(a_coarse_grids_estimate_is_never_reported) {
    const char *trade =
        "model=heston v0=0.04 kappa=1.5 theta=0.04 xi=0.5 rho=-0.7 spot=100 maturity=1 rate=0.05 "
        "payoff=barrier type=call strike=100 barrier=97 barrier_type=down-out rel_tol=4e-3";
    assert_true(isnan(price_until_stopped(trade, 1).price));
    quote found = {.status = GPUMC_INTERRUPTED};
    for (int callback_count = 2; found.status == GPUMC_INTERRUPTED;
         callback_count += 1 + callback_count / 4) {
        found = price_until_stopped(trade, callback_count);
        if (!isnan(found.price)) {
            assert_true(found.bias > 0);
            assert_agrees(found, 3.8126, 5e-4);
        }
    }
    assert_int_equal(found.status, GPUMC_OK);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_grids_estimate_is_never_reported),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
