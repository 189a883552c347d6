#include "support.h"

static void set(const char *name, const char *value) {
    assert_ok(gpumc_options_set(options, name, value));
}

TEST(counts_are_exact) {
    static const char *const spellings[] = {"9600000",   "9.6e6",     "9_600_000",
                                            "9,600,000", "9600000.0", "96e5"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        set("paths", "1");
        set("paths", spellings[i]);
        assert_int_equal(options->paths, 9600000);
    }
    set("seed", "18446744073709551615");
    assert_int_equal(options->seed, UINT64_MAX);
    set("seed", "9007199254740993");
    assert_int_equal(options->seed, (UINT64_C(1) << 53) + 1);
    set("seed", "0xff");
    assert_int_equal(options->seed, 255);
    set("seed", "0");
    assert_int_equal(options->seed, 0);
}

TEST(choices_and_switches) {
    set("rel-tol", "1e-4");
    set("sampler", "Vendor");
    set("precision", "double");
    set("scheme", "euler");
    set("plain", nullptr);
    set("keep_going", "true");
    set("no_upper_bound", "false");
    set("block_size", "96");
    set("device", "1, 0,1");
    set("extra_greeks", "cross-gamma,vega_by_expiry");
    set("greeks", "false");
    assert_ok(mc_options_check(options));
    assert_same(options->rel_tol, 1e-4);
    assert_true(options->sampler == SAMPLER_VENDOR && options->precision == PRECISION_DOUBLE);
    assert_true(options->euler && options->plain && options->keep_going && !options->no_upper_bound);
    assert_int_equal(options->block_size, 96);
    assert_true(options->device == DEVICE_LIST && options->device_count == 3);
    assert_memory_equal(options->devices, ((int[]){1, 0, 1}), 3 * sizeof(int));
    assert_int_equal(options->greeks, GREEKS_STANDARD | GREEKS_CROSS_GAMMA | GREEKS_VEGA_BY_EXPIRY);
}

TEST(a_bad_value_is_named_and_changes_nothing) {
    static const char *const cases[][3] = {
        {"rel_tol", "0", "--rel-tol|above 0"},
        {"tol", "nan", "--tol|not a number"},
        {"tol", "1%", "--tol|--rel-tol"},
        {"rate", "0.03", "'rate' is a column"},
        {"tol", nullptr, "needs a value"},
        {"paths", "0", "--paths"},
        {"paths", "1.5", "whole"},
        {"paths", "1e16", "1000000000000000"},
        {"paths", "1.000", "whole"},
        {"seed", "18446744073709551616", "--seed"},
        {"seed", "-1", "--seed"},
        {"steps", "65537", "65536"},
        {"block_size", "100", "--block-size|32"},
        {"block_size", "2048", "1024"},
        {"sampler", "sobel", "nearest is sobol"},
        {"device", "0,x", "--device"},
        {"device", "", "--device"},
        {"extra_greeks", "heston,vanna", "--extra-greeks|vanna"},
        {"plain", "maybe", "--plain"},
        {"sead", "1", "unknown|--seed"},
        {"market", "no-such-market.json", "no-such-market.json|cannot open"}};
    unsigned char before[sizeof *options];
    memcpy(before, options, sizeof before);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(gpumc_options_set(options, cases[i][0], cases[i][1]), cases[i][2]);
        assert_memory_equal(options, before, sizeof before);
    }
}

TEST(contradictions_are_refused) {
    static const char *const cases[][5] = {{"tol", "0.1", "rel_tol", "0.1", "--tol|--rel-tol"},
                                           {"paths", "100", "tol", "0.1", "--paths|--tol"},
                                           {"paths", "100", "rel_tol", "0.1", "--paths|--rel-tol"},
                                           {"plain", "true", "sampler", "sobol", "--plain|--sampler sobol"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        *options = mc_default_options;
        set(cases[i][0], cases[i][1]);
        assert_ok(mc_options_check(options));
        set(cases[i][2], cases[i][3]);
        assert_refused(mc_options_check(options), cases[i][4]);
    }
}

TEST(no_name_is_both_an_option_and_a_column) {
    for (const gpumc_name *option = gpumc_option_names(); option->name; option++)
        for (const gpumc_name *column = gpumc_column_names(); column->name; column++)
            assert_false(mc_same_name(span_of(option->name), column->name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(counts_are_exact),
        CASE(choices_and_switches),
        CASE(a_bad_value_is_named_and_changes_nothing),
        CASE(contradictions_are_refused),
        CASE(no_name_is_both_an_option_and_a_column),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
