/* The market file, and rows that name its underlyings. */
#include "market/quoted_surface.h"
#include "market/read_underlying.h"
#include "support.h"

#define HESTON "'heston': {'v0': 0.04, 'kappa': 1.5, 'theta': 0.05, 'xi': 0.5, 'rho': -0.7}"
#define WITH_CURVE(curve) "{'date': '2027-01-04', 'curve': " curve "}"
#define WITH_ASSET(data) "{'date': '2027-01-04', 'rate': 0.03, 'underlyings': {'A': {'spot': 100, " data "}}}"
#define WITH_PAIRS(pairs)                                                                                    \
    "{'date': '2027-01-04', 'rate': 0, 'underlyings': {'A': {'spot': 1, 'vol': 1}, "                         \
    "'B': {'spot': 1, 'vol': 1}, 'C': {'spot': 1, 'vol': 1}}, 'correlation': [" pairs "]}"
#define CALL "payoff=best-of|type=call|strike=100|maturity=2028-01-04|"
#define ASIAN CALL "payoff=asian|underlying=FLAT|"

static const char desk[] =
    "{'date': '2027-01-04', 'curve': {'dates': ['2028-01-04', '2029-01-03'], 'zero_rates': [-0.01, 0.03]},"
    " 'underlyings': {"
    "  'FLAT': {'spot': 100, 'vol': 0.2, 'dividend': '1%', 'cash_dividends':"
    "           [{'date': '2027-01-04', 'amount': 9}, {'date': '2027-03-18', 'amount': 1.5}]},"
    "  'TERM': {'spot': 90, 'vols': {'dates': ['2028-01-04', '2029-01-03'], 'vols': [0.3, 0.25]}},"
    "  'JUMPY': {'spot': 80, 'vol': 0.1, 'jumps': {'rate': 1, 'mean': -0.1, 'vol': 0.15}},"
    "  'BOTH': {'spot': 70, 'vol': 0.4, " HESTON "},"
    "  'XY Index': {'spot': 50, " HESTON "}},"
    " 'correlation': [['FLAT', 'BOTH', 0.6], ['BOTH', 'JUMPY', -0.2], ['JUMPY', 'FLAT', 0.1], ['TERM', "
    "'BOTH', 0]]}";

TEST(a_row_takes_its_data_from_the_market) {
    assert_ok(use_market(desk));
    contract trade = good_trade(CALL "underlying=flat");
    asset flat = trade.assets[0];
    assert_string_equal(flat.name, "FLAT");
    assert_true(trade.model == MODEL_GBM && trade.maturity == 1 && flat.vol == 0.2 && flat.dividend == 0.01);
    assert_true(flat.cash_dividends.count == 1 && flat.cash_dividends.times[0] == 0.2);
    assert_same(flat.cash_dividends.values[0], 1.5);
    assert_true(trade.log_discounts.count == 2 && trade.log_discounts.times[1] == 2);
    assert_true(trade.log_discounts.values[0] == 0.01 && trade.log_discounts.values[1] == -0.06);
    assert_same(good_trade(CALL "underlying=TERM").assets[0].implied_vols.values[1], 0.25);
}

TEST(a_row_may_give_its_own_data) {
    assert_ok(use_market(desk));
    contract trade = good_trade(CALL "spot=10|vol=0.3|rate=0.02");
    assert_true(trade.rate == 0.02 && !trade.log_discounts.count && trade.maturity == 1);
    assert_int_equal(good_trade(CALL "spot=10|vol=0.3").log_discounts.count, 2);
    assert_trade_refused(CALL "underlying=FLAT|vol=0.3", "column vol|market file");
}

TEST(the_model_follows_from_the_data) {
    assert_ok(use_market(desk));
    assert_int_equal(good_trade(CALL "underlying=XY Index").model, MODEL_HESTON);
    assert_int_equal(good_trade(CALL "underlying=FLAT JUMPY").model, MODEL_MERTON);
    contract trade = good_trade(CALL "underlying=FLAT BOTH JUMPY");
    assert_int_equal(trade.model, MODEL_BATES);
    assert_memory_equal(trade.correlation, ((double[]){1, 0.6, 0.1, 0.6, 1, -0.2}), 6 * sizeof(double));
    asset flat = trade.assets[0];
    assert_true(flat.v0 == 0.2 * 0.2 && flat.theta == flat.v0 && flat.kappa == 1 && flat.xi == 0);
    assert_true(flat.jump_rate == 0 && trade.assets[1].xi == 0.5 && trade.assets[2].jump_vol == 0.15);
    trade = good_trade(CALL "underlying=BOTH JUMPY|model=gbm");
    assert_true(trade.assets[0].vol == 0.4 && trade.assets[0].xi == 0 && trade.assets[1].jump_rate == 0);
}

