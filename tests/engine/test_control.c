/* Tolerances, budgets, bad rows and interruption. */
#include "trades.h"

#include <string.h>

TEST(a_tolerance_is_met_by_both_the_error_and_the_bias) {
    for (int i = 0; i < TRADES; i += on_gpu ? 1 : 3) {
        const double tolerance = on_gpu ? 1e-2 : 3e-2;
        const quote q = price("%s tol=%g quantity=-5", draw_trade(i, 1).text, tolerance);
        if (!(q.price < 0 && q.error > 0 && q.error <= 5 * tolerance && q.bias <= 5 * tolerance))
            fail_msg("%s\ngives %g, with error %g and bias %g", q.asked.text, q.price, q.error, q.bias);
    }
}

TEST(plain_sampling_stops_soon_after_its_tolerance) {
    const quote q = price(CALL " plain=true rel_tol=2e-3");
    assert_true(q.error <= 2e-3 * q.price && q.error > 1.7e-3 * q.price);
}

TEST(a_spent_budget_is_reported_with_what_it_bought) {
    const char *const ways[] = {"plain=true", "sampler=sobol"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        const quote q = try_price(written(CALL " steps=10 tol=1e-12 budget=1e6 %s", ways[i]).text);
        assert_int_equal(q.status, GPUMC_MISSED_TOLERANCE);
        assert_non_null(strstr(gpumc_error(), "--budget"));
        assert_in_range(q.paths * 10, 1e5, 1e6);
        assert_agrees(q, CALL_PRICE, 0);
    }
}

typedef struct {
    gpumc_status status;
    quote rows[3];
    double total;
} outcome;

/* The middle row of three is `changes` to a call. Frees the options. */
static outcome price_three(gpumc_options *options, const char *outer, const char *changes) {
    gpumc_book *book = gpumc_book_new();
    for (int row = 0; row < 3; row++)
        assert_int_equal(add_terms(book, options, written(CALL " %s", row == 1 ? changes : outer).text),
                         GPUMC_OK);
    gpumc_results *results;
    outcome found = {.status = gpumc_price(book, options, &results), .total = NAN};
    for (size_t row = 0; results && row < 3; row++)
        found.rows[row] = quote_of(results, row);
    if (results)
        found.total = gpumc_results_summary(results)->total.price;
    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
    return found;
}

TEST(a_bad_row_stops_the_book_unless_it_keeps_going) {
    const outcome stopped = price_three(new_options(""), "", "vol=-1");
    assert_true(stopped.status == GPUMC_INVALID && isnan(stopped.total));
    const outcome kept = price_three(new_options("keep_going=true"), "", "vol=-1");
    assert_true(kept.status == GPUMC_FAILED && kept.rows[1].status == GPUMC_INVALID &&
                isnan(kept.rows[1].price));
    assert_same_bits(kept.rows[2], price(CALL));
    assert_near(kept.total, 2 * kept.rows[0].price, 1e-13);
}

typedef struct {
    int calls;
    gpumc_progress last;
} watcher;

static int stop_in_the_long_trade(const gpumc_progress *progress, void *context) {
    watcher *w = context;
    assert_true(progress->fraction >= 0 && progress->fraction <= 1);
    assert_true(progress->trades == 3 && progress->trades_done >= w->last.trades_done);
    w->last = *progress;
    return progress->trades_done == 2 && ++w->calls == 2;
}

TEST(an_interruption_keeps_finished_trades_and_the_estimate_so_far) {
    watcher w = {0};
    gpumc_options *options = new_options("plain=true tol=1e-5 budget=1e15");
    gpumc_options_set_progress(options, stop_in_the_long_trade, &w);
    const outcome found = price_three(options, "vol=0", "");
    assert_true(found.status == GPUMC_INTERRUPTED && w.calls == 2 && w.last.row == 1);
    assert_true(found.rows[0].status == GPUMC_OK && found.rows[2].status == GPUMC_OK);
    assert_int_equal(found.rows[1].status, GPUMC_INTERRUPTED);
    assert_true(found.rows[1].paths == w.last.paths && found.rows[1].price == w.last.price);
    assert_agrees(found.rows[1], CALL_PRICE, 0);
    assert_agrees(price(CALL), CALL_PRICE, 0);
}

static int count_down(const gpumc_progress *progress, void *calls_left) {
    (void)progress;
    return --*(int *)calls_left == 0;
}

TEST(a_run_can_be_interrupted_at_every_stage) {
    const char *heston = "model=heston vol= v0=0.04 theta=0.04 kappa=0.5 xi=1 rho=0.1 rate=0";
    gpumc_status status = GPUMC_INTERRUPTED;
    int stages = 0;
    while (status == GPUMC_INTERRUPTED) {
        int calls_left = ++stages;
        gpumc_options *options = new_options("rel_tol=1e-2 greeks=true");
        gpumc_options_set_progress(options, count_down, &calls_left);
        const outcome found = price_three(options, "", heston);
        status = found.status;
        assert_int_equal(status, calls_left == 0 ? GPUMC_INTERRUPTED : GPUMC_OK);
        if (!isnan(found.rows[1].price))
            assert_agrees(found.rows[1], 5.531208, status == GPUMC_OK ? 0 : 0.2);
    }
    assert_true(stages > 2);
}

static int stop_at_once(const gpumc_progress *progress, void *seen) {
    *(gpumc_progress *)seen = *progress;
    return 1;
}

TEST(fitting_exercise_rules_can_be_interrupted) {
    enum { TRADES = 5000 };
    gpumc_progress seen = {0};
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = new_options("threads=3");
    gpumc_options_set_progress(options, stop_at_once, &seen);
    for (int row = 0; row < TRADES; row++)
        assert_int_equal(add_terms(book, options, CALL " payoff=american type=put"), GPUMC_OK);
    gpumc_results *results;
    assert_int_equal(gpumc_price(book, options, &results), GPUMC_INTERRUPTED);
    assert_true(seen.trades == TRADES && seen.paths == 0);
    for (size_t row = 0; row < TRADES; row++)
        assert_true(quote_of(results, row).status == GPUMC_INTERRUPTED &&
                    isnan(quote_of(results, row).price));
    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tolerance_is_met_by_both_the_error_and_the_bias),
        cmocka_unit_test(plain_sampling_stops_soon_after_its_tolerance),
        cmocka_unit_test(a_spent_budget_is_reported_with_what_it_bought),
        cmocka_unit_test(a_bad_row_stops_the_book_unless_it_keeps_going),
        cmocka_unit_test(an_interruption_keeps_finished_trades_and_the_estimate_so_far),
        cmocka_unit_test(a_run_can_be_interrupted_at_every_stage),
        cmocka_unit_test(fitting_exercise_rules_can_be_interrupted),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
