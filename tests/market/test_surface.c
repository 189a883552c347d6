#include "near.h"
#include "smiles.h"
#include <string.h>

static const double BP = 1e-4, TEN_DELTA = 1.2816;
static const double LISTED[] = {1.0 / 52, 1.0 / 12, 0.25, 0.5, 1, 2, 5, 10};
static const smile FLAT = {.vol = flat_vol, .level = 0.2}, WILD = {.vol = flat_vol, .level = 0.9},
                   SSVI = {.vol = ssvi_vol, .level = 0.2, .skew = -0.7, .convexity = 1},
                   SVI = {.vol = svi_vol, .level = 0.15, .skew = -0.6, .convexity = 0.08},
                   HESTON = {
                       .vol = heston_vol, .level = 0.2, .skew = -0.7, .convexity = 0.5, .reversion = 1.5};

static quote_sheet sheet;
static arena pool;
static fit_report worst;
static call_prices prices;

static int start_afresh(void **state) {
    (void)state;
    mc_arena_free(&pool);
    sheet.count = 0;
    return 0;
}

static void quote_listed(const smile *shape, size_t expiries, size_t quotes, double noise) {
    start_afresh(nullptr);
    for (size_t i = 0; i < expiries; i++)
        add_expiry(&sheet, shape, LISTED[i], quotes, noise);
}

static const vol_surface *fit(void) {
    const vol_surface *surface = nullptr;
    if (mc_surface_fit(sheet.expiries, sheet.count, &pool, &surface, &worst) != GPUMC_OK)
        fail_msg("%s", gpumc_error());
    return surface;
}

static void assert_refused(const char *words) {
    const vol_surface *surface = nullptr;
    assert_int_equal(mc_surface_fit(sheet.expiries, sheet.count, &pool, &surface, &worst), GPUMC_INVALID);
    if (!strstr(gpumc_error(), words))
        fail_msg("no \"%s\" in \"%s\"", words, gpumc_error());
}

static double solved_vol(double time, double log_strike) {
    return black_vol(1, exp(log_strike), time, call_at(&prices, log_strike));
}

static double surface_vol(const vol_surface *surface, double time, double log_strike) {
    return sqrt(mc_surface_total_variance(surface, time, log_strike) / time);
}

static double local_vol(const vol_surface *surface, double time, double log_strike) {
    double variance = 0;
    mc_surface_step_variances(surface, time - 1e-6, time, log_strike, 0, 1, &variance);
    return sqrt(variance / 1e-6);
}

/* From 10 to 90 delta, at strikes that were not quoted. */
static void assert_gives_back(const vol_surface *surface, const smile *shape, double time, double tolerance) {
    solve_calls(surface, time, &prices);
    for (int i = -4; i <= 4; i++) {
        double log_strike = log_strike_at(shape, time, TEN_DELTA * i / 4);
        assert_near(solved_vol(time, log_strike), shape->vol(shape, time, log_strike), tolerance);
        assert_near(surface_vol(surface, time, log_strike), solved_vol(time, log_strike), 0.5 * BP);
    }
}

static void local_variances_give_back_clean_surfaces(void **state) {
    (void)state;
    const smile *shapes[] = {&FLAT, &WILD, &SSVI, &SVI, &HESTON};
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        /* The SVI smile has a butterfly arbitrage by the last expiry. */
        quote_listed(shapes[i], shapes[i] == &SVI ? 7 : 8, 21, 0);
        const vol_surface *surface = fit();
        assert_near(worst.vol_error, 0, 0.5 * BP);
        for (size_t expiry = 0; expiry < sheet.count; expiry++)
            assert_gives_back(surface, shapes[i], LISTED[expiry], BP);
    }
}

