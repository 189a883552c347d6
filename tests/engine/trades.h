/* Seeded trades with everyday parameters, of every model and payoff. */
#ifndef TESTS_ENGINE_TRADES_H
#define TESTS_ENGINE_TRADES_H

#include "support.h"

enum { MODELS = 4, MOST_ASSETS = 10 };

typedef struct {
    int assets;
    double maturity, rate, spots[MOST_ASSETS], dividends[MOST_ASSETS];
    terms all; /* but for the payoff's own */
} market;

double draw_between(uint64_t *seed, double low, double high);

/* Spots are near 100 `unit`s. */
market draw_market(uint64_t *seed, int model, int assets, double unit);

/* Trade `index` has the model index % MODELS. Its amounts of money are in `unit`s. */
enum { PAYOFFS = 20, TRADES = PAYOFFS * MODELS };
terms draw_trade(int index, double unit);

#endif
