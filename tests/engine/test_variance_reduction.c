/* Trades that only a good estimator can finish: each meets the default tolerance within a budget of
 * asset-steps that is about 5 s of one core. */
#include "support.h"

#define BUDGET " budget=1.5e9"
#define HESTON "model=heston v0=0.04 kappa=1.5 theta=0.04 xi=0.5 rho=-0.7 spot=100 maturity=1 rate=0.05 "
#define BARRIER HESTON "payoff=barrier type=call strike=100 "
#define KAHL_JAECKEL                                                                                         \
    "payoff=european type=call model=heston v0=0.16 kappa=1 theta=0.16 xi=2 rho=-0.8 spot=100 maturity=10 "  \
    "rate=0"
#define VARIANCE_SWAP                                                                                        \
    "payoff_file=" DATA_FOLDER "../../examples/payoffs/variance_swap.c payoff=variance_swap notional=100 "   \
    "spot=100 vol=0.2 rate=0.02 maturity=1 fixings=252 "

/* The value is a Fourier integral. */
TEST(a_heston_call_with_a_thin_right_tail_is_not_priced_as_a_put) {
    assert_agrees(price(KAHL_JAECKEL " strike=200" BUDGET), 4.95211472, 0);
}

/* The values are those of tests/data/coverage/heston-barriers.csv. */
TEST(continuous_heston_barriers_are_conditioned) {
    assert_agrees(price(BARRIER "barrier=97 barrier_type=down-out" BUDGET), 3.8126, 5e-4);
    assert_agrees(price(BARRIER "type=put barrier=112 barrier_type=up-out" BUDGET), 4.4085, 5e-4);
}

TEST(conditioned_heston_barriers_agree_with_plain_paths) {
    const char *bates = "type=put barrier=85 barrier_type=down-out rebate=1 model=bates jump_rate=1 "
                        "jump_mean=-0.1 jump_vol=0.1";
    const char *const trades[] = {
        "barrier=120 barrier_type=up-out rebate=2", "barrier=101 barrier_type=up-in rebate=2", bates,
        "type=put barrier=85 barrier_type=down-in rho=-1",
        "barrier= payoff=double-barrier lower=85 upper=115 barrier_type=out rho=0.3"};
    for (int k = 0; k < COUNT_OF(trades); k++) {
        const terms trade = written(BARRIER "%s rel_tol=5e-3 seed=%d", trades[k], k);
        assert_agrees(plus(price("%s", trade.text), -1, price("%s plain=true", trade.text)), 0, 0);
    }
}

/* The shift that the search finds must leave the mean alone. */
TEST(a_daily_heston_knock_in_agrees_with_plain_paths) {
    const char *trade = BARRIER "type=put barrier=60 barrier_type=down-in fixings=252";
    assert_agrees(plus(price("%s" BUDGET, trade), -1, price("%s plain=true steps=252 paths=2e5", trade)), 0,
                  0);
}

/* With a rate of half the variance, the returns have mean 0 and the swap is worth exactly nothing. Its
 * payoff's standard deviation is 4 sqrt(2 / 252). */
TEST(a_swap_at_par_takes_its_tolerance_from_the_size_of_its_payoff) {
    const quote found = price(VARIANCE_SWAP "vol_strike=0.2" BUDGET);
    assert_agrees(found, 0, 0);
    assert_true(found.error < 1e-3 * 4 * sqrt(2.0 / 252));
}

TEST(a_payoff_of_one_sign_keeps_a_tolerance_relative_to_its_price) {
    const quote found =
        price("payoff=cliquet spot=100 vol=0.2 rate=0.03 maturity=1.5 fixings=18 local_cap=0.02 "
              "global_floor=0" BUDGET);
    assert_true(found.error <= 1e-3 * found.price);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heston_call_with_a_thin_right_tail_is_not_priced_as_a_put),
        cmocka_unit_test(continuous_heston_barriers_are_conditioned),
        cmocka_unit_test(conditioned_heston_barriers_agree_with_plain_paths),
        cmocka_unit_test(a_daily_heston_knock_in_agrees_with_plain_paths),
        cmocka_unit_test(a_swap_at_par_takes_its_tolerance_from_the_size_of_its_payoff),
        cmocka_unit_test(a_payoff_of_one_sign_keeps_a_tolerance_relative_to_its_price),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
