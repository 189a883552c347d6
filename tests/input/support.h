/* What the input tests share. */
#ifndef GPUMC_TESTS_INPUT_SUPPORT_H
#define GPUMC_TESTS_INPUT_SUPPORT_H

#include "input/contract.h"
#include "input/text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name([[maybe_unused]] void **state)
#define CASE(name) cmocka_unit_test_teardown(name, forget_fixture)
#define assert_same(a, b) assert_true((a) == (b))
#define assert_near(a, b) assert_true(fabs((a) - (b)) <= 1e-13 * (1 + fabs((double)(b))))

/* Each test starts with default options and an empty pool. */
extern gpumc_options *options;
extern arena pool;
int make_fixture(void **state);
int forget_fixture(void **state);

void assert_ok(gpumc_status status);

/* The input was refused, with each of the '|'-separated `words` in the message. */
void assert_refused(gpumc_status status, const char *words);

gpumc_status read_csv(gpumc_book *book, const char *bytes, size_t size);

/* Reads a CSV file and checks its columns and rows; `last` is its last trade. */
gpumc_status check_csv(const char *bytes, size_t size, contract *last);

/* Checks a trade written as "column=text|column=text". A later cell replaces an earlier one. */
gpumc_status check_trade(const char *cells, contract *checked);
contract good_trade(const char *cells);
void assert_trade_refused(const char *cells, const char *words);

/* Makes JSON, written with ' for ", the market of `options`. */
gpumc_status use_market(const char *json);

#endif
