#include "trades.h"

#include "tests/input/draws.h"

#include <stdlib.h>
#include <string.h>

double draw_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * 0x1p-32 * (double)draw_word(seed);
}

static void add_list(market *m, uint64_t *seed, const char *name, double low, double high, double *values) {
    m->all = written("%s %s", m->all.text, name);
    for (int i = 0; i < m->assets; i++) {
        const double value = draw_between(seed, low, high);
        m->all = written("%s%c%.*g", m->all.text, i ? ',' : '=', values ? 17 : 3, value);
        if (values)
            values[i] = value;
    }
}

market draw_market(uint64_t *seed, int model, int assets, double unit) {
    static const char *const names[MODELS] = {"gbm", "heston", "merton", "bates"};
    market m = {.assets = assets};
    m.maturity = draw_between(seed, 0.3, 2);
    m.rate = draw_between(seed, -0.02, 0.08);
    m.all = written("model=%s maturity=%.17g rate=%.17g", names[model], m.maturity, m.rate);
    if (assets > 1)
        m.all = written("%s correlation=%.3f", m.all.text, draw_between(seed, -0.9 / (assets - 1), 0.9));
    add_list(&m, seed, "spot", 92 * unit, 108 * unit, m.spots);
    add_list(&m, seed, "dividend", 0, 0.05, m.dividends);
    if (model % 2 == 0) {
        add_list(&m, seed, "vol", 0.1, 0.45, nullptr);
    } else {
        add_list(&m, seed, "v0", 0.02, 0.15, nullptr);
        add_list(&m, seed, "theta", 0.02, 0.15, nullptr);
        add_list(&m, seed, "kappa", 0.3, 3, nullptr);
        add_list(&m, seed, "xi", 0.1, 0.9, nullptr);
        add_list(&m, seed, "rho", -0.9, 0.2, nullptr);
    }
    if (model >= 2) {
        add_list(&m, seed, "jump_rate", 0.2, 2, nullptr);
        add_list(&m, seed, "jump_mean", -0.15, 0.05, nullptr);
        add_list(&m, seed, "jump_vol", 0.02, 0.2, nullptr);
    }
    return m;
}

/* A $ marks an amount of money. */
static const struct {
    int assets;
    const char *text;
} payoffs[PAYOFFS] = {
    {1, "european strike=$105"},
    {1, "digital strike=$97 cash=$10"},
    {1, "asian strike=$101 fixings=7"},
    {1, "asian strike=$98 fixings=5 past_fixings=$90,$104"},
    {1, "geometric-asian strike=$99 fixings=6 past_fixings=$103"},
    {1, "average-strike fixings=5"},
    {1, "barrier strike=$100 barrier=$82 barrier_type=down-out rebate=$2"},
    {1, "barrier strike=$104 barrier=$118 barrier_type=up-in rebate=$1 fixings=6"},
    {1, "double-barrier strike=$100 lower=$70 upper=$135 barrier_type=in rebate=$3"},
    {1, "double-barrier strike=$100 lower=$75 upper=$130 barrier_type=out rebate=$3 fixings=4"},
    {1, "lookback"},
    {1, "lookback fixings=8"},
    {2, "spread strike=$3"},
    {2, "range lower=$80 upper=$125 cash=$5"},
    {3, "basket strike=$90 weights=0.7,-0.3,0.5"},
    {10, "basket strike=$100 weights=0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1"},
    {2, "best-of strike=$110"},
    {4, "worst-of strike=$85"},
    {9, "best-of strike=$130"},
    {3, "range lower=$70 cash=$5"},
};

terms draw_trade(int index, double unit) {
    uint64_t seed = 1000 + 7919 * (uint64_t)index;
    const char *text = payoffs[index / MODELS].text;
    terms trade = draw_market(&seed, index % MODELS, payoffs[index / MODELS].assets, unit).all;
    if (!strstr(text, "range"))
        trade = written("%s type=%s", trade.text, draw_below(&seed, 2) ? "call" : "put");
    trade = written("%s payoff=", trade.text);
    for (const char *mark; (mark = strchr(text, '$'));) {
        char *end;
        trade = written("%s%.*s%.17g", trade.text, (int)(mark - text), text, unit * strtod(mark + 1, &end));
        text = end;
    }
    return written("%s%s", trade.text, text);
}
