/* Barriers that are watched always, with rebates, against the sine series for Brownian motion in a corridor.
 * The kernels use the method of images, so the two share nothing. */
#include "trades.h"

typedef struct {
    double side, strike, lower, upper, maturity, rate, dividend, vol; /* the spot is 100 */
} corridor;

typedef struct {
    double option, survival,
        hit; /* the values of the knock-out, of 1 if there is no hit, and of 1 at the hit */
} parts;

/* Of exp(a y) sin(k y). */
static double integral(double a, double k, double from, double to) {
    return (exp(a * to) * (a * sin(k * to) - k * cos(k * to)) -
            exp(a * from) * (a * sin(k * from) - k * cos(k * from))) /
           (a * a + k * k);
}

/* Logs are measured from the lower barrier. */
static parts exact_parts(const corridor *c) {
    const double width = log(c->upper / c->lower), start = log(100 / c->lower), variance = c->vol * c->vol;
    const double tilt = (c->rate - c->dividend) / variance - 0.5;
    const double edge = fmin(fmax(log(c->strike / c->lower), 0), width);
    const double from = c->side > 0 ? edge : 0, to = c->side > 0 ? width : edge;
    /* The value of 1 at the hit if there were no maturity, less what is hit after it. */
    const double root = sqrt(tilt * tilt + 2 * c->rate / variance);
    parts sum = {.hit = exp(-tilt * start) *
                        (sinh(root * (width - start)) + exp(tilt * width) * sinh(root * start)) /
                        sinh(root * width)};
    for (int n = 1; n < 400; n++) {
        const double k = n * M_PI / width, decay = variance * (tilt * tilt + k * k) / 2;
        const double mode = 2 / width * sin(k * start) * exp(-tilt * start - (decay + c->rate) * c->maturity);
        sum.option += mode * c->side *
                      (c->lower * integral(tilt + 1, k, from, to) - c->strike * integral(tilt, k, from, to));
        sum.survival += mode * integral(tilt, k, 0, width);
        sum.hit -= mode * integral(tilt, k, 0, width) * decay / (decay + c->rate);
    }
    return sum;
}

static double black_scholes(const corridor *c) {
    const double deviation = c->vol * sqrt(c->maturity),
                 forward = 100 * exp((c->rate - c->dividend) * c->maturity);
    const double high = log(forward / c->strike) / deviation + deviation / 2, scale = -c->side * M_SQRT1_2;
    return exp(-c->rate * c->maturity) * c->side *
           (forward * erfc(scale * high) - c->strike * erfc(scale * (high - deviation))) / 2;
}

/* A single barrier is a corridor whose other side is out of reach. */
TEST(barriers_and_rebates_match_the_series) {
    uint64_t seed = 4;
    for (int k = 0; k < (on_gpu ? 48 : 24); k++) {
        corridor c = {.side = k % 2 ? 1 : -1};
        c.strike = draw_between(&seed, 80, 120);
        c.maturity = draw_between(&seed, 0.2, 2);
        c.rate = draw_between(&seed, 0, 0.1);
        c.dividend = draw_between(&seed, 0, 0.06);
        c.vol = draw_between(&seed, 0.2, 0.45);
        const double far = exp(8 * c.vol * sqrt(c.maturity)),
                     rebate = k / 2 % 2 ? draw_between(&seed, 1, 20) : 0;
        const int kind = k / 4 % 3;
        c.lower = kind == 1 ? 100 / far : draw_between(&seed, 60, 98);
        c.upper = kind == 2 ? 100 * far : draw_between(&seed, 102, 160);
        const terms barrier =
            kind == 0 ? written("double-barrier lower=%.17g upper=%.17g barrier_type=", c.lower, c.upper)
                      : written("barrier barrier=%.17g barrier_type=%s-", kind == 1 ? c.upper : c.lower,
                                kind == 1 ? "up" : "down");
        const terms trade = written(
            "type=%s spot=100 strike=%.17g maturity=%.17g rate=%.17g dividend=%.17g vol=%.17g rebate=%.17g "
            "tol=%g payoff=%s",
            c.side > 0 ? "call" : "put", c.strike, c.maturity, c.rate, c.dividend, c.vol, rebate,
            on_gpu ? 5e-4 : 2e-3, barrier.text);
        const parts exact = exact_parts(&c);
        assert_agrees(price("%sout", trade.text), exact.option + rebate * exact.hit, 1e-8);
        assert_agrees(price("%sin", trade.text), black_scholes(&c) - exact.option + rebate * exact.survival,
                      1e-8);
    }
}

TEST(a_barrier_breached_today_is_settled) {
    const char *trade = CALL " payoff=double-barrier lower=100 upper=120 rebate=3";
    const quote out = price("%s barrier_type=out", trade);
    assert_true(out.price == 3 && out.error == 0);
    assert_agrees(price("%s barrier_type=in", trade), CALL_PRICE, 0);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_and_rebates_match_the_series),
        cmocka_unit_test(a_barrier_breached_today_is_settled),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
