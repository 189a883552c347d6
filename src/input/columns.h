/* The columns of a book and the values that they allow. Adding one is a line here. */
#ifndef GPUMC_INPUT_COLUMNS_H
#define GPUMC_INPUT_COLUMNS_H

#include "input/text.h"
#include <gpumc/gpumc.h>

static constexpr double SMALLEST_PRICE = 1e-12;
static constexpr double LARGEST_AMOUNT = 1e15;
static constexpr double LONGEST_MATURITY = 100.0;
static constexpr double NO_CAP = 1e30;

/* A cell's kind, and its lowest and highest values. A fraction may have a % sign, and an amount a currency.
 */
#define AS_TEXT CELL_TEXT, 0, 0
#define AS_NUMBER(low, high) CELL_NUMBER, low, high
#define AS_FRACTION(low, high) CELL_FRACTION, low, high
#define AS_PRICE CELL_AMOUNT, SMALLEST_PRICE, LARGEST_AMOUNT
#define AS_LEVEL CELL_AMOUNT, 0, LARGEST_AMOUNT
#define AS_AMOUNT CELL_AMOUNT, -LARGEST_AMOUNT, LARGEST_AMOUNT

// clang-format off
#define EACH_COLUMN(X) \
    X(ID, "id", "TEXT", AS_TEXT, "a name for the trade") \
    X(QUANTITY, "quantity", "X", AS_AMOUNT, "multiplies the results; 1 if empty") \
    X(PAYOFF, "payoff", "NAME", AS_TEXT, "european, digital, asian, geometric-asian, average-strike, barrier, " \
      "double-barrier, lookback, basket, spread, best-of, worst-of, range, bermudan, american, autocall or cliquet") \
    X(TYPE, "type", "call|put", AS_TEXT, "the side of the option") \
    X(MODEL, "model", "NAME", AS_TEXT, "gbm, heston, merton, bates or local-vol") \
    X(UNDERLYING, "underlying", "NAMES", AS_TEXT, "the assets' names in the market file") \
    X(SPOT, "spot", "LIST", AS_PRICE, "today's price of each asset") \
    X(STRIKE, "strike", "X", AS_AMOUNT, "the strike price") \
    X(MATURITY, "maturity", "TIME", AS_NUMBER(0, LONGEST_MATURITY), "years to the payment, or its date") \
    X(RATE, "rate", "X", AS_FRACTION(-1, 1), "the continuous interest rate") \
    X(DIVIDEND, "dividend", "LIST", AS_FRACTION(-1, 1), "each asset's dividend yield; 0 if empty") \
    X(VOL, "vol", "LIST", AS_FRACTION(0, 5), "each asset's volatility") \
    X(CORRELATION, "correlation", "LIST", AS_FRACTION(-1, 1), "one number for all pairs, or the upper triangle by rows") \
    X(WEIGHTS, "weights", "LIST", AS_FRACTION(-1e9, 1e9), "each asset's weight in a basket") \
    X(FIXINGS, "fixings", "N|LIST", AS_NUMBER(-LONGEST_MATURITY, LARGEST_AMOUNT), "a count of evenly spaced dates, or a list of times or dates") \
    X(PAST_FIXINGS, "past_fixings", "LIST", AS_PRICE, "the prices fixed so far, fixing by fixing") \
    X(BARRIER, "barrier", "X", AS_PRICE, "the level of a single barrier") \
    X(BARRIER_TYPE, "barrier_type", "NAME", AS_TEXT, "up-in, up-out, down-in or down-out; in or out for a double barrier") \
    X(REBATE, "rebate", "X", AS_LEVEL, "paid at the hit (out), or at maturity if there was none (in)") \
    X(TOUCHED, "touched", "yes|no", AS_TEXT, "whether the barrier was hit before today") \
    X(LOWER, "lower", "X", AS_LEVEL, "the lower level of a range or double barrier") \
    X(UPPER, "upper", "X", AS_PRICE, "the upper level of a range or double barrier") \
    X(CASH, "cash", "X", AS_AMOUNT, "what a digital or range pays (1), or the notional of an autocall or cliquet (100)") \
    X(EXTREME, "extreme", "X", AS_PRICE, "a lookback's lowest (call) or highest (put) price so far") \
    X(INITIAL, "initial", "LIST", AS_PRICE, "the prices that an autocall or cliquet was struck at; the spots if empty") \
    X(AUTOCALL_LEVEL, "autocall_level", "X", AS_FRACTION(0, 1e6), "an autocall ends at or above this fraction of initial; 1 if empty") \
    X(COUPON, "coupon", "X", AS_FRACTION(0, 1), "an autocall's coupon for each date, as a fraction of the notional") \
    X(COUPON_LEVEL, "coupon_level", "X", AS_FRACTION(0, 10), "the fraction of initial that earns a coupon; autocall_level if empty") \
    X(KNOCK_IN_LEVEL, "knock_in_level", "X", AS_FRACTION(0, 10), "the fraction of initial below which an autocall's put knocks in") \
    X(KNOCK_IN_EARLY, "knock_in_early", "yes|no", AS_TEXT, "whether any fixing can knock that put in, not only the last; no if empty") \
    X(PUT_STRIKE, "put_strike", "X", AS_FRACTION(1e-6, 10), "the strike of that put, as a fraction of initial; 1 if empty") \
    X(MEMORY, "memory", "yes|no", AS_TEXT, "whether missed coupons are paid later; yes if empty") \
    X(LOCAL_FLOOR, "local_floor", "X", AS_FRACTION(-NO_CAP, 1e6), "the least that a cliquet's period returns") \
    X(LOCAL_CAP, "local_cap", "X", AS_FRACTION(-1e6, NO_CAP), "the most that a cliquet's period returns") \
    X(GLOBAL_FLOOR, "global_floor", "X", AS_FRACTION(-NO_CAP, 1e6), "the least sum of a cliquet's returns") \
    X(GLOBAL_CAP, "global_cap", "X", AS_FRACTION(-1e6, NO_CAP), "the greatest sum of a cliquet's returns") \
    X(V0, "v0", "LIST", AS_FRACTION(0, 25), "Heston: today's variance") \
    X(KAPPA, "kappa", "LIST", AS_FRACTION(0, 1000), "Heston: the speed of mean reversion") \
    X(THETA, "theta", "LIST", AS_FRACTION(0, 25), "Heston: the long-run variance") \
    X(XI, "xi", "LIST", AS_FRACTION(0, 20), "Heston: the volatility of variance") \
    X(RHO, "rho", "LIST", AS_FRACTION(-1, 1), "Heston: the correlation of price and variance") \
    X(JUMP_RATE, "jump_rate", "LIST", AS_FRACTION(0, 250), "jumps a year") \
    X(JUMP_MEAN, "jump_mean", "LIST", AS_FRACTION(-5, 2), "the mean of the log jump") \
    X(JUMP_VOL, "jump_vol", "LIST", AS_FRACTION(0, 2), "the standard deviation of the log jump")
// clang-format on

#define COLUMN_ENUMERATOR(id, name, argument, rule, help) COLUMN_##id,
typedef enum { EACH_COLUMN (COLUMN_ENUMERATOR) COLUMN_COUNT } column_id;

typedef enum { CELL_TEXT, CELL_NUMBER, CELL_FRACTION, CELL_AMOUNT, CELL_FRACTION_OR_AMOUNT } cell_kind;

typedef struct {
    const char *name;
    cell_kind kind;
    double low, high;
} column_rule;

extern const column_rule mc_columns[COLUMN_COUNT];

/* Reads a number under a rule. On failure `why` starts with the quoted text. */
bool mc_read_by_rule(const column_rule *rule, span text, unsigned trusted_marks, double *value, phrase *why);
bool mc_check_by_rule(const column_rule *rule, double value, phrase *why);

#endif
