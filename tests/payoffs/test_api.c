/* A payoff file through the C API, from threads that share it before it is compiled. */
#include <gpumc/gpumc.h>

#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { THREADS = 4 };

typedef struct {
    const gpumc_options *options;
    double strike;
    gpumc_status status;
    double price, std_error;
} call;

/* With no gearing and a target out of reach, it is two forwards. */
static void *price_forwards(void *context) {
    static const char *const cells[] = {"payoff",   "target_forward",
                                        "target",   "1e6",
                                        "gearing",  "1",
                                        "fixings",  "2",
                                        "spot",     "100",
                                        "vol",      "0.2",
                                        "rate",     "0",
                                        "maturity", "1",
                                        nullptr};
    call *mine = context;
    gpumc_book *book = gpumc_book_new();
    gpumc_results *results = nullptr;
    mine->status = gpumc_book_add(book, cells);
    mine->status = mine->status ? mine->status : gpumc_book_set_numbers(book, "strike", &mine->strike, 1);
    mine->status = mine->status ? mine->status : gpumc_price(book, mine->options, &results);
    if (results) {
        mine->price = gpumc_results_row(results, 0)->price;
        mine->std_error = gpumc_results_row(results, 0)->std_error;
    }
    gpumc_results_free(results);
    gpumc_book_free(book);
    return nullptr;
}

static void threads_share_a_file(void **unused) {
    (void)unused;
    gpumc_options *options = gpumc_options_new();
    assert_int_equal(gpumc_options_set(options, "payoff_file", EXAMPLES "missing.c"), GPUMC_INVALID);
    assert_int_equal(gpumc_options_set(options, "payoff_file", EXAMPLES "target_forward.c"), GPUMC_OK);
    assert_int_equal(gpumc_options_set(options, "device", gpumc_gpu_count() ? "gpu" : "cpu"), GPUMC_OK);
    call calls[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        calls[i] = (call){.options = options, .strike = 80 + 5 * i};
        assert_int_equal(pthread_create(&threads[i], nullptr, price_forwards, &calls[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    for (const call *c = calls; c < calls + THREADS; c++) {
        assert_int_equal(c->status, GPUMC_OK);
        assert_true(fabs(c->price - 2 * (100 - c->strike)) < 4 * c->std_error);
    }
    gpumc_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_a_file)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