TEST(what_the_market_lacks_is_named) {
    assert_ok(use_market(desk));
    assert_trade_refused(CALL "underlying=FLAT,FLAT", "'FLAT,FLAT'|spaces");
    assert_trade_refused(CALL "underlying=FLAX", "'FLAX'|market.json|nearest is FLAT");
    assert_trade_refused(CALL "underlying=FLAT TERM", "no correlation between FLAT and TERM");
    assert_trade_refused(CALL "underlying=FLAT flat", "named twice");
    assert_trade_refused(CALL "underlying=XY Index|model=gbm", "gbm needs \"vol\" for XY Index");
    assert_trade_refused(CALL "underlying=FLAT|model=heston", "needs \"heston\"");
    assert_trade_refused(CALL "underlying=BOTH|model=bates", "needs \"jumps\"");
    assert_trade_refused(CALL "underlying=BOTH TERM", "flat \"vol\" for TERM");
    assert_ok(use_market(WITH_PAIRS("['A', 'B', 0.9], ['A', 'C', 0.9], ['B', 'C', -0.9]")));
    assert_trade_refused(CALL "underlying=A B C", "eigenvalue -0.8");
}

TEST(a_surface_means_local_vol) {
    assert_ok(use_market(
        "{'date': '2027-01-04', 'rate': 0.1, 'underlyings': {"
        "'A': {'spot': 100, 'dividend': 0.02, 'vol': 0.5,"
        " 'vol_surface': [{'date': '2028-01-04', 'strikes': [90, 100, 115], 'vols': [0.23, 0.21, 0.19]}]},"
        "'B': {'spot': 1, 'vol': 0.3}, 'C': {'spot': 1, " HESTON "}},"
        "'correlation': [['A', 'B', 0], ['A', 'C', 0]]}"));
    assert_null(good_trade(CALL "underlying=A|model=gbm").assets[0].surface);
    assert_null(mc_market_find(options->market, span_of("A"))->quotes->fitted);
    contract trade = good_trade(CALL "underlying=A B");
    assert_non_null(strstr(mc_market_find(options->market, span_of("A"))->quotes->notes,
                           "A: the vol surface's worst fit"));
    assert_ptr_equal(good_trade(CALL "underlying=A").assets->surface, trade.assets->surface);
    assert_true(trade.model == MODEL_LOCAL_VOL && !trade.assets[1].surface && trade.assets[1].vol == 0.3);
    double at_the_spot = sqrt(mc_surface_total_variance(trade.assets[0].surface, 1, -0.08));
    assert_true(fabs(at_the_spot - 0.21) < 3e-4);
    assert_null(good_trade(CALL "underlying=A|model=gbm").assets[0].surface);
    assert_trade_refused(CALL "underlying=A C", "local volatility of A|Heston|of C");
    assert_trade_refused(CALL "underlying=B|model=local-vol", "vol_surface");
}

TEST(forwards_allow_for_both_kinds_of_dividend) {
    assert_ok(use_market(WITH_ASSET("'vol': 0, 'dividend': 0.01, 'cash_dividends': "
                                    "{'dates': ['2027-03-18', '2029-01-03'], 'amounts': [2, 3]}")));
    double to_come;
    double forward = mc_market_forward(options->market, good_trade(CALL "underlying=A").assets, 1, &to_come);
    assert_near(forward, 100 * exp(0.02) - 2 * exp(0.02 * 0.8));
    assert_near(to_come, 3 * exp(-0.02));
}

TEST(dated_trades) {
    assert_ok(use_market(desk));
    contract trade = good_trade(ASIAN "fixings=2026-10-23 2027-01-04 18-Mar-27|past_fixings=95");
    assert_true(trade.past_count == 2 && trade.past_times[0] == -0.2 && trade.past_fixings[1] == 100);
    assert_true(trade.fixes_today && trade.fixing_count == 1 && trade.fixings[0] == 0.2);
    assert_same(good_trade(ASIAN "fixings=Mar 18, 2027").fixings[0], 0.2);
    assert_true(good_trade(ASIAN "maturity=2027-01-03|fixings=2026-10-23 2027-01-03").expired);
    assert_true(good_trade(ASIAN "maturity=2027-01-03|fixings=12").expired);
    trade = good_trade(CALL "underlying=FLAT|maturity=2027-01-04");
    assert_true(!trade.expired && trade.maturity == 0);
    assert_trade_refused(ASIAN "fixings=2026-10-23 2027-03-18", "column past_fixings|1 before today");
    assert_trade_refused(ASIAN "fixings=2027-03-18|past_fixings=95", "column past_fixings|0 before today");
    assert_trade_refused(ASIAN "fixings=0.1 2027-03-18", "'0.1' is not a date");
    assert_trade_refused(ASIAN "fixings=4|maturity=2028-01-04 16:00", "column maturity|no time of day");
    assert_trade_refused(ASIAN "fixings=4|maturity=01/02/2028", "column maturity|ambiguous");
}

