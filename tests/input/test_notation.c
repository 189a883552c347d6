/* Numbers and dates whose meaning depends on the rest of the row, the file or the market. */
#include "draws.h"
#include "input/dates.h"
#include "market/market.h"
#include "support.h"

#include <time.h>

#define CALL "spot=100|vol=0.2|rate=0.05|maturity=1|payoff=european|type=call|strike=100|"
#define ASIAN CALL "payoff=asian|maturity=3|"
#define PAIR CALL "payoff=best-of|vol=0.2 0.3|correlation=0.5|"
#define CLIQUET CALL "payoff=cliquet|type=|strike=|fixings=4|"
#define AUTOCALL CLIQUET "payoff=autocall|coupon=0.02|knock_in_level=0.6|"
#define HEADER "payoff;type;rate;vol;spot;strike;maturity;fixings\n"
#define EUROPEAN "european;call;5%;20%;"
#define MATURING(date) EUROPEAN "100;100;" date "\n"
#define FIXING(maturity, fixings) "asian;call;5%;20%;100;100;" maturity ";" fixings "\n"
#define MARKET_ON(date) "{'date': " date ", 'rate': 0.03}"

enum { JANUARY_4_2027 = 20822 };

static contract read_last_trade(const char *text) {
    contract trade = {0};
    assert_ok(check_csv(text, strlen(text), &trade));
    return trade;
}

static void assert_file_refused(const char *text, const char *words) {
    assert_refused(check_csv(text, strlen(text), &(contract){0}), words);
}

static void assert_date_equal(double time, const char *expected) {
    assert_string_equal(mc_format_date(JANUARY_4_2027 + (int)lround(365 * time)).text, expected);
}

