/* Numbers and dates. */
#include "draws.h"
#include "input/dates.h"
#include "input/numbers.h"
#include "support.h"

#include <time.h>

static double number_in(const char *text, unsigned marks) {
    double value = 0;
    const char *fault = mc_parse_number(span_of(text), marks, &value);
    if (fault)
        fail_msg("'%s' %s", text, fault);
    return value;
}

TEST(numbers_as_people_write_them) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"0.2", 0.2},
                 {"4\u00a0"
                  "400,5",
                  4400.5},
                 {"1\u202f"
                  "000\u202f"
                  "000",
                  1e6},
                 {".5", 0.5},
                 {"5.", 5},
                 {"+3", 3},
                 {"\u22120.5", -0.5},
                 {"(0.5)", -0.5},
                 {"1E-3", 0.001},
                 {"5%", 0.05},
                 {"3,19 %", 0.0319},
                 {"3.125%", 0.03125},
                 {"0,125", 0.125},
                 {"1,234.5", 1234.5},
                 {"1.234,5", 1234.5},
                 {"1,234,567", 1234567},
                 {"1234,567", 1234.567},
                 {"1,250E+02", 125}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_same(number_in(cases[i].text, 0), cases[i].value);
}

TEST(other_text_is_no_number) {
    static const char *const cases[] = {"",   "-",     ".",     "%",          "NaN",     "inf",        "0x10",
                                        "1e", "1e999", "1.2.3", "1,23,4",     "12,34.5", "--1",        "1-",
                                        "$5", "5%%",   "1 000", "10\u00a020", "(-1)",    "1.234,567.8"};
    double value;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_non_null(mc_parse_number(span_of(cases[i]), DECIMAL_POINT, &value));
}

TEST(a_mark_before_three_digits_must_be_trusted) {
    double value;
    assert_non_null(strstr(mc_parse_number(span_of("1,234"), DECIMAL_POINT, &value), "thousands"));
    assert_non_null(strstr(mc_parse_number(span_of("1.234"), DECIMAL_COMMA, &value), "thousands"));
    assert_same(number_in("1,234", DECIMAL_COMMA), 1.234);
    assert_same(number_in("1.234", DECIMAL_POINT), 1.234);
}

TEST(printed_numbers_read_as_the_c_library_reads_them) {
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        double value = ldexp((double)draw_word(&seed) / 7 - 3e8, (int)draw_below(&seed, 200) - 130);
        char text[64];
        (void)snprintf(text, sizeof text, "%.*g", 1 + (int)draw_below(&seed, 20), value);
        assert_same(number_in(text, DECIMAL_POINT), strtod(text, nullptr));
    }
}

TEST(dates_that_mean_one_day) {
    static const char *const cases[] = {"2027-01-15",
                                        "2027/1/15",
                                        "20270115",
                                        "15.01.2027",
                                        "15.01.27",
                                        "15/01/2027",
                                        "1/15/2027",
                                        "1/15/27",
                                        "15-Jan-27",
                                        "15JAN2027",
                                        "Jan 15, 2027",
                                        "15 January 2027",
                                        "2027-Jan-15",
                                        "2027-01-15T00:00:00Z",
                                        "2027-01-15 00:00:00",
                                        "1/15/2027 12:00:00 AM"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int day = 0;
        if (mc_parse_date(span_of(cases[i]), &day))
            fail_msg("%s", cases[i]);
        assert_int_equal(day, 20833);
    }
}

TEST(dates_that_mean_two_days_or_none) {
    static const char *const cases[][2] = {{"01/02/2027", "ambiguous"}, {"27-01-04", "ambiguous"},
                                           {"2027-02-29", "no day"},    {"2027-13-01", "no day"},
                                           {"46391", "not a date"},     {"2027-01-15 17:30", "not a date"},
                                           {"10 11 12", "not a date"}};
    int day;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_non_null(strstr(mc_parse_date(span_of(cases[i][0]), &day), cases[i][1]));
}

TEST(a_printed_date_is_never_read_as_another) {
    static const char *const formats[] = {"%Y-%m-%d", "%d.%m.%Y", "%d-%b-%y",
                                          "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y"};
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        int day = 11000 + (int)draw_below(&seed, 36000), read = 0;
        size_t format = draw_below(&seed, COUNT_OF(formats));
        time_t moment = (time_t)day * 86400;
        char text[32];
        assert_true(strftime(text, sizeof text, formats[format], gmtime(&moment)) > 0);
        if (mc_parse_date(span_of(text), &read))
            assert_non_null(strchr(text, '/'));
        else
            assert_int_equal(read, day);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(numbers_as_people_write_them),
        CASE(other_text_is_no_number),
        CASE(a_mark_before_three_digits_must_be_trusted),
        CASE(printed_numbers_read_as_the_c_library_reads_them),
        CASE(dates_that_mean_one_day),
        CASE(dates_that_mean_two_days_or_none),
        CASE(a_printed_date_is_never_read_as_another),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
