/* Valid trades from the whole of each column's range must stay within their no-arbitrage bounds.
 * RUNS sets how many. */
#include "trades.h"

#include "tests/input/draws.h"

#include <string.h>

enum { BOOK_ROWS = 2000, MOST_SHOWN = 25 };

/* Values are today's, of what is paid at maturity. */
typedef struct {
    uint64_t seed;
    terms text;
    int assets;
    double side, maturity, rate, discount;
    double spots[MOST_ASSETS], dividends[MOST_ASSETS], finals[MOST_ASSETS];
    double low, high;
} trade;

static bool one_in(trade *t, size_t count) {
    return draw_below(&t->seed, count) == 0;
}

/* Each power of ten is as likely, but the top two and the top itself are favoured. */
static double any_size(trade *t, double least, double most) {
    if (one_in(t, 20))
        return most;
    return most * pow(one_in(t, 2) ? 0.01 : least / most, draw_between(&t->seed, 0, 1));
}

static double size_or_zero(trade *t, double least, double most) {
    return one_in(t, 12) ? 0 : any_size(t, least, most);
}

static double signed_size(trade *t, double least, double most) {
    const double sign = one_in(t, 2) ? -1 : 1;
    return sign * size_or_zero(t, least, most);
}

static double price_near(trade *t, double price) {
    return fmin(fmax(price * exp(signed_size(t, 1e-7, 10)), 1e-11), 1e14);
}

static double put(trade *t, const char *name, double value) {
    t->text = written("%s %s=%.17g", t->text.text, name, value);
    return value;
}

/* Without a % sign, a large fraction is refused as a mistyped percentage. */
static double put_percentage(trade *t, const char *name, double value) {
    t->text = written("%s %s=%.25fe2%%", t->text.text, name, value);
    return value;
}

static void put_list(trade *t, const char *name, const double *values, int digits) {
    t->text = written("%s %s", t->text.text, name);
    for (int i = 0; i < t->assets; i++)
        t->text = written("%s%c%.*g", t->text.text, i ? ',' : '=', digits, values[i]);
}

static void put_sizes(trade *t, const char *name, double least, double most, bool either_sign) {
    double values[MOST_ASSETS] = {0};
    for (int i = 0; i < t->assets; i++)
        values[i] = either_sign ? signed_size(t, least, most) : size_or_zero(t, least, most);
    put_list(t, name, values, 3);
}

static double value_of_fixing(const trade *t, int asset, double time) {
    return t->discount * t->spots[asset] * exp((t->rate - t->dividends[asset]) * time);
}

static void put_market(trade *t, int assets) {
    static const char *const models[MODELS] = {"gbm", "heston", "merton", "bates"};
    const size_t model = draw_below(&t->seed, MODELS);
    t->assets = assets;
    t->text = written("%s model=%s", t->text.text, models[model]);
    t->maturity = put(t, "maturity", any_size(t, 1e-6, one_in(t, 4) ? 100 : 10));
    t->rate = put(t, "rate", signed_size(t, 1e-5, 1));
    t->discount = exp(-t->rate * t->maturity);
    const double unit = one_in(t, 2) ? 100 : pow(10, draw_between(&t->seed, -11, 14));
    for (int i = 0; i < assets; i++) {
        t->spots[i] = price_near(t, unit);
        t->dividends[i] = signed_size(t, 1e-5, 1);
        t->finals[i] = value_of_fixing(t, i, t->maturity);
    }
    put_list(t, "spot", t->spots, 17);
    put_list(t, "dividend", t->dividends, 17);
    if (assets > 1)
        put(t, "correlation", fmax(signed_size(t, 1e-3, 1), -1.0 / (assets - 1)));
    if (model % 2 == 0) {
        put_sizes(t, "vol", 1e-8, 5, false);
    } else {
        put_sizes(t, "v0", 1e-10, one_in(t, 4) ? 25 : 1, false);
        put_sizes(t, "theta", 1e-10, one_in(t, 4) ? 25 : 1, false);
        put_sizes(t, "kappa", 1e-6, one_in(t, 4) ? 1000 : 20, false);
        put_sizes(t, "xi", 1e-8, 20, false);
        put_sizes(t, "rho", 1e-3, 1, true);
    }
    if (model >= 2) {
        put_sizes(t, "jump_rate", 1e-6, one_in(t, 4) ? 250 : 10, false);
        put_sizes(t, "jump_mean", 1e-6, 2, true);
        put_sizes(t, "jump_vol", 1e-6, 2, false);
    }
}

