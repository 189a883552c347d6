/* Rows that give their own market data. */
#include "draws.h"
#include "support.h"

#define ONE "spot=100|vol=0.2|rate=0.05|maturity=1|"
#define TWO ONE "spot=100 90|vol=0.2 0.3|correlation=0.5|"
#define CALL ONE "payoff=european|type=call|strike=100|"
#define THREE CALL "payoff=best-of|spot=1 2 3|vol=0.1 0.2 0.3|"
#define ASIAN CALL "payoff=asian|"
#define BARRIER CALL "payoff=barrier|barrier_type=down-out|barrier=90|"
#define AUTOCALL TWO "payoff=autocall|fixings=4|coupon=2%|knock_in_level=60%|"

TEST(defaults) {
    contract trade = good_trade(CALL "payoff=Digital");
    assert_true(trade.model == MODEL_GBM && trade.quantity == 1 && trade.side == 1 && trade.cash == 1);
    assert_true(trade.assets[0].dividend == 0 && trade.assets[0].weight == 1 && trade.correlation[0] == 1);
    trade = good_trade(TWO "payoff=range|upper=120");
    assert_true(trade.lower == 0 && trade.upper == 120 && trade.cash == 1);
    trade = good_trade(TWO "payoff=spread|type=put|strike=-5|maturity=0");
    assert_true(trade.assets[0].weight == 1 && trade.assets[1].weight == -1 && !trade.expired);
    assert_same(good_trade(TWO "payoff=basket|type=put|strike=0|weights=[2, -3]").assets[1].weight, -3);
    assert_int_equal(good_trade(ONE "payoff=asian-strike|type=put|fixings=3").payoff, PAYOFF_AVERAGE_STRIKE);
}

TEST(model_columns_reach_their_fields) {
    asset read = good_trade(CALL "model=bates|vol=|v0=0.04|kappa=2|theta=0.05|xi=0.4|rho=-0.6|jump_rate=0.5|"
                                 "jump_mean=-0.1|jump_vol=0.15|dividend=1%")
                     .assets[0];
    assert_true(read.v0 == 0.04 && read.kappa == 2 && read.theta == 0.05 && read.xi == 0.4 &&
                read.rho == -0.6);
    assert_true(read.jump_rate == 0.5 && read.jump_mean == -0.1 && read.jump_vol == 0.15 &&
                read.dividend == 0.01);
}