static void smiles_hold_between_and_beyond_expiries(void **state) {
    (void)state;
    quote_listed(&SSVI, 8, 21, 0);
    const vol_surface *surface = fit();
    for (size_t i = 1; i < sheet.count; i++)
        assert_gives_back(surface, &SSVI, (LISTED[i - 1] + LISTED[i]) / 2, 5 * BP);

    quote_listed(&FLAT, 4, 1, 0);
    surface = fit();
    assert_gives_back(surface, &FLAT, 0.001, 0.5 * BP);
    assert_gives_back(surface, &FLAT, 30, 0.5 * BP);
    assert_near(surface_vol(surface, 1e-7, 0), FLAT.level, BP);
    assert_near(surface_vol(surface, 0.5, -40), FLAT.level, 10 * BP);
    assert_near(mc_surface_total_variance(surface, 0, 0.1), 0, 0);
}

static void three_quotes_are_met_with_and_without_dividends(void **state) {
    (void)state;
    static const double strikes[] = {4000, 4500, 5000}, vols[] = {0.24, 0.2, 0.18};
    for (int paid = 0; paid <= 900; paid += 900) {
        const double forward = 4570, time = 0.5;
        sheet.count = 1;
        sheet.expiries[0] = (quoted_expiry){"2027-07-05", time, forward, paid, 3, strikes, vols};
        solve_calls(fit(), time, &prices);
        for (int i = 0; i < 3; i++) {
            double call = (forward - paid) * call_at(&prices, log((strikes[i] - paid) / (forward - paid)));
            assert_near(black_vol(forward, strikes[i], time, call), vols[i], 0.5 * BP);
        }
    }
}

static void a_thin_expiry_leaves_room_for_a_full_one_just_after(void **state) {
    (void)state;
    add_expiry(&sheet, &SSVI, 0.5, 1, 0);
    add_expiry(&sheet, &SSVI, 0.52, 200, 0);
    add_expiry(&sheet, &SSVI, 0.9, 3, 0);
    add_expiry(&sheet, &SSVI, 1, 25, 0);
    const vol_surface *surface = fit();
    assert_near(worst.vol_error, 0, 2 * BP);
    assert_gives_back(surface, &SSVI, 0.52, 1.5 * BP);
    assert_gives_back(surface, &SSVI, 1, 1.5 * BP);
}

static void an_event_between_close_expiries_is_not_taken_for_noise(void **state) {
    (void)state;
    for (int week = 1; week <= 12; week++) {
        double time = week / 52.0, event_variance = week >= 9 ? 0.06 * 0.06 : 0;
        add_expiry(&sheet, &(smile){.vol = flat_vol, .level = sqrt(0.04 + event_variance / time)}, time, 5,
                   0);
    }
    const vol_surface *surface = fit();
    assert_near(worst.vol_error, 0, 0.5 * BP);
    assert_near(local_vol(surface, 8.5 / 52, 0), sqrt(0.04 + 0.06 * 0.06 * 52), 0.001);
    assert_near(local_vol(surface, 9.5 / 52, 0), 0.2, 0.001);
}

static void strikes_far_out_of_reach_are_left_out(void **state) {
    (void)state;
    quote_listed(&SSVI, 3, 41, 0);
    for (size_t expiry = 0; expiry < sheet.count; expiry++)
        for (int i = 0; i < 41; i++) {
            sheet.strikes[expiry][i] = 0.6 + 0.02 * i;
            sheet.vols[expiry][i] = ssvi_vol(&SSVI, LISTED[expiry], log(sheet.strikes[expiry][i]));
        }
    assert_gives_back(fit(), &SSVI, 0.25, BP);
    assert_near(worst.vol_error, 0, 3 * BP);
}