static double put_strike(trade *t) {
    return t->discount * put(t, "strike", one_in(t, 30) ? 0 : price_near(t, t->spots[0]));
}

/* Returns the value of their average. */
static double put_fixings(trade *t) {
    const int count = (int)put(t, "fixings", ceil(any_size(t, 0.5, 50)));
    double sum = 0;
    for (int k = 1; k <= count; k++)
        sum += value_of_fixing(t, 0, t->maturity * k / count);
    return sum / count;
}

/* Of the right to swap `given` for `taken`, or for a put the reverse. */
static void bound_swap(trade *t, double taken, double given) {
    t->low = fmax(t->side * (taken - given), 0);
    t->high = t->side > 0 ? taken : given;
}

static void european(trade *t) {
    bound_swap(t, t->finals[0], put_strike(t));
}

static void digital(trade *t) {
    put_strike(t);
    t->high = t->discount * put(t, "cash", price_near(t, 1));
}

static void asian(trade *t) {
    const double average = put_fixings(t);
    bound_swap(t, average, put_strike(t));
}

static void geometric(trade *t) {
    asian(t);
    t->low = t->side > 0 ? 0 : t->low;
}

static void average_strike(trade *t) {
    bound_swap(t, t->finals[0], put_fixings(t));
}

static void put_corridor(trade *t) {
    const double lower = put(t, "lower", price_near(t, t->spots[0] / 2));
    put(t, "upper", fmin(lower * (1 + any_size(t, 1e-6, 100)), 1e15));
}

static void bound_barrier(trade *t) {
    european(t);
    if (one_in(t, 2))
        put_fixings(t);
    t->low = 0;
    if (one_in(t, 2))
        t->high += fmax(t->discount, 1) * put(t, "rebate", price_near(t, t->spots[0]));
}

static void barrier(trade *t) {
    const double level = put(t, "barrier", price_near(t, t->spots[0]));
    t->text = written("%s barrier_type=%s-%s", t->text.text, level > t->spots[0] ? "up" : "down",
                      one_in(t, 2) ? "in" : "out");
    bound_barrier(t);
}

static void double_barrier(trade *t) {
    put_corridor(t);
    t->text = written("%s barrier_type=%s", t->text.text, one_in(t, 2) ? "in" : "out");
    bound_barrier(t);
}

static void lookback(trade *t) {
    if (one_in(t, 2))
        put_fixings(t);
    bound_swap(t, t->finals[0], t->discount * t->spots[0]);
    t->high = t->side > 0 ? t->high : INFINITY;
}

static void basket(trade *t) {
    double weights[MOST_ASSETS], held = 0, owed = put_strike(t);
    for (int i = 0; i < t->assets; i++) {
        weights[i] = one_in(t, 2) ? 1 : signed_size(t, 1e-6, 10);
        *(weights[i] > 0 ? &held : &owed) += fabs(weights[i]) * t->finals[i];
    }
    put_list(t, "weights", weights, 17);
    bound_swap(t, held, owed);
}

static void spread(trade *t) {
    bound_swap(t, t->finals[0], t->finals[1] + put_strike(t));
}

static void best_of(trade *t) {
    double best = 0, sum = 0;
    for (int i = 0; i < t->assets; i++) {
        best = fmax(best, t->finals[i]);
        sum += t->finals[i];
    }
    bound_swap(t, t->side > 0 ? best : sum, put_strike(t));
    t->high = t->side > 0 ? sum : t->high;
}

static void worst_of(trade *t) {
    double worst = INFINITY;
    for (int i = 0; i < t->assets; i++)
        worst = fmin(worst, t->finals[i]);
    bound_swap(t, worst, put_strike(t));
    t->low = t->side > 0 ? 0 : t->low;
}

static void range(trade *t) {
    put_corridor(t);
    t->text = written("%s type=", t->text.text);
    t->high = t->discount;
}

/* Worth at least the European, and at most the strike or every asset at its best date. */
static void american(trade *t) {
    best_of(t);
    t->high = t->side > 0 ? 0 : t->high * fmax(1, 1 / t->discount);
    for (int i = 0; t->side > 0 && i < t->assets; i++)
        t->high += fmax(t->spots[i], t->finals[i]);
}

