/* What must hold under any model, on seeded parameters. */
#include "trades.h"

static terms effort(bool plain) {
    return written("%s steps=12 paths=%d", plain ? "plain=true" : "sampler=sobol",
                   on_gpu ? 1 << 22 : 1 << 14);
}

static double forward_value(const market *m, int asset, double time) {
    return m->spots[asset] * exp((m->rate - m->dividends[asset]) * time - m->rate * m->maturity);
}

static double discount(const market *m) {
    return exp(-m->rate * m->maturity);
}

static quote call_less_put(const market *m, bool plain, const char *payoff) {
    const terms trade = written("%s %s payoff=%s", m->all.text, effort(plain).text, payoff);
    return plus(price("%s type=call", trade.text), -1, price("%s type=put", trade.text));
}

/* With plain paths, parity holds only if discounted prices are martingales, on every date and asset. */
TEST(calls_and_puts_keep_parity_and_prices_are_martingales) {
    uint64_t seed = 1;
    for (int k = 0; k < 4 * MODELS; k++) {
        const bool plain = k / MODELS % 2;
        const market one = draw_market(&seed, k % MODELS, 1, 1), two = draw_market(&seed, k % MODELS, 2, 1);
        const double final = forward_value(&one, 0, one.maturity), strike = 103 * discount(&one);
        double average = 0;
        for (int date = 1; date <= 6; date++)
            average += forward_value(&one, 0, one.maturity * date / 6) / 6;
        assert_agrees(call_less_put(&one, plain, "european strike=0"), final, 1e-10);
        assert_agrees(call_less_put(&one, plain, "european strike=103"), final - strike, 1e-10);
        assert_agrees(call_less_put(&one, plain, "asian strike=103 fixings=6"), average - strike, 1e-10);
        assert_agrees(call_less_put(&one, plain, "average-strike fixings=6"), final - average, 1e-10);

        const double a = forward_value(&two, 0, two.maturity), b = forward_value(&two, 1, two.maturity);
        assert_agrees(call_less_put(&two, plain, "spread strike=4"), a - b - 4 * discount(&two), 1e-10);
        assert_agrees(call_less_put(&two, plain, "basket weights=2,3 strike=0"), 2 * a + 3 * b, 1e-10);
        assert_agrees(plus(call_less_put(&two, plain, "best-of strike=90"), 1,
                           call_less_put(&two, plain, "worst-of strike=90")),
                      a + b - 180 * discount(&two), 1e-10);
    }
}

TEST(in_plus_out_is_the_european) {
    const char *const barriers[] = {"barrier barrier=85 barrier_type=down-",
                                    "barrier barrier=120 barrier_type=up-",
                                    "double-barrier lower=75 upper=130 barrier_type="};
    uint64_t seed = 2;
    for (int k = 0; k < 12 * MODELS; k++) {
        const terms common =
            written("%s %s strike=100 type=%s", draw_market(&seed, k % MODELS, 1, 1).all.text,
                    effort(k / 4 % 2).text, draw_between(&seed, 0, 1) < 0.5 ? "call" : "put");
        const terms trade =
            written("%s %s payoff=%s", common.text, k / 8 % 2 ? "fixings=6" : "", barriers[k / 16]);
        const quote both = plus(price("%sin", trade.text), 1, price("%sout", trade.text));
        assert_agrees(plus(both, -1, price("%s payoff=european", common.text)), 0, 1e-10);
    }
}

TEST(digitals_and_a_range_share_out_the_cash) {
    uint64_t seed = 3;
    for (int k = 0; k < 2 * MODELS; k++) {
        const market m = draw_market(&seed, k % MODELS, 1, 1);
        const terms common = written("%s %s cash=7", m.all.text, effort(k / MODELS).text);
        const quote outside = plus(price("%s payoff=digital type=put strike=90", common.text), 1,
                                   price("%s payoff=digital type=call strike=115", common.text));
        assert_agrees(plus(outside, 1, price("%s payoff=range lower=90 upper=115", common.text)),
                      7 * discount(&m), 1e-10);
    }
}

static quote first[TRADES], second[TRADES];

static void price_trades(double unit, const char *options, quote *quotes) {
    static terms trades[TRADES];
    for (int i = 0; i < TRADES; i++)
        trades[i] = draw_trade(i, unit);
    price_all(trades, TRADES, options, quotes);
}

