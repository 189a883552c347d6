/* Each allocation, thread and device call fails in turn. The caller must get an error or the usual result,
 * nothing may leak, and the next call must work. */
#include "support.h"

#include "device_calls.h"

#include <errno.h>
#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static atomic_long calls_left; /* to the one that fails */
static bool of_device;

static bool fails(bool is_device_call) {
    if (is_device_call != of_device || --calls_left != 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* The blocks in use. The C library also hands out some, which are freed but were never noted. */
static void *blocks[1 << 14];
static int block_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *noted(void *block) {
    pthread_mutex_lock(&lock);
    if (block && block_count < COUNT_OF(blocks))
        blocks[block_count++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

static void *forgotten(void *block) {
    pthread_mutex_lock(&lock);
    int i = block_count - 1;
    while (i >= 0 && blocks[i] != block)
        i--;
    if (i >= 0)
        blocks[i] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
    return block;
}

// The linker's --wrap sets these names.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), __real_free(void *block);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *), void *context);

void *__wrap_malloc(size_t size) {
    return fails(false) ? nullptr : noted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails(false) ? nullptr : noted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    return fails(false) ? nullptr : noted(__real_realloc(forgotten(block), size));
}

void __wrap_free(void *block) {
    __real_free(forgotten(block));
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *),
                          void *context) {
    return fails(false) ? EAGAIN : __real_pthread_create(thread, how, body, context);
}

static atomic_int device_things; /* blocks and streams in use */

/* A release is never made to fail, since nothing could be done about it. */
[[maybe_unused]] static int device_call(const char *name,
                                        int (*call)(size_t, size_t, size_t, size_t, size_t, size_t),
                                        const size_t *words) {
    const bool releases = strstr(name, "Free"), takes = strcasestr(name, "alloc") || strstr(name, "Create");
    if (!releases && fails(true))
        return 2;
    const int error = call(words[0], words[1], words[2], words[3], words[4], words[5]);
    device_things += error ? 0 : takes - (releases && words[0]);
    return error;
}

/* Every one of these takes at most six words. Error 2 is "out of memory" to both vendors. */
#define WRAP(name)                                                                                           \
    __attribute__((weak)) int __real_##name(size_t, size_t, size_t, size_t, size_t, size_t);                 \
    int __wrap_##name(size_t a, size_t b, size_t c, size_t d, size_t e, size_t f) {                          \
        return device_call(#name, __real_##name, (size_t[]){a, b, c, d, e, f});                              \
    }
DEVICE_CALLS(WRAP)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)

/* A use of the API from start to end, which sums what it finds. */
typedef gpumc_status (*task)(gpumc_book *book, gpumc_options *options, double *sum);

static gpumc_status price_book(gpumc_book *book, gpumc_options *options, const char *csv, double *sum) {
    FILE *file = fmemopen((char *)csv, strlen(csv), "r");
    gpumc_status status = gpumc_book_read_csv(book, file, "book");
    assert_int_equal(fclose(file), 0);
    gpumc_results *results = nullptr;
    if (status == GPUMC_OK)
        status = gpumc_price(book, options, &results);
    if (status == GPUMC_OK) {
        const gpumc_result *total = &gpumc_results_summary(results)->total;
        *sum = total->price + total->std_error;
        for (size_t g = 0; g < total->greek_count; g++)
            *sum += total->greeks[g].count ? total->greeks[g].values[0] : 0;
    }
    gpumc_results_free(results);
    return status;
}

static gpumc_status flat_book(gpumc_book *book, gpumc_options *options, double *sum) {
    const gpumc_status status = add_terms(nullptr, options, "paths=64 greeks=true keep=desk");
    return status ? status
                  : price_book(book, options,
                               "desk,payoff,type,spot,strike,maturity,rate,vol,fixings,correlation,model,v0,"
                               "theta,kappa,xi,rho,jump_rate,jump_mean,jump_vol\n"
                               "a,asian,call,100,100,1,0.05,0.2,4\n"
                               "b,best-of,put,100 90 95,100,1,0.05,0.2 0.3 0.1,,0.4\n"
                               "c,european,put,100,100,1,0.05,,,,bates,0.04,0.04,1,0.3,-0.5,9,0,0.1\n",
                               sum);
}

static gpumc_status book_on_a_market(gpumc_book *book, gpumc_options *options, double *sum) {
    gpumc_status status = gpumc_options_set(options, "market", DATA_FOLDER "small-market.json");
    status = status ? status : add_terms(nullptr, options, "paths=64 steps=4");
    return status ? status
                  : price_book(book, options,
                               "payoff,type,underlying,strike,maturity\n"
                               "european,call,SMILE,100,2027-07-05\n"
                               "spread,call,CASH SMILE,1,2027-07-05\n",
                               sum);
}

static gpumc_status paths_and_pi(gpumc_book *book, gpumc_options *options, double *sum) {
    gpumc_paths *paths = nullptr;
    gpumc_pi_result pi;
    gpumc_status status = add_terms(book, options, CALL " paths=1e6");
    status = status ? status : gpumc_simulate(book, 0, options, 0, 40, &paths);
    status = status ? status : gpumc_pi("sobol", options, &pi);
    if (status == GPUMC_OK)
        *sum = paths->payoffs[39] + pi.estimate;
    gpumc_paths_free(paths);
    return status;
}

static gpumc_status attempt(task work, long failing_call, double *sum) {
    calls_left = failing_call;
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = gpumc_options_new();
    gpumc_status status = GPUMC_FAILED;
    if (book && options) {
        status = add_terms(nullptr, options, on_gpu ? "device=gpu threads=2" : "device=cpu threads=2");
        status = status ? status : work(book, options, sum);
        if (status != GPUMC_OK && (status != GPUMC_FAILED || !strstr(gpumc_error(), "memory")))
            fail_msg("the failure of call %ld gives status %d: %s", failing_call, status, gpumc_error());
    }
    gpumc_options_free(options);
    gpumc_book_free(book);
    return status;
}

/* The failures come first, so that they also meet what is set up only once. */
static void fail_each_call(task work) {
    double usual = NAN, sum = NAN;
    long call = 0, errors = 0;
    for (calls_left = 0; calls_left <= 0;) {
        const int blocks_before = block_count;
        if (attempt(work, ++call, &sum) != GPUMC_OK)
            errors++;
        else if (isnan(usual))
            usual = sum;
        else if (sum != usual)
            fail_msg("the failure of call %ld gives %.17g, and not %.17g", call, sum, usual);
        if (!of_device && block_count != blocks_before)
            fail_msg("the failure of call %ld leaks %d blocks", call, block_count - blocks_before);
    }
    print_message("%ld calls, of which %ld gave errors\n", call - 1, errors);
    assert_true(attempt(work, 0, &sum) == GPUMC_OK && sum == usual && errors > 0);
}

static void fail_each_call_of_each_task(void) {
    const task tasks[] = {flat_book, book_on_a_market, paths_and_pi};
    for (int i = 0; i < COUNT_OF(tasks); i++)
        fail_each_call(tasks[i]);
}

TEST(each_device_call_may_fail) {
    if (!on_gpu)
        skip();
    of_device = true;
    /* The first round makes the stream and the buffers that are kept. */
    fail_each_call_of_each_task();
    const int kept = device_things;
    fail_each_call_of_each_task();
    assert_in_range(kept, 1, 8);
    assert_int_equal(device_things, kept);
}

/* Jansson 2.14 overruns its own buffer if it cannot double it for a token of 16 bytes. */
static void *allocate_for_jansson(size_t size) {
    return size == 32 ? __real_malloc(size) : __wrap_malloc(size);
}

/* A vendor's runtime, where it is linked in, allocates too; it is not what is tested. */
TEST(each_allocation_may_fail) {
    if (on_gpu)
        skip();
    json_set_alloc_funcs(allocate_for_jansson, __wrap_free);
    fail_each_call_of_each_task();
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_device_call_may_fail),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