static void noise_is_smoothed_and_the_worst_fit_reported(void **state) {
    (void)state;
    quote_listed(&SSVI, 8, 41, 0);
    const vol_surface *clean = fit();
    sheet.count = 0;
    for (size_t i = 0; i < 8; i++)
        add_expiry(&sheet, &SSVI, LISTED[i], 41, 20 * BP);
    sheet.vols[4][30] += 120 * BP;
    const vol_surface *noisy = fit();
    assert_int_equal(worst.expiry, 4);
    assert_int_equal(worst.quote, 30);
    assert_near(worst.vol_error, sheet.vols[4][30] - surface_vol(noisy, 1, log(sheet.strikes[4][30])),
                0.01 * BP);
    for (size_t expiry = 0; expiry < sheet.count; expiry++) {
        double time = LISTED[expiry];
        assert_gives_back(noisy, &SSVI, time, 30 * BP);
        for (int i = -20; i <= 20; i++) {
            double log_strike = log_strike_at(&SSVI, time, TEN_DELTA * i / 20);
            assert_near(local_vol(noisy, time, log_strike) / local_vol(clean, time, log_strike), 1, 0.15);
        }
    }
}

/* Met exactly, these quotes would need negative forward variances. */
static void noise_in_a_hundred_weekly_expiries_makes_no_spikes(void **state) {
    (void)state;
    for (size_t quotes = 1; quotes <= 15; quotes += 14) {
        sheet.count = 0;
        for (int week = 1; week <= 100; week++)
            add_expiry(&sheet, &FLAT, week / 52.0, quotes, 20 * BP);
        const vol_surface *surface = fit();
        for (int week = 1; week <= 100; week++)
            for (int i = -2; i <= 2; i++)
                assert_near(local_vol(surface, week / 52.0, 0.1 * i * sqrt(week / 52.0)), FLAT.level, 0.05);
    }
}

static void assert_vegas(const vol_surface *surface, int shifted_expiry) {
    const double shift = 10 * BP;
    for (size_t expiry = 0; expiry < sheet.count; expiry++) {
        double time = LISTED[expiry], vegas[3] = {0};
        for (int sign = -1; sign <= 1; sign += 2) {
            const vol_surface *shifted = nullptr;
            assert_int_equal(mc_surface_shift(surface, shifted_expiry, sign * shift, &pool, &shifted),
                             GPUMC_OK);
            solve_calls(shifted, time, &prices);
            for (int i = 0; i < 3; i++)
                vegas[i] +=
                    solved_vol(time, log_strike_at(&SSVI, time, TEN_DELTA * (i - 1))) / (2 * sign * shift);
        }
        for (int i = 0; i < 3; i++)
            assert_near(vegas[i], shifted_expiry < 0 || (size_t)shifted_expiry == expiry, 0.002);
    }
}

/* A European's Black vol moves one for one with its own expiry's quotes, and not with any other's. */
static void shifts_give_black_vegas(void **state) {
    (void)state;
    for (int noise = 0; noise <= 20; noise += 20) {
        quote_listed(&SSVI, 5, 15, noise * BP);
        const vol_surface *surface = fit();
        for (int expiry = -1; expiry < 5; expiry++)
            assert_vegas(surface, expiry);
    }
}

static size_t count_set_aside(void) {
    size_t count = 0;
    for (size_t expiry = 0; expiry < sheet.count; expiry++)
        for (size_t quote = 0; quote < sheet.expiries[expiry].count; quote++)
            count += worst.statuses[expiry][quote] > QUOTE_OUT_OF_REACH;
    return count;
}

static void a_bad_quote_is_set_aside_and_named(void **state) {
    (void)state;
    const double typos[] = {0.26, 0.14, 0.02, 2, 20, 0, -1, NAN};
    for (size_t i = 0; i < sizeof typos / sizeof *typos; i++) {
        quote_listed(&FLAT, 5, 15, 0);
        for (int quote = 0; quote < 15; quote++)
            sheet.strikes[3][quote] = 0.79 + 0.03 * quote;
        sheet.vols[3][9] = typos[i];
        assert_gives_back(fit(), &FLAT, 0.5, BP);
        assert_int_equal(count_set_aside(), 1);
        assert_non_null(strstr(mc_describe_fit("A", sheet.expiries, sheet.count, &worst, &pool),
                               "A: set aside: expiry 0.5y, strike 1.06:"));
    }
}