static void bermudan(trade *t) {
    put_fixings(t);
    american(t);
}

static void autocall(trade *t) {
    const double dates = put(t, "fixings", ceil(any_size(t, 0.5, 50)));
    put(t, "autocall_level", size_or_zero(t, 0.1, 3));
    put(t, "knock_in_level", size_or_zero(t, 0.01, 1));
    t->high =
        100 * fmax(t->discount, 1) * (1 + dates * put_percentage(t, "coupon", size_or_zero(t, 1e-6, 1)));
    t->text = written("%s type=", t->text.text);
}

static void cliquet(trade *t) {
    const double dates = put(t, "fixings", ceil(any_size(t, 0.5, 50)));
    t->low = 100 * t->discount * put(t, "global_floor", -size_or_zero(t, 1e-6, 1));
    t->high = 100 * t->discount * dates * put_percentage(t, "local_cap", any_size(t, 1e-6, 10));
    t->text = written("%s type=", t->text.text);
}

static const struct {
    const char *name;
    int assets; /* 0 for any number */
    void (*add_terms_and_bounds)(trade *);
} payoffs[] = {
    {"european", 1, european},
    {"digital", 1, digital},
    {"asian", 1, asian},
    {"geometric-asian", 1, geometric},
    {"average-strike", 1, average_strike},
    {"barrier", 1, barrier},
    {"double-barrier", 1, double_barrier},
    {"lookback", 1, lookback},
    {"basket", 0, basket},
    {"spread", 2, spread},
    {"best-of", 0, best_of},
    {"worst-of", 0, worst_of},
    {"range", 0, range},
    {"autocall", 0, autocall},
    {"cliquet", 1, cliquet},
    {"american", 1, american},
    {"bermudan", 0, bermudan},
};

static trade draw_extreme(int index) {
    /* The last two are rare, since fitting an exercise rule costs as much as hundreds of other trades. */
    const int common = COUNT_OF(payoffs) - 2, kind = index % 500 < 2 ? common + index % 2 : index % common;
    trade t = {.seed = (uint64_t)index * UINT64_C(0x9E3779B97F4A7C15)};
    t.seed ^= t.seed >> 29;
    t.side = one_in(&t, 2) ? 1 : -1;
    t.text = written("payoff=%s type=%s", payoffs[kind].name, t.side > 0 ? "call" : "put");
    const int any_number = 1 + (int)draw_below(&t.seed, one_in(&t, 8) ? MOST_ASSETS : 3);
    put_market(&t, payoffs[kind].assets ? payoffs[kind].assets : any_number);
    payoffs[kind].add_terms_and_bounds(&t);
    return t;
}

/* The bounds themselves are rounded. */
static bool is_sound(const trade *t, const gpumc_result *r) {
    const double slack =
        6 * r->std_error + r->bias + 1e-12 * (fabs(t->low) + (isfinite(t->high) ? t->high : t->finals[0]));
    return (r->status == GPUMC_OK || r->status == GPUMC_MISSED_TOLERANCE) && isfinite(r->price + slack) &&
           r->price >= t->low - slack && r->price <= t->high + slack;
}

/* A small budget keeps this quick, and a trade that spends it must still have an honest error. */
TEST(extreme_trades_stay_within_their_bounds) {
    static trade trades[BOOK_ROWS];
    const int runs = runs_or(1000);
    int unsound = 0, missed = 0;
    for (int first = 0; first < runs; first += BOOK_ROWS) {
        const int rows = runs - first < BOOK_ROWS ? runs - first : BOOK_ROWS;
        gpumc_book *book = gpumc_book_new();
        gpumc_options *options =
            new_options(written("budget=%g keep_going=true seed=%d", on_gpu ? 1e6 : 1e5, first).text);
        for (int row = 0; row < rows; row++) {
            trades[row] = draw_extreme(first + row);
            assert_int_equal(add_terms(book, options, trades[row].text.text), GPUMC_OK);
        }
        gpumc_results *results;
        (void)gpumc_price(book, options, &results);
        if (!results)
            fail_msg("%s", gpumc_error());
        for (int row = 0; row < rows; row++) {
            const trade *t = &trades[row];
            const gpumc_result *r = gpumc_results_row(results, (size_t)row);
            missed += r->status == GPUMC_MISSED_TOLERANCE;
            if (!is_sound(t, r) && unsound++ < MOST_SHOWN)
                print_message(
                    "%s seed=%d\n  gives %.9g, with error %.3g and bias %.3g, for %.9g to %.9g. %s\n",
                    t->text.text, first, r->price, r->std_error, r->bias, t->low, t->high,
                    r->status == GPUMC_MISSED_TOLERANCE ? "" : r->message);
        }
        gpumc_results_free(results);
        gpumc_options_free(options);
        gpumc_book_free(book);
    }
    print_message("Of %d trades, %d are unsound and %d spent their budget.\n", runs, unsound, missed);
    assert_int_equal(unsound, 0);
}