TEST(each_fault_is_named) {
    static const char *const cases[][2] = {
        {CALL "spot=NaN|vol=-0.2|strike=",
         "column spot: 'NaN'|column vol: -0.2 is negative|column strike: missing"},
        {CALL "vol=20", "column vol|% sign"},
        {CALL "strike=100%", "column strike|percentage"},
        {CALL "strike=95 100", "not one number"},
        {CALL "strike=-1", "negative"},
        {CALL "spot=0", "column spot"},
        {CALL "maturity=-1", "column maturity|negative"},
        {CALL "maturity=46391", "column maturity|100 years|spreadsheet"},
        {CALL "payoff=best-of|spot=100\u00a0"
              "105",
         "column spot|ambiguous"},
        {CALL "maturity=2027-06-01", "--market"},
        {CALL "rate=", "column rate: missing"},
        {CALL "payoff=europian", "nearest is european|--payoff-file"},
        {CALL "type=cal", "nearest is call"},
        {CALL "model=local-vol", "vol_surface"},
        {CALL "model=merton", "column jump_rate: missing|column jump_vol: missing"},
        {CALL "spot=|underlying=ABC", "--market"},
        {CALL "spot=1 2", "european takes exactly 1 asset, not 2"},
        {CALL "payoff=spread", "exactly 2"},
        {CALL "payoff=basket", "column weights: missing"},
        {CALL "barrier=90", "column barrier|does not use it|--keep barrier"},
        {CALL "correlation=0.5", "column correlation|does not use it"},
        {CALL "rho=0.5", "column rho|under gbm"},
        {CALL "payoff=lookback", "column strike|does not use it"},
        {CALL "payoff=american|fixings=4", "column fixings|does not use it"},
        {THREE "correlation=0|vol=0.2", "column vol|unequal length"},
        {THREE "correlation=0|dividend=0", "column dividend|unequal length"},
        {THREE "correlation=", "column correlation: missing"},
        {THREE "correlation=0.1 0.2", "upper triangle"},
        {THREE "correlation=1.1", "-1 to 1"},
        {THREE "correlation=0.9 0.9 -0.9", "eigenvalue -0.8"},
        {TWO "payoff=range|lower=120|upper=80", "not below upper"},
        {TWO "payoff=range", "lower, upper or both"},
        {ASIAN "fixings=", "column fixings: missing"},
        {ASIAN "fixings=0", "at least one"},
        {ASIAN "fixings=1e9", "limit of 20000"},
        {ASIAN "fixings=0.5 0.25", "fixing 2 is earlier"},
        {ASIAN "fixings=0.5 0.5", "fixing 2 repeats"},
        {ASIAN "fixings=0.5 1.5", "after the maturity"},
        {ASIAN "fixings=1,2|maturity=2", "ambiguous"},
        {ASIAN "fixings=-0.5 0.5", "column past_fixings|1 before today"},
        {BARRIER "barrier_type=out", "column barrier_type"},
        {BARRIER "touched=maybe", "yes or no"},
        {AUTOCALL "past_fixings=1 2 3|initial=1 1", "3 values for 2 assets"},
        {AUTOCALL "past_fixings=1 2", "column initial: missing"},
        {ONE "payoff=cliquet|fixings=4|local_floor=5%|local_cap=1%", "not below local_cap"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_trade_refused(cases[i][0], cases[i][1]);
}

TEST(keep_passes_over_an_unused_cell) {
    assert_ok(gpumc_options_set(options, "keep", "barrier"));
    assert_same(good_trade(CALL "barrier=90").lower, 0);
    assert_same(good_trade(BARRIER "id=x").lower, 90);
}

TEST(correlation_forms) {
    const double expected[] = {1, 0.1, 0.2, 0.1, 1, 0.3, 0.2, 0.3, 1};
    assert_memory_equal(good_trade(THREE "correlation=0.1 0.2 0.3").correlation, expected, sizeof expected);
    assert_memory_equal(good_trade(THREE "correlation=1 .1 .2 .1 1 .3 .2 .3 1").correlation, expected,
                        sizeof expected);
    assert_same(good_trade(THREE "correlation=-0.5").correlation[5], -0.5);
    assert_same(good_trade(THREE "correlation=1").correlation[5], 1);
}

/* With `size` assets on a circle, the correlations have rank 2. Equal ones are possible down to -1/(size -
 * 1). */
TEST(singular_matrices_are_valid_and_those_past_them_are_not) {
    uint64_t seed = 4;
    for (int size = 3; size <= MAX_ASSETS + 1; size++) {
        char *cells = ARENA_NEW(&pool, char, 1 << 16), *end = stpcpy(cells, CALL "payoff=best-of");
        for (int i = 0; i < 2 * size; i++)
            end = stpcpy(end, i == 0 ? "|spot=1" : i == size ? "|vol=1" : " 1");
        char *values = end = stpcpy(end, "|correlation=");
        if (size > MAX_ASSETS) {
            assert_trade_refused(cells, "limit of 64 assets, not 65");
            break;
        }
        double angles[MAX_ASSETS];
        for (int i = 0; i < size; i++)
            angles[i] = (double)draw_word(&seed) * 1e-9;
        for (int i = 0; i < size; i++)
            for (int j = i + 1; j < size; j++)
                end += sprintf(end, " %.17g", cos(angles[i] - angles[j]));
        assert_same(good_trade(cells).correlation[size * size - 2], cos(angles[size - 2] - angles[size - 1]));
        (void)sprintf(values, "%.17g", -1.000001 / (size - 1));
        assert_trade_refused(cells, "eigenvalue -1e-06");
    }
}

TEST(fixings_to_come) {
    contract trade = good_trade(ASIAN "fixings=3|maturity=0.7");
    assert_true(trade.fixing_count == 3 && trade.fixings[2] == 0.7 && !trade.past_count && !trade.continuous);
    assert_near(trade.fixings[0], 0.7 / 3);
    trade = good_trade(ASIAN "fixings=0.25");
    assert_true(trade.fixing_count == 1 && trade.fixings[0] == 0.25);
    assert_same(good_trade(ASIAN "fixings=0.5 1.0000000000000002").fixings[1], 1);
}

TEST(past_fixings) {
    contract trade = good_trade(ASIAN "past_fixings=100 110 120");
    assert_true(trade.past_count == 3 && trade.past_fixings[2] == 120 && !trade.fixing_count &&
                !trade.past_times);
    trade = good_trade(ASIAN "past_fixings=95|fixings=4");
    assert_true(trade.past_count == 1 && trade.fixing_count == 4);
    trade = good_trade(ASIAN "past_fixings=95|fixings=-0.5 0 0.5");
    assert_true(trade.past_count == 2 && trade.past_fixings[1] == 100 && trade.fixes_today);
    assert_true(trade.past_times[0] == -0.5 && trade.fixing_count == 1 && trade.fixings[0] == 0.5);
    trade = good_trade(ASIAN "past_fixings=95 97|fixings=-0.5 0 0.5");
    assert_true(trade.past_count == 2 && trade.past_fixings[1] == 97 && !trade.fixes_today);
    trade = good_trade(ASIAN "past_fixings=95|fixings=2|maturity=0");
    assert_true(trade.past_count == 3 && trade.past_fixings[2] == 100 && !trade.fixing_count);
    trade = good_trade(CALL "payoff=bermudan|fixings=-0.5 0 0.5");
    assert_true(trade.fixes_today && !trade.past_count && trade.fixing_count == 1 && !trade.expired);
    assert_true(good_trade(CALL "payoff=bermudan|fixings=-0.5 -0.25").expired);
}

TEST(barriers) {
    contract trade = good_trade(BARRIER "rebate=3");
    assert_true(trade.lower == 90 && isinf(trade.upper) && trade.continuous && !trade.knock_in &&
                trade.rebate == 3);
    trade = good_trade(BARRIER "barrier_type=Up In|fixings=5|touched=yes");
    assert_true(trade.lower == 0 && trade.upper == 90 && !trade.continuous && trade.knock_in &&
                trade.touched);
    trade = good_trade(CALL "payoff=double-barrier|barrier_type=in|lower=80|upper=120|past_fixings=100 120");
    assert_true(trade.payoff == PAYOFF_BARRIER && trade.knock_in && trade.lower == 80 && trade.touched);
    assert_same(good_trade(BARRIER "barrier_type=double-out|barrier=|lower=80|upper=120").upper, 120);
    assert_false(good_trade(BARRIER "past_fixings=91").touched);
    trade = good_trade(BARRIER "spot=80|fixings=-1 0 1|touched=no"); /* today's hit is not a past one */
    assert_true(!trade.touched && trade.fixes_today && trade.past_count == 1 && trade.past_times[0] == 0);
}

TEST(a_lookback_folds_in_its_past) {
    assert_same(good_trade(ONE "payoff=lookback|type=call|past_fixings=105 102|fixings=-2 -1 0 1").extreme,
                102);
    assert_same(good_trade(ONE "payoff=lookback|type=put|past_fixings=105 102|extreme=104").extreme, 105);
    assert_same(good_trade(ONE "payoff=lookback|type=call|past_fixings=105|extreme=99").extreme, 99);
}

TEST(notes_list_their_parameters_in_order) {
    contract trade = good_trade(AUTOCALL "autocall_level=1.05");
    assert_memory_equal(trade.parameters, ((double[]){1.05, 0.02, 1.05, 0.6, 1, 1}), 6 * sizeof(double));
    assert_true(trade.cash == 100 && trade.assets[1].initial == 90);
    trade =
        good_trade(AUTOCALL "memory=no|coupon_level=0.8|put_strike=0.9|initial=110 95|past_fixings=1 2 3 4");
    assert_memory_equal(trade.parameters, ((double[]){1, 0.02, 0.8, 0.6, 0.9, 0}), 6 * sizeof(double));
    assert_true(trade.past_count == 2 && trade.assets[1].initial == 95);
    trade = good_trade(ONE "payoff=cliquet|fixings=4|local_cap=5%|global_floor=0");
    assert_memory_equal(trade.parameters, ((double[]){-1e30, 0.05, 0, 1e30}), 4 * sizeof(double));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(defaults),
        CASE(model_columns_reach_their_fields),
        CASE(each_fault_is_named),
        CASE(keep_passes_over_an_unused_cell),
        CASE(correlation_forms),
        CASE(singular_matrices_are_valid_and_those_past_them_are_not),
        CASE(fixings_to_come),
        CASE(past_fixings),
        CASE(barriers),
        CASE(a_lookback_folds_in_its_past),
        CASE(notes_list_their_parameters_in_order),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
