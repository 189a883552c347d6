/* Today's spot is a monitored price only if today is a fixing, or monitoring is continuous. */
#include "support.h"

#define MARKET "rate=0.05 vol=0.2 strike=100 maturity=1 "
#define DOWN_OUT MARKET "payoff=barrier type=call barrier=90 barrier_type=down-out "
#define LOOKBACK_PUT "rate=0.05 vol=0.2 maturity=1 spot=100 payoff=lookback type=put "

TEST(a_spot_beyond_the_barrier_between_fixings_is_no_hit) {
    assert_agrees(price(MARKET "payoff=barrier type=put spot=69 barrier=70 barrier_type=down-in fixings=1"),
                  17.659, 5e-4);
    assert_agrees(price(DOWN_OUT "spot=89.99 fixings=4"), 3.99701, 5e-6);
    assert_agrees(price(DOWN_OUT "spot=89.99 fixings=4 touched=no plain=true rel_tol=1e-2"), 3.99701, 5e-6);
    assert_agrees(price(DOWN_OUT "spot=85 strike=80 maturity=0.5 fixings=-0.5,-0.25 past_fixings=100,95"),
                  8.89804, 5e-6);
}

TEST(the_price_is_continuous_as_the_spot_crosses_a_barrier_between_fixings) {
    const char *const barriers[] = {"payoff=barrier barrier=100 barrier_type=up-out",
                                    "payoff=barrier barrier=100 barrier_type=down-in rebate=2",
                                    "payoff=double-barrier lower=100 upper=130 barrier_type=out rebate=1",
                                    "payoff=double-barrier lower=70 upper=100 barrier_type=in"};
    for (int k = 0; k < COUNT_OF(barriers); k++) {
        const terms trade = written(MARKET "type=call strike=90 fixings=4 %s seed=%d", barriers[k], k);
        assert_agrees(plus(price("%s spot=100.0001", trade.text), -1, price("%s spot=99.9999", trade.text)),
                      0, 1e-3);
    }
}

TEST(a_hit_at_todays_fixing_pays_the_rebate) {
    assert_agrees(price(DOWN_OUT "rebate=3 spot=89 fixings=0,1"), 3, 0);
    assert_agrees(price(DOWN_OUT "rebate=3 spot=95 fixings=0,1 past_fixings=89"), 3, 0);
    assert_agrees(price(DOWN_OUT "rebate=3 spot=89"), 3, 0);
    assert_agrees(price(DOWN_OUT "rebate=3 spot=95 fixings=-0.1,1 past_fixings=89"), 0, 0);
}

TEST(a_value_given_for_todays_fixing_replaces_the_spot) {
    assert_agrees(
        plus(price(DOWN_OUT "spot=89 fixings=0,1 past_fixings=91"), -1, price(DOWN_OUT "spot=89 fixings=1")),
        0, 0);
    assert_agrees(price(LOOKBACK_PUT "fixings=0,1 past_fixings=90"), 2.31010, 5e-6);
}

/* With one fixing at the maturity, a lookback put is a put struck at its extreme. */
TEST(a_running_lookback_takes_the_spot_only_on_a_fixing) {
    assert_agrees(price(LOOKBACK_PUT "extreme=90 fixings=1"), 2.31010, 5e-6);
    assert_agrees(price(LOOKBACK_PUT "past_fixings=85,90 fixings=1"), 2.31010, 5e-6);
    assert_agrees(price(LOOKBACK_PUT "extreme=90 fixings=0,1"), 5.573526, 5e-7);
    assert_agrees(price(LOOKBACK_PUT "fixings=1"), 5.573526, 5e-7);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spot_beyond_the_barrier_between_fixings_is_no_hit),
        cmocka_unit_test(the_price_is_continuous_as_the_spot_crosses_a_barrier_between_fixings),
        cmocka_unit_test(a_hit_at_todays_fixing_pays_the_rebate),
        cmocka_unit_test(a_value_given_for_todays_fixing_replaces_the_spot),
        cmocka_unit_test(a_running_lookback_takes_the_spot_only_on_a_fixing),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
