/* Known surfaces, quotes drawn from them, and a solver that shares no code with the fit. */
#ifndef GPUMC_TESTS_MARKET_SMILES_H
#define GPUMC_TESTS_MARKET_SMILES_H

#include "market/surface.h"
#include <stdint.h>

enum { MOST_EXPIRIES = 100, MOST_QUOTES = 200 };

typedef struct smile {
    double (*vol)(const struct smile *self, double time, double log_strike);
    double level, skew, convexity, reversion;
} smile;

double flat_vol(const smile *self, double time, double log_strike);
double ssvi_vol(const smile *self, double time, double log_strike);
double svi_vol(const smile *self, double time, double log_strike);
double heston_vol(const smile *self, double time, double log_strike);

typedef struct {
    size_t count;
    quoted_expiry expiries[MOST_EXPIRIES];
    double strikes[MOST_EXPIRIES][MOST_QUOTES], vols[MOST_EXPIRIES][MOST_QUOTES];
    char labels[MOST_EXPIRIES][16];
    uint64_t random_state;
} quote_sheet;

double next_uniform(quote_sheet *sheet);

/* The log strike at which a call's d1 is `-z`: 1.28 is 10 delta, and -1.28 is 90. */
double log_strike_at(const smile *shape, double time, double z);

/* Adds an expiry with a forward of 1, quoted from about 2 to 98 delta, with normal noise in the vols. */
void add_expiry(quote_sheet *sheet, const smile *shape, double time, size_t count, double noise);

double black_call(double forward, double strike, double deviation);
double black_vol(double forward, double strike, double time, double call);

enum { SOLVER_NODES = 3001 };

/* Calls on M at evenly spaced log strikes. */
typedef struct {
    double first, spacing, calls[SOLVER_NODES];
} call_prices;

/* Crank-Nicolson on Dupire's equation, from the surface's step variances alone. */
void solve_calls(const vol_surface *surface, double time, call_prices *prices);
double call_at(const call_prices *prices, double log_strike);

#endif