/* Each grows past what the sums hold in the usual unit of price. */
TEST(a_price_far_above_the_spot_is_summed) {
    const char *growing = CALL " maturity=40 rate=0 dividend=-0.8 rel_tol=1e-2";
    assert_agrees(price("%s payoff=lookback strike=", growing), 100 * exp(32), 100);
    assert_agrees(price("%s payoff=bermudan fixings=2", growing), 100 * exp(32), 100);
    assert_agrees(
        price("%s payoff=autocall type= strike= rate=1 fixings=2 coupon=0.1 knock_in_level=0.5", growing),
        110 * exp(-20), 1e-20);
}

TEST(what_is_below_the_last_place_is_in_the_error_or_the_bias) {
    assert_agrees(price(CALL " payoff=lookback strike= model=merton maturity=1.5e-6 rate=0.027 vol=1e-7 "
                             "jump_rate=0.04 jump_mean=0.07 jump_vol=0.03"),
                  100 * -expm1(-0.027 * 1.5e-6), 0);
    const double average = 100 * (exp(-30) + exp(-60) + exp(-90)) / 3;
    assert_agrees(price(CALL
                        " payoff=average-strike type=put strike= maturity=90 rate=-0.5 dividend=0.5 vol=0 "
                        "fixings=3"),
                  exp(45) * average, 0);
}

/* So small a budget misses the jumps that give a hedge its mean. */
TEST(hedges_are_not_held_where_their_mean_is_out_of_reach) {
    const quote wild = try_price(
        CALL " payoff=bermudan fixings=32 model=merton jump_rate=4 jump_mean=0 jump_vol=2 budget=1e5");
    assert_true(fabs(wild.price - 50) < 50 + 6 * wild.error && wild.error < 200);
    const quote calm = try_price(CALL " payoff=bermudan fixings=40 model=merton strike=0 dividend=-0.6 "
                                      "vol=2e-5 jump_rate=0.007 jump_mean=2 jump_vol=0 budget=1e5");
    assert_agrees(calm, 100 * exp(0.6), 0);
}

TEST(a_rule_in_single_precision_has_its_rounding_in_the_bias) {
    const quote q = price(CALL " payoff=american type=put model=heston vol= v0=0.172 theta=1 kappa=0 xi=1e-5 "
                               "rho=0 spot=7.8e11 strike=1.248e12 rate=0.02 dividend=0.108 maturity=6.7e-6");
    assert_agrees(q, 1.248e12 * exp(-0.02 * 6.7e-6) - 7.8e11 * exp(-0.108 * 6.7e-6), 0);
}

/* With no strike, the best of a large price and a tiny one is worth the large one. */
TEST(a_few_widely_spread_jumps_have_an_honest_error) {
    for (int seed = 0; seed < 200; seed++)
        assert_agrees(price("payoff=best-of type=call strike=0 model=merton maturity=1e-3 rate=0 spot=1,100 "
                            "correlation=0 vol=0.1,0.001 jump_rate=0,1.5 jump_mean=0,-0.73 jump_vol=0,2 "
                            "paths=32768 seed=%d",
                            seed),
                      100, 0);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extreme_trades_stay_within_their_bounds),
        cmocka_unit_test(a_few_widely_spread_jumps_have_an_honest_error),
        cmocka_unit_test(a_price_far_above_the_spot_is_summed),
        cmocka_unit_test(what_is_below_the_last_place_is_in_the_error_or_the_bias),
        cmocka_unit_test(hedges_are_not_held_where_their_mean_is_out_of_reach),
        cmocka_unit_test(a_rule_in_single_precision_has_its_rounding_in_the_bias),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
