/* Kinds of fault that other pricers have shipped. Those of random words are in tests/random, and the block's
 * sum is in tests/layer. */
#include "support.h"

#include <string.h>

TEST(crossings_between_steps_are_not_missed) {
    const char *trade =
        CALL " payoff=barrier barrier_type=down-out spot=105 barrier=101 rate=0.0025 vol=0.28";
    assert_agrees(price("%s rel_tol=1e-4", trade), 4.142174, 1e-6);
    assert_agrees(price("%s plain=true steps=3 paths=1e6", trade), 4.142174, 1e-6);
    assert_agrees(price("%s fixings=252 rel_tol=%g", trade, on_gpu ? 1e-4 : 2e-3), 5.086473, 1e-5);
}

TEST(variance_may_reach_zero) {
    const char *trade = CALL " model=heston vol= v0=0.04 theta=0.04 kappa=0.5 xi=1 rho=0.1 rate=0";
    assert_agrees(price("%s rel_tol=%g", trade, on_gpu ? 1e-4 : 1e-3), 5.531208, 1e-6);
    assert_agrees(price("%s plain=true rel_tol=%g", trade, on_gpu ? 3e-4 : 1e-2), 5.531208, 1e-6);
}

TEST(the_timeline_goes_on_after_the_last_fixing) {
    terms fixings = {""};
    for (int month = 1; month <= 12; month++)
        fixings = written("%s%.17g,", fixings.text, month / 12.0);
    assert_agrees(price(CALL " payoff=average-strike strike= rate=0.03 dividend=0.01 vol=0.25 maturity=2 "
                             "fixings=%s tol=1e-3",
                        fixings.text),
                  12.377, 0.001);
}

TEST(nothing_may_be_left_to_simulate) {
    const quote q = price(CALL " payoff=asian past_fixings=100,110,120 maturity=0.25 rate=0.04");
    assert_near(q.price, 10 * exp(-0.01), 1e-12);
    assert_true(q.error == 0 && q.bias == 0);
}

TEST(the_step_count_does_not_move_an_exact_price) {
    const int counts[] = {1, 2, 7, 100};
    const char *trade = CALL " payoff=digital spot=200 rate=0.04 cash=1";
    for (int i = 0; i < COUNT_OF(counts); i++) {
        assert_agrees(price("%s steps=%d tol=1e-6", trade, counts[i]), 0.960615, 5e-7);
        assert_agrees(price("%s steps=%d plain=true paths=5e5", trade, counts[i]), 0.960615, 5e-7);
    }
}

TEST(a_singular_correlation_is_valid) {
    const char *trade = CALL " payoff=basket spot=100,100 vol=0.2,0.2 weights=0.5,0.5 correlation=1";
    assert_agrees(price("%s tol=1e-5", trade), CALL_PRICE, 0);
    assert_agrees(price("%s plain=true paths=1e6", trade), CALL_PRICE, 0);
}

TEST(an_impossible_correlation_is_refused) {
    const quote q = try_price(CALL " payoff=best-of spot=1,1,1 vol=0.2,0.2,0.2 correlation=0.9,0.9,-0.9");
    assert_int_equal(q.status, GPUMC_INVALID);
    assert_non_null(strstr(gpumc_error(), "-0.8"));
}

TEST(every_seed_is_repeatable_and_its_own) {
    const char *const samplers[] = {"sobol", "pseudo", "vendor"};
    const char *const seeds[] = {"0", "7", "1234", "4294967303", "18446744073709551615"};
    for (int s = 0; s < COUNT_OF(samplers); s++) {
        double prices[COUNT_OF(seeds)];
        for (int i = 0; i < COUNT_OF(seeds); i++) {
            const quote q = price(CALL " paths=8192 sampler=%s seed=%s", samplers[s], seeds[i]);
            assert_same_bits(q, price("%s", q.asked.text));
            assert_true(q.error > 0);
            assert_agrees(q, CALL_PRICE, 0);
            prices[i] = q.price;
            for (int k = 0; k < i; k++)
                assert_true(prices[k] != q.price);
        }
    }
}

TEST(path_indices_have_64_bits) {
    gpumc_book *book = gpumc_book_new();
    gpumc_paths *early, *late;
    assert_int_equal(add_terms(book, nullptr, CALL), GPUMC_OK);
    assert_int_equal(gpumc_simulate(book, 0, nullptr, 5, 40, &early), GPUMC_OK);
    assert_int_equal(gpumc_simulate(book, 0, nullptr, 5 + (1ULL << 32), 40, &late), GPUMC_OK);
    for (size_t i = 1; i <= 40; i++)
        assert_true(early->prices[i * early->time_count - 1] != late->prices[i * late->time_count - 1]);
    gpumc_paths_free(early);
    gpumc_paths_free(late);
    gpumc_book_free(book);
}

/* If the second 2^32 paths repeated the first, the two means would be equal. */
TEST(counts_have_64_bits) {
    if (!on_gpu)
        skip();
    const char *const ways[] = {"plain=true", "sampler=vendor", "sampler=sobol"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        const quote half = price(CALL " precision=double paths=4294967296 %s", ways[i]);
        const quote whole = price(CALL " precision=double paths=8589934592 %s", ways[i]);
        assert_int_equal(whole.paths, 1ULL << 33);
        assert_true(whole.price != half.price);
        assert_agrees(whole, CALL_PRICE, 1e-12);
    }
}

/* A float sum would stop at 2^24. The jumps, which never come, keep the planner from seeing the answer. */
TEST(sums_do_not_stall) {
    const uint64_t paths = on_gpu ? 1000000000 : 20000000;
    const quote q = price("payoff=range model=merton spot=1 vol=0.1 jump_rate=1e-30 jump_mean=0 jump_vol=0.1 "
                          "rate=0 maturity=1 lower=1e-6 plain=true precision=single paths=%g",
                          (double)paths);
    assert_int_equal(q.paths, paths);
    assert_true(q.price == 1 && q.error == 0);
}

TEST(a_run_that_sees_no_paying_path_does_not_claim_certainty) {
    const double truth = 0.00077091685888;
    const quote blind = price(CALL " strike=220 plain=true paths=64");
    assert_true(blind.price == 0 && blind.error > truth);
    const quote usual = price(CALL " strike=220");
    assert_agrees(usual, truth, 0);
    assert_true(usual.error < 0.02 * truth);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossings_between_steps_are_not_missed),
        cmocka_unit_test(variance_may_reach_zero),
        cmocka_unit_test(the_timeline_goes_on_after_the_last_fixing),
        cmocka_unit_test(nothing_may_be_left_to_simulate),
        cmocka_unit_test(the_step_count_does_not_move_an_exact_price),
        cmocka_unit_test(a_singular_correlation_is_valid),
        cmocka_unit_test(an_impossible_correlation_is_refused),
        cmocka_unit_test(every_seed_is_repeatable_and_its_own),
        cmocka_unit_test(path_indices_have_64_bits),
        cmocka_unit_test(counts_have_64_bits),
        cmocka_unit_test(sums_do_not_stall),
        cmocka_unit_test(a_run_that_sees_no_paying_path_does_not_claim_certainty),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