TEST(prices_scale_with_the_unit_of_money) {
    const double units[] = {1e-9, 3e7};
    const char *options = "steps=9 paths=1024 precision=double";
    price_trades(1, options, first);
    for (int u = 0; u < COUNT_OF(units); u++) {
        price_trades(units[u], options, second);
        for (int i = 0; i < TRADES; i++) {
            quote gap = plus(second[i], -units[u], first[i]);
            gap.error = 0;
            assert_agrees(gap, 0, 1e-7 * units[u]);
            assert_near(second[i].error / units[u], first[i].error, 1e-7);
        }
    }
}

/* Bridges, conditioning, controls and weights against paths that use none of them. */
TEST(variance_reduction_leaves_the_mean_alone) {
    const char *const samplers[] = {"sobol", "pseudo", "vendor"};
    const int paths = on_gpu ? 1 << 23 : 1 << 15;
    price_trades(1, written("plain=true steps=9 paths=%d", paths).text, first);
    for (int s = 0; s < COUNT_OF(samplers); s++) {
        price_trades(1, written("sampler=%s seed=2 steps=9 paths=%d", samplers[s], paths >> (2 * s)).text,
                     second);
        for (int i = 0; i < TRADES; i++) {
            quote gap = plus(second[i], -1, first[i]);
            gap.error = hypot(first[i].error, second[i].error);
            assert_agrees(gap, 0, 0);
        }
    }
}

/* Both precisions walk the same Sobol paths, so the gap is rounding, but for a rare path that flips at an
 * edge. */
TEST(the_bias_covers_single_precision) {
    const int steps[] = {9, 200};
    for (int k = 0; k < COUNT_OF(steps); k++) {
        const terms common = written("steps=%d paths=%d", steps[k], (on_gpu ? 1 << 22 : 1 << 13) >> (4 * k));
        price_trades(1, written("%s precision=single", common.text).text, first);
        price_trades(1, written("%s precision=double", common.text).text, second);
        double most_used = 0;
        for (int i = 0; i < TRADES; i++) {
            assert_true(first[i].bias > 0 && second[i].bias == 0);
            quote gap = plus(first[i], -1, second[i]);
            most_used = fmax(most_used, fabs(gap.price) / gap.bias);
            gap.error *= 0.002;
            assert_agrees(gap, 0, 0);
        }
        print_message("%d steps: the largest gap is %.2f of its bias\n", steps[k], most_used);
    }
}

/* Their prices are small differences of large numbers. */
TEST(and_does_so_where_rounding_matters_most) {
    const char *const trades[] = {
        "payoff=asian fixings=52",
        "payoff=asian fixings=30 maturity=0.01",
        "payoff=asian fixings=50 vol=0.002 rate=0",
        "payoff=average-strike strike= fixings=0.9999,1",
        "payoff=range type= strike= lower=110 upper=110.001",
        "payoff=spread spot=100,100.003 vol=0.2,0.20001 correlation=0.9999999 strike=0",
        "payoff=worst-of spot=100,900 vol=0.0001,0.2 correlation=0 strike=105.127",
    };
    for (int i = 0; i < COUNT_OF(trades); i++) {
        const terms trade = written(CALL " %s paths=%d", trades[i], on_gpu ? 1 << 24 : 1 << 16);
        const quote single = price("%s precision=single", trade.text);
        quote gap = plus(single, -1, price("%s precision=double", trade.text));
        print_message("%s: the gap is %.2f of its bias\n", trades[i], fabs(gap.price) / gap.bias);
        gap.error = 0;
        assert_agrees(gap, 0, 0);
    }
}

TEST(single_precision_is_chosen_only_where_its_bias_is_small) {
    int singles = 0;
    for (int digits = 2; digits <= 6; digits++) {
        price_trades(1, written("steps=4 rel_tol=1e-%d budget=%g", digits, on_gpu ? 1e9 : 3e5).text, first);
        for (int i = 0; i < TRADES; i++) {
            singles += first[i].single;
            assert_true(first[i].bias <= 0.25 * first[i].error);
        }
    }
    assert_in_range(singles, 1, 5 * TRADES - 1);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_and_puts_keep_parity_and_prices_are_martingales),
        cmocka_unit_test(in_plus_out_is_the_european),
        cmocka_unit_test(digitals_and_a_range_share_out_the_cash),
        cmocka_unit_test(prices_scale_with_the_unit_of_money),
        cmocka_unit_test(variance_reduction_leaves_the_mean_alone),
        cmocka_unit_test(the_bias_covers_single_precision),
        cmocka_unit_test(and_does_so_where_rounding_matters_most),
        cmocka_unit_test(single_precision_is_chosen_only_where_its_bias_is_small),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
