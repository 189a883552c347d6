/* Many host threads at once. On a GPU they share its __constant__ memory. */
#include "trades.h"

#include <pthread.h>

enum { THREADS = 32, JOBS = 4 };

typedef struct {
    terms jobs[JOBS];
    quote found[JOBS], from_shared;
    const gpumc_book *shared_book;
    const gpumc_options *shared_options;
    pthread_barrier_t *start;
} worker;

static quote price_shared(const worker *w) {
    gpumc_results *results;
    const gpumc_status status = gpumc_price(w->shared_book, w->shared_options, &results);
    const quote q = status == GPUMC_OK ? quote_of(results, 0) : (quote){.status = status, .price = NAN};
    gpumc_results_free(results);
    return q;
}

static void *work(void *argument) {
    worker *w = argument;
    pthread_barrier_wait(w->start);
    for (int k = 0; k < JOBS; k++)
        w->found[k] = try_price(w->jobs[k].text);
    w->from_shared = price_shared(w);
    return nullptr;
}

/* The threads go first, so that they also race to set up tables and the device. */
TEST(threads_get_the_bits_of_serial_runs) {
    static worker workers[THREADS];
    pthread_t threads[THREADS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, nullptr, THREADS);
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = new_options("paths=1024 greeks=true threads=3");
    for (int row = 0; row < 20; row++)
        assert_int_equal(add_terms(book, options, CALL), GPUMC_OK);
    for (int i = 0; i < THREADS; i++) {
        worker *w = &workers[i];
        *w = (worker){.shared_book = book, .shared_options = options, .start = &start};
        w->jobs[0] = written("%s steps=%d paths=256", draw_trade(5 * i % TRADES, 1).text, 9 + i);
        w->jobs[1] = written(CALL " vol=%g", i % 2 ? 0.3 : 0.2);
        w->jobs[2] = written("%s plain=true threads=3 paths=%g", w->jobs[1].text, on_gpu ? 1e8 : 5e4);
        w->jobs[3] = written(CALL " vol=-1");
        assert_int_equal(pthread_create(&threads[i], nullptr, work, w), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    const quote shared = price_shared(workers);
    for (int i = 0; i < THREADS; i++) {
        for (int k = 0; k < 3; k++)
            assert_same_bits(workers[i].found[k], price("%s", workers[i].jobs[k].text));
        assert_agrees(workers[i].found[1], i % 2 ? 14.231255 : 10.450584, 1e-6);
        assert_agrees(workers[i].found[2], i % 2 ? 14.231255 : 10.450584, 1e-6);
        assert_int_equal(workers[i].found[3].status, GPUMC_INVALID);
        assert_same_bits(workers[i].from_shared, shared);
    }
    pthread_barrier_destroy(&start);
    gpumc_options_free(options);
    gpumc_book_free(book);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_the_bits_of_serial_runs),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