static void a_typo_anywhere_leaves_the_other_quotes_fitted(void **state) {
    (void)state;
    static const double factors[] = {0.1, 0.5, 2, 10};
    sheet.random_state = 12;
    for (int trial = 0; trial < 24; trial++) {
        const size_t count = trial % 3 == 0 ? 5 : trial % 3 == 1 ? 9 : 25;
        quote_listed(&SSVI, 4, count, 0);
        const size_t expiry = (size_t)(4 * next_uniform(&sheet));
        const size_t quote = (size_t)((double)count * next_uniform(&sheet));
        sheet.vols[expiry][quote] *= factors[trial % 4];
        const vol_surface *surface = fit();
        /* A typo in a wing may be free of arbitrage, and then costs the wing of a later expiry. */
        assert_true(count_set_aside() <= 2);
        for (size_t i = 0; i < sheet.count; i++)
            for (size_t k = 0; k < count; k++)
                if ((i != expiry || k != quote) && k > 0 && k + 1 < count)
                    assert_near(surface_vol(surface, LISTED[i], log(sheet.strikes[i][k])), sheet.vols[i][k],
                                50 * BP);
    }
}

static void an_expiry_that_contradicts_the_others_is_set_aside(void **state) {
    (void)state;
    const double levels[] = {0.08, 0.5};
    for (size_t i = 0; i < 2; i++) {
        start_afresh(nullptr);
        for (size_t expiry = 0; expiry < 7; expiry++)
            add_expiry(&sheet, expiry == 3 ? &(smile){.vol = flat_vol, .level = levels[i]} : &FLAT,
                       LISTED[expiry], 7, 0);
        const vol_surface *surface = fit();
        assert_int_equal(count_set_aside(), 7);
        assert_int_equal(mc_surface_expiry_count(surface), 6);
        assert_gives_back(surface, &FLAT, 0.5, BP);
    }
    quote_listed(&FLAT, 4, 5, 0);
    add_expiry(&sheet, &FLAT, 1, 1, 0);
    sheet.expiries[4].forward = 100;
    assert_int_equal(mc_surface_expiry_count(fit()), 4);
    assert_int_equal(worst.statuses[4][0], QUOTE_EXPIRY_OUT_OF_REACH);
}

static void a_surface_that_is_wrong_as_a_whole_is_refused(void **state) {
    (void)state;
    static const char *const causes[] = {"20% is written 0.2", "strikes are prices", "the strikes beside it",
                                         "total variance falls", "cash dividends"};
    for (int cause = 0; cause < 5; cause++) {
        quote_listed(&FLAT, 5, 15, 0);
        for (size_t expiry = 0; expiry < sheet.count; expiry++) {
            sheet.expiries[expiry].forward = cause == 1 ? 100 : 1;
            sheet.expiries[expiry].dividends_to_come = cause == 4 ? 0.99 : 0;
            for (int quote = 0; quote < 15; quote++)
                sheet.vols[expiry][quote] *= cause == 0   ? 100
                                             : cause == 2 ? 1 + 0.5 * (quote % 2)
                                             : cause == 3 ? 0.2 / LISTED[expiry]
                                                          : 1;
        }
        assert_refused(causes[cause]);
    }
}

/* The calls from the fourth last strike on have nearly one price, which only an infinite local vol gives. */
static void quotes_at_the_edge_of_arbitrage_make_no_cliff(void **state) {
    (void)state;
    enum { COUNT = 25, LAST_SMOOTH = COUNT - 5 };
    const double time = 0.08;
    add_expiry(&sheet, &SSVI, time, COUNT, 0);
    const double *strikes = sheet.strikes[0];
    const double call = black_call(1, strikes[LAST_SMOOTH], sheet.vols[0][LAST_SMOOTH] * sqrt(time));
    for (int quote = LAST_SMOOTH + 1; quote < COUNT; quote++)
        sheet.vols[0][quote] = black_vol(1, strikes[quote], time, call * (1 - 1e-3 * (quote - LAST_SMOOTH)));
    const vol_surface *surface = fit();
    for (int i = -200; i < 200; i++) {
        const double rise = local_vol(surface, time, (i + 1) * 1e-3) - local_vol(surface, time, i * 1e-3);
        assert_near(rise / 1e-3 * sqrt(time), 0, 25);
    }
    for (int quote = 0; quote < LAST_SMOOTH - 2; quote++)
        assert_near(surface_vol(surface, time, log(strikes[quote])), sheet.vols[0][quote], 40 * BP);
}