TEST(percentages_need_their_sign) {
    static const char *const cases[] = {
        CLIQUET "local_cap=5",      CLIQUET "local_cap=1",         CLIQUET "local_floor=-5",
        CLIQUET "local_floor=1",    CLIQUET "global_cap=20",       CLIQUET "global_floor=-10",
        CLIQUET "global_floor=2",   AUTOCALL "autocall_level=100", AUTOCALL "coupon=1",
        AUTOCALL "coupon_level=70", AUTOCALL "put_strike=90"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_trade_refused(cases[i], "% sign");
    assert_same(good_trade(CLIQUET "local_cap=500%").parameters[1], 5);
    assert_same(good_trade(CLIQUET "local_cap=1e6|local_floor=-1").parameters[1], 1e6);
    assert_same(good_trade(AUTOCALL "autocall_level=100%").parameters[0], 1);
}

TEST(a_count_with_decimals_is_refused_where_it_could_be_a_time) {
    assert_trade_refused(ASIAN "fixings=2.0", "ambiguous|write 2 for a count|[2]");
    assert_int_equal(good_trade(ASIAN "fixings=12.0").fixing_count, 12);
    assert_int_equal(good_trade(ASIAN "fixings=1.0|maturity=1").fixing_count, 1);
    const contract trade = good_trade(ASIAN "fixings=[2]");
    assert_true(trade.fixing_count == 1 && trade.fixings[0] == 2);
    assert_int_equal(read_last_trade(HEADER FIXING("1", "12.0") FIXING("3", "2.0")).fixing_count, 2);
    assert_file_refused(HEADER FIXING("1", "12.0") FIXING("1", "0.5") FIXING("3", "2.0"), "line 4|ambiguous");
    assert_file_refused(HEADER FIXING("3", "2,0"), "ambiguous");
}

TEST(a_space_separates_thousands_where_a_list_is_implausible) {
    contract trade = good_trade(CALL "spot=4 450,5|strike=4 500|quantity=-1 250 000");
    assert_true(trade.assets[0].spot == 4450.5 && trade.strike == 4500 && trade.quantity == -1250000);
    trade = good_trade(ASIAN "spot=4500|fixings=2|past_fixings=4 450,5 4 460");
    assert_true(trade.past_count == 2 && trade.past_fixings[0] == 4450.5 && trade.past_fixings[1] == 4460);
    assert_int_equal(good_trade(ASIAN "fixings=2|past_fixings=98 100 105").past_count, 3);
    trade = good_trade(PAIR "spot=100 4 450,5");
    assert_true(trade.assets[0].spot == 100 && trade.assets[1].spot == 4450.5);
    assert_same(good_trade(PAIR "spot=4 450.5").assets[1].spot, 450.5);
    assert_same(good_trade(PAIR "spot=4; 450,5").assets[1].spot, 450.5);
    assert_trade_refused(PAIR "spot=4 450,5", "column spot|ambiguous");
    assert_trade_refused(CALL "spot=100 105", "exactly 1 asset|separates thousands");
    assert_trade_refused(CALL "strike=95 100", "not one number|separates thousands");
}

TEST(the_file_s_other_numbers_settle_a_thousands_mark) {
    assert_same(read_last_trade(HEADER EUROPEAN "4,500.50;1,000;1").strike, 1000);
    assert_same(read_last_trade(HEADER EUROPEAN "4.500,50;1.000;1").strike, 1000);
    assert_same(read_last_trade(HEADER EUROPEAN "1,000,000;1;1\n" EUROPEAN "1;1,000;1").strike, 1000);
    assert_same(read_last_trade(HEADER EUROPEAN "100;1,000;0.5").strike, 1000);
    assert_same(read_last_trade(HEADER EUROPEAN "100;1,000;0,5").strike, 1);
    assert_file_refused(HEADER EUROPEAN "100,5;1,000;0.5", "'1,000'|ambiguous");
    assert_same(good_trade(CALL "spot=4,500.50|strike=1,000").strike, 1000);
    assert_same(
        good_trade("payoff=european|type=call|maturity=1|spot=4.500,50|strike=1.000|vol=20%|rate=0,05")
            .strike,
        1000);
    assert_file_refused(
        "payoff,type,rate,vol,spot,strike,maturity\neuropean,call,0.05,0.2,\"4.500,50\",1.000,1",
        "'1.000'|ambiguous");
    assert_trade_refused(CALL "strike=1,000", "'1,000'|ambiguous");
    assert_same(good_trade(AUTOCALL "spot=4,500.50").assets[0].spot, 4500.5);
    assert_trade_refused(ASIAN "fixings=2|quantity=1,000,000|past_fixings=100,105", "ambiguous");
}

TEST(amounts_may_have_a_currency) {
    static const char *const cases[] = {"-$1,234.50",    "$-1234.5",         "($1,234.50)",
                                        " $ (1,234.50)", "-1.234,50 \u20ac", "-\u00a3 1234.5",
                                        "CHF -1'234.50", "-1 234,5 EUR",     "-1\240234,5\240\200"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char cells[256];
        (void)snprintf(cells, sizeof cells, CALL "quantity=%s", cases[i]);
        assert_same(good_trade(cells).quantity, -1234.5);
    }
    assert_same(good_trade(PAIR "spot=$100.00 $ 90.00").assets[1].spot, 90);
    assert_trade_refused(CALL "vol=$0.2|maturity=$1|strike=1$2|quantity=$",
                         "column vol|column maturity|column strike|column quantity");
}

TEST(another_date_settles_the_order) {
    assert_ok(use_market(MARKET_ON("'2027-01-04'")));
    assert_date_equal(read_last_trade(HEADER MATURING("15/06/2027") MATURING("03/04/2027")).maturity,
                      "2027-04-03");
    assert_date_equal(read_last_trade(HEADER MATURING("6/15/2027") MATURING("03/04/2027")).maturity,
                      "2027-03-04");
    assert_date_equal(
        read_last_trade(HEADER MATURING("6/15/2027") MATURING("01/02/2027") MATURING("2/1/2027")).maturity,
        "2027-02-01");
    assert_date_equal(good_trade(ASIAN "maturity=05/06/2027|fixings=13/02/2027").maturity, "2027-06-05");
    assert_date_equal(good_trade(ASIAN "maturity=2028-01-01|fixings=05/03/2027 04/06/2027").fixings[0],
                      "2027-03-05");
    assert_file_refused(HEADER MATURING("03/04/2027"), "ambiguous|--date-order");
    assert_file_refused(HEADER MATURING("15/06/2027") MATURING("6/15/2027") MATURING("01/02/2027"),
                        "line 4|ambiguous");
}

TEST(the_market_s_date_settles_the_order) {
    assert_ok(use_market(MARKET_ON("'2027-01-04'")));
    assert_date_equal(good_trade(CALL "maturity=01/02/2027").maturity, "2027-02-01");
    assert_date_equal(good_trade(CALL "maturity=15/06/27").maturity, "2027-06-15");
    assert_file_refused(HEADER MATURING("01/02/2027") MATURING("02/01/2027"), "ambiguous");
    assert_trade_refused(CALL "maturity=28/12/26", "ambiguous");
    assert_ok(use_market(MARKET_ON("'15/01/2027'")));
    assert_same(good_trade(CALL "maturity=03/04/2027").maturity, 78 / 365.0);
    assert_trade_refused(CALL "maturity=02/01/2027",
                         "ambiguous"); /* matured in the market's order, else live */
}

TEST(the_option_gives_the_order) {
    assert_refused(gpumc_options_set(options, "date_order", "us"), "dmy, mdy, ymd");
    assert_ok(gpumc_options_set(options, "date_order", "mdy"));
    assert_ok(use_market(MARKET_ON("'01/04/2027'")));
    assert_int_equal(options->market->today, JANUARY_4_2027);
    assert_date_equal(good_trade(CALL "maturity=03/04/2027").maturity, "2027-03-04");
    assert_date_equal(good_trade(CALL "maturity=4-Mar-27").maturity, "2027-03-04");
    assert_true(good_trade(CALL "maturity=01/02/2027").expired);
    assert_trade_refused(CALL "maturity=15/06/2027", "--date-order");
}

TEST(a_market_file_settles_its_own_order) {
    static const char *const cases[] = {
        "{'date': '04/01/2027', 'curve': {'dates': ['01/02/2027', '15/06/2027'], 'zero_rates': [0, 0]}}",
        "{'date': '2027-01-04', 'curve': {'dates': ['01/02/2027'], 'zero_rates': [0]}}",
        "{'date': 46391, 'curve': {'dates': ['46419', 20270615], 'zero_rates': [0, 0]}}"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(use_market(cases[i]));
        assert_int_equal(options->market->today, JANUARY_4_2027);
        assert_date_equal(good_trade(CALL "rate=").log_discounts.times[0], "2027-02-01");
    }
}

TEST(serial_dates_need_a_market) {
    assert_trade_refused(CALL "maturity=46756", "--market");
    assert_ok(use_market(MARKET_ON("'2027-01-04'")));
    assert_same(good_trade(CALL "maturity=46756").maturity, 1);
    assert_same(good_trade(CALL "maturity=46756.0").maturity, 1);
    contract trade = good_trade(ASIAN "maturity=46756|fixings=46318 46464|past_fixings=95");
    assert_true(trade.past_times[0] == -0.2 && trade.fixing_count == 1 && trade.fixings[0] == 0.2);
    assert_same(good_trade(ASIAN "fixings=46464").fixings[0], 0.2);
    assert_same(good_trade(ASIAN "fixings=46464 2028-01-04").fixings[0], 0.2);
    assert_int_equal(good_trade(ASIAN "fixings=20000").fixing_count, 20000);
    assert_trade_refused(ASIAN "payoff=bermudan|fixings=25000", "limit of 20000");
    assert_trade_refused(CALL "maturity=365", "out of range");
    assert_trade_refused(CALL "maturity=36500", "serial date");
    assert_trade_refused(CALL "maturity=46756.5", "whole number");
}

TEST(a_book_of_live_trades_is_read_correctly_or_refused) {
    static const char *const formats[] = {"%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%y-%m-%d"};
    assert_ok(use_market(MARKET_ON("'2027-01-04'")));
    uint64_t seed = 5;
    int read_count = 0;
    for (int i = 0; i < 2000; i++) {
        char text[1024], *end = stpcpy(text, HEADER);
        const char *format = formats[draw_below(&seed, COUNT_OF(formats))];
        int days = 0;
        for (size_t rows = 1 + draw_below(&seed, 6); rows; rows--) {
            days = (int)draw_below(&seed, 1500);
            const time_t seconds = (time_t)(JANUARY_4_2027 + days) * 86400;
            end = stpcpy(end, EUROPEAN "100;100;");
            end = stpcpy(end + strftime(end, 16, format, gmtime(&seconds)), "\n");
        }
        contract trade;
        const gpumc_status status = check_csv(text, strlen(text), &trade);
        if (status == GPUMC_OK)
            assert_same(trade.maturity, days / 365.0);
        else
            assert_refused(status, "ambiguous");
        read_count += status == GPUMC_OK;
    }
    assert_true(read_count > 1500);
}

TEST(only_near_names_are_suggested) {
    static const char *const names[] = {"strike", "vol", "rate", "correlation", "barrier_type", "type", "id"};
    static const struct {
        const char *text;
        int index;
    } cases[] = {{"stirke", 0},       {"Strike Price", 0}, {"volatility", 1},  {"interest_rate", 2},
                 {"corr", 3},         {"corelaton", 3},    {"barier-type", 4}, {"desk", -1},
                 {"notes", -1},       {"trader", -1},      {"x", -1},          {"", -1},
                 {"counterparty", -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(gpumc_find_nearest_name(cases[i].text, names, COUNT_OF(names)), cases[i].index);
    static const char *const trades[] = {CALL "desk=x", CALL "payoff=swaption", CALL "model=sabr",
                                         CALL "weights=1"};
    for (size_t i = 0; i < COUNT_OF(trades); i++) {
        assert_int_equal(check_trade(trades[i], &(contract){0}), GPUMC_INVALID);
        assert_null(strstr(gpumc_error(), "nearest"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(percentages_need_their_sign),
        CASE(a_count_with_decimals_is_refused_where_it_could_be_a_time),
        CASE(a_space_separates_thousands_where_a_list_is_implausible),
        CASE(the_file_s_other_numbers_settle_a_thousands_mark),
        CASE(amounts_may_have_a_currency),
        CASE(another_date_settles_the_order),
        CASE(the_market_s_date_settles_the_order),
        CASE(the_option_gives_the_order),
        CASE(a_market_file_settles_its_own_order),
        CASE(serial_dates_need_a_market),
        CASE(a_book_of_live_trades_is_read_correctly_or_refused),
        CASE(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
