#ifndef GPUMC_TESTS_MARKET_NEAR_H
#define GPUMC_TESTS_MARKET_NEAR_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka 1.1.5 compares only floats. */
#define assert_near(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        double got = (actual), wanted = (expected);                                                          \
        if (!(fabs(got - wanted) <= (tolerance)))                                                            \
            fail_msg("%s is %.10g, not within %g of %.10g", #actual, got, (double)(tolerance), wanted);      \
    } while (0)

#endif
