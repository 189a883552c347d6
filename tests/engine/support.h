/* What the engine's tests share. Each program takes "cpu" or "gpu", and prices there.
 *
 * A trade and its options are written as "name=value name=value", with commas between a list's items. Of two
 * values for one name, the later wins. */
#ifndef TESTS_ENGINE_SUPPORT_H
#define TESTS_ENGINE_SUPPORT_H

#include "tests/layer/harness.h"

#include <gpumc/gpumc.h>

#define FORMATTED(place) __attribute__((format(printf, place, (place) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define RUN_ENGINE_TESTS(tests, count, arguments)                                                            \
    (choose_device(count, arguments) ? cmocka_run_group_tests(tests, nullptr, nullptr) : 77)

#define CALL "payoff=european type=call spot=100 strike=100 maturity=1 rate=0.05 vol=0.2"
static constexpr double CALL_PRICE = 10.450583572186;
#define TWO_ASSET_JOB                                                                                        \
    "payoff=range spot=1,1 vol=0.1,0.1 correlation=0.5 rate=0.05 maturity=1 lower=0.9 upper=1.1 cash=1 "     \
    "scheme=euler steps=100 plain=true"

extern bool on_gpu;

/* False if it is the GPU and there is none. */
bool choose_device(int count, char **arguments);

/* The environment variable RUNS, which makes a statistical test longer, or else `usual`. */
int runs_or(int usual);

typedef struct {
    char text[3072];
} terms;

FORMATTED(1) terms written(const char *format, ...);

typedef struct {
    gpumc_status status;
    double price, error, bias;
    uint64_t paths;
    uint32_t steps;
    bool single;
    terms asked;
} quote;

/* The terms' options go to `options`, and the rest to a new row of `book`. */
gpumc_status add_terms(gpumc_book *book, gpumc_options *options, const char *text);
gpumc_options *new_options(const char *text);
quote quote_of(const gpumc_results *results, size_t row);

/* The first asserts nothing, so any thread may call it. The second wants GPUMC_OK. */
quote try_price(const char *text);
FORMATTED(1) quote price(const char *format, ...);

/* Prices the trades as one book. They may miss a tolerance only if the options give a budget. */
void price_all(const terms *trades, int count, const char *options, quote *quotes);

/* `a` plus `factor` times `b`, with errors added as if they were fully correlated. */
quote plus(quote a, double factor, quote b);

/* Within 4.5 errors, the bias and `slack`. */
void assert_agrees(quote found, double truth, double slack);
void assert_near(double found, double truth, double slack);
void assert_same_bits(quote a, quote b);

#endif