TEST(other_spellings) {
    assert_ok(
        use_market(WITH_CURVE("{'dates': ['2027-01-04', '2028-01-04'], 'Discount Factors': [1, 0.95]}")));
    series curve = good_trade(CALL "spot=1|vol=0").log_discounts;
    assert_true(curve.count == 1 && curve.values[0] == log(0.95));
    assert_ok(use_market("\ufeff" WITH_CURVE("{'rate': -0.02}")));
    assert_same(good_trade(CALL "spot=1|vol=0").rate, -0.02);
    assert_ok(
        use_market(WITH_ASSET("'vol': [{'date': '4 Jan 2028', 'vol': 0.3}], 'heston': null, 'jump_rate': 2, "
                              "'jump_mean': 0, 'jump_vol': 0.1")));
    contract trade = good_trade(CALL "underlying=A");
    assert_true(trade.model == MODEL_MERTON && trade.rate == 0.03 && trade.assets[0].jump_rate == 2);
    assert_true(trade.assets[0].implied_vols.times[0] == 1 && trade.assets[0].implied_vols.values[0] == 0.3);
}

TEST(faults_are_named_with_their_place) {
    static const char *const cases[][2] = {
        {"{'date': '2027-01-04',\n 'rate' 1}", "market.json line 2|JSON"},
        {"{'date': '2027-01-04', 'rate': 0, 'rate': 1}", "duplicate"},
        {"{'date': '2027-01-04', 'rate': 0, 'Rate': 1}", "'Rate' comes twice"},
        {"[]", "market.json: it must be an object"},
        {"{'rate': 0}", "at date: missing"},
        {"{'date': '01/04/2027', 'rate': 0}", "at date|ambiguous"},
        {"{'date': '2027-01-04'}", "at curve: missing"},
        {WITH_CURVE("{'dates': ['2028-01-04', '2027-06-01'], 'zero_rates': [0, 0]}"),
         "curve.dates[1]|must rise"},
        {WITH_CURVE("{'dates': ['2028-01-04', '2028-01-04'], 'zero_rates': [0, 0]}"),
         "curve.dates[1]|repeats"},
        {WITH_CURVE("{'dates': ['2026-01-04'], 'zero_rates': [0]}"), "2026-01-04 is before today"},
        {WITH_CURVE("{'dates': ['2028-01-04'], 'zero_rates': [0, 0]}"), "unequal length"},
        {WITH_CURVE("{'dates': ['2028-01-04'], 'zero_rates': [3.1]}"), "curve.zero_rates[0]|% sign"},
        {WITH_CURVE("{'dates': ['2028-01-04'], 'discount_factors': [95]}"), "forward rate"},
        {WITH_CURVE("{'dates': ['2028-01-04'], 'zero_rates': [0], 'discount_factors': [1]}"), "not both"},
        {WITH_ASSET("'vol': 0.2, 'divident': 0"), "at underlyings.A|'divident'|nearest is dividend"},
        {WITH_ASSET("'dividend': 0"), "underlyings.A|needs"},
        {WITH_ASSET("'vol': -0.2"), "underlyings.A.vol|negative"},
        {WITH_ASSET("'heston': {'v0': 0.04}"), "underlyings.A.heston.kappa: missing"},
        {WITH_ASSET("'vol': 0.2, 'jump_rate': 1"), "underlyings.A.jumps.mean: missing"},
        {WITH_ASSET("'vols': {'dates': ['2028-01-04', '2029-01-04'], 'vols': [0.3, 0.2]}"),
         "variance falls|2029-01-04"},
        {WITH_ASSET("'vol': 0.2, 'cash_dividends': [{'date': '2028-01-04', 'amount': 104}]"),
         "cash_dividends|spot"},
        {WITH_ASSET("'vol_surface': [{'date': '2028-01-04', 'strikes': [100, 90], 'vols': [0.2, 0.2]}]"),
         "vol_surface[0].strikes[1]|must rise"},
        {WITH_ASSET(
             "'vol_surface': [{'date': '2028-01-04', 'strikes': [90, 100, 110], 'vols': [0.2, 0.6, 0.2]}]"),
         "underlyings.A.vol_surface|2028-01-04|strike"},
        {WITH_PAIRS("['A', 'D', 0.5]"), "correlation[0][1]|'D'"},
        {WITH_PAIRS("['A', 'B', 1.5]"), "correlation[0][2]"},
        {WITH_PAIRS("['A', 'B', 0.5], ['B', 'A', 0.4]"), "another value"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (strstr(cases[i][0], "{'A': {'spot': 100, ")) {
            assert_ok(use_market(cases[i][0]));
            assert_trade_refused(CALL "underlying=A", cases[i][1]);
        } else {
            assert_refused(use_market(cases[i][0]), cases[i][1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_row_takes_its_data_from_the_market),
        CASE(a_row_may_give_its_own_data),
        CASE(the_model_follows_from_the_data),
        CASE(what_the_market_lacks_is_named),
        CASE(a_surface_means_local_vol),
        CASE(forwards_allow_for_both_kinds_of_dividend),
        CASE(dated_trades),
        CASE(other_spellings),
        CASE(faults_are_named_with_their_place),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
