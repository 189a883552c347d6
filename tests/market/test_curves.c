#include "market/curves.h"
#include "near.h"

static const double TIMES[] = {0.5, 2, 3};

static void discounts_are_log_linear_and_keep_the_last_forward_rate(void **state) {
    (void)state;
    const series curve = {3, TIMES, (const double[]){0.005, -0.04, -0.09}};
    const double expected[][2] = {{0, 0}, {0.25, 0.0025}, {0.5, 0.005}, {1, -0.01}, {3, -0.09}, {5, -0.19}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_near(mc_log_discount(&curve, 1, expected[i][0]), expected[i][1], 1e-15);
    assert_near(mc_log_discount(&(series){0}, 0.03, 2), -0.06, 1e-15);
}

static void total_variance_is_linear_between_expiries(void **state) {
    (void)state;
    const series vols = {3, TIMES, (const double[]){0.4, 0.25, 0.3}};
    const double expected[][2] = {{0, 0}, {0.25, 0.04}, {1, 0.095}, {2, 0.125}, {4, 0.415}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_near(mc_total_variance(&vols, expected[i][0]), expected[i][1], 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(discounts_are_log_linear_and_keep_the_last_forward_rate),
        cmocka_unit_test(total_variance_is_linear_between_expiries),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