/* Calls fall and are convex in strike, and rise with time. */
static void assert_no_arbitrage(const vol_surface *surface, double horizon) {
    enum { STRIKES = 13 };
    double earlier[STRIKES] = {0}, reach = 0.35 * sqrt(mc_surface_total_variance(surface, horizon, 0));
    for (int step = 1; step <= 6; step++) {
        double time = horizon * step / 5, slope = -1, last_strike = 0, last_call = 1;
        for (int i = 0; i < STRIKES; i++) {
            double log_strike = reach * (i - 6), strike = exp(log_strike);
            double call = black_call(1, strike, sqrt(mc_surface_total_variance(surface, time, log_strike)));
            double next_slope = (call - last_call) / (strike - last_strike);
            assert_true(next_slope >= slope - 1e-7 && next_slope <= 1e-7 && call >= earlier[i] - 1e-9);
            slope = next_slope;
            last_strike = strike;
            last_call = earlier[i] = call;
        }
        double variances[256];
        mc_surface_step_variances(surface, time - 1e-6, time, -50, 0.4, 256, variances);
        for (int i = 0; i < 256; i++)
            assert_true(variances[i] > 0 && isfinite(variances[i]));
    }
}

static void random_surfaces_are_fitted_without_arbitrage(void **state) {
    (void)state;
    static const size_t counts[] = {1, 3, 9, 25, 60};
    sheet.random_state = 2027;
    for (int trial = 0; trial < 40; trial++) {
        start_afresh(nullptr);
        smile shape = {.vol = ssvi_vol, .level = 0.12 + 0.5 * next_uniform(&sheet)};
        shape.skew = 1.3 * next_uniform(&sheet) - 0.8;
        shape.convexity = 0.2 + 0.8 * next_uniform(&sheet);
        double noise = trial % 2 ? 20 * BP : 0, time = 0.02;
        while (time < 10 && sheet.count < 8) {
            add_expiry(&sheet, &shape, time, counts[(int)(5 * next_uniform(&sheet))], noise);
            time *= 1.05 + 4 * pow(next_uniform(&sheet), 2);
        }
        const vol_surface *surface = fit();
        assert_near(worst.vol_error, 0, 3 * BP + 6 * noise);
        assert_no_arbitrage(surface, sheet.expiries[sheet.count - 1].time);
    }
}

#define TEST(name) cmocka_unit_test_teardown(name, start_afresh)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(local_variances_give_back_clean_surfaces),
        TEST(smiles_hold_between_and_beyond_expiries),
        TEST(three_quotes_are_met_with_and_without_dividends),
        TEST(a_thin_expiry_leaves_room_for_a_full_one_just_after),
        TEST(an_event_between_close_expiries_is_not_taken_for_noise),
        TEST(strikes_far_out_of_reach_are_left_out),
        TEST(noise_is_smoothed_and_the_worst_fit_reported),
        TEST(noise_in_a_hundred_weekly_expiries_makes_no_spikes),
        TEST(shifts_give_black_vegas),
        TEST(a_bad_quote_is_set_aside_and_named),
        TEST(a_typo_anywhere_leaves_the_other_quotes_fitted),
        TEST(an_expiry_that_contradicts_the_others_is_set_aside),
        TEST(a_surface_that_is_wrong_as_a_whole_is_refused),
        TEST(quotes_at_the_edge_of_arbitrage_make_no_cliff),
        TEST(random_surfaces_are_fitted_without_arbitrage),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
