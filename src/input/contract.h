/* A trade that has passed every check, with its market data resolved. Times are years from today. */
#ifndef GPUMC_INPUT_CONTRACT_H
#define GPUMC_INPUT_CONTRACT_H

#include "arena.h"
#include "input/options.h"

enum { MAX_ASSETS = 64, MAX_FIXINGS = 20000, MAX_PARAMETERS = 16 };

/* Of one path. A GPU cannot be stopped within a path, and takes most of a second over this many. */
enum { MAX_ASSET_STEPS = 1 << 18 };

typedef enum { MODEL_GBM, MODEL_HESTON, MODEL_MERTON, MODEL_BATES, MODEL_LOCAL_VOL } model_kind;

typedef enum {
    PAYOFF_EUROPEAN,
    PAYOFF_DIGITAL,
    PAYOFF_ASIAN,
    PAYOFF_GEOMETRIC_ASIAN,
    PAYOFF_AVERAGE_STRIKE,
    PAYOFF_BARRIER, /* single or double */
    PAYOFF_LOOKBACK,
    PAYOFF_BASKET,
    PAYOFF_SPREAD,
    PAYOFF_BEST_OF,
    PAYOFF_WORST_OF,
    PAYOFF_RANGE,
    PAYOFF_BERMUDAN,
    PAYOFF_AMERICAN,
    PAYOFF_AUTOCALL,
    PAYOFF_CLIQUET,
    PAYOFF_USER
} payoff_kind;

/* Values at rising times after today. */
typedef struct {
    size_t count;
    const double *times, *values;
} series;

/* See price/escrow.h. */
typedef struct {
    series dividends; /* those up to the trade's horizon */
    series vols;      /* of the price net of them; if there are any they replace `implied_vols` */
    bool is_deducted; /* from `spot` */
} dividend_escrow;

typedef struct {
    const char *name; /* the underlying in the market file, or nullptr */
    double spot, dividend;
    double weight;  /* in a basket; 1 and -1 in a spread; else 1 */
    double initial; /* the level that an autocall or cliquet is struck at; the spot if not given */
    double vol;
    series implied_vols; /* by expiry; if there are any they replace `vol` */
    bool vol_is_implied; /* a Black vol on the forward, and not the vol of the price between dividends */
    series cash_dividends;
    dividend_escrow escrow;
    const struct vol_surface *surface; /* under local volatility */
    double v0, kappa, theta, xi, rho;
    bool has_constant_variance; /* these stand for a flat vol, in a trade with Heston assets */
    double jump_rate, jump_mean, jump_vol;
} asset;

typedef struct {
    payoff_kind payoff;
    model_kind model;
    double quantity;
    double side;   /* 1 for a call, -1 for a put */
    int unit_bits; /* the kernels' unit of price is this many doublings above the usual one */

    int asset_count;
    asset *assets;
    double *correlation; /* [asset][asset], positive semi-definite */
    double rate;
    series log_discounts; /* if there are any they replace `rate` */

    bool expired;    /* paid before today, so worth nothing */
    double maturity; /* 0 or more */
    size_t fixing_count;
    double *fixings; /* still to come: rising, above 0, at most `maturity` */
    size_t past_count;
    double *past_times;   /* 0 or less; nullptr if the book gave values without dates */
    double *past_fixings; /* [fixing][asset] */
    bool fixes_today; /* today is a date with no value given: the spot is the last past fixing, or a bermudan
                       * may be exercised now */

    double strike, cash;
    double lower, upper; /* of a range or barrier; 0 and INFINITY where there is none */
    double rebate;
    bool knock_in;
    bool touched;    /* before today, so a knock-out's rebate has been paid */
    bool continuous; /* a barrier or extreme is watched always, not at fixings */
    double extreme;  /* a lookback's so far, today's spot left out; 0 if there is none */

    double
        parameters[MAX_PARAMETERS]; /* of an autocall, cliquet or user's payoff, in its catalogue's order */
    struct user_payoff *user_payoff;
    const struct exercise *exercise; /* once its rule is fitted; see exercise/fit.h */
} contract;

/* Whether it is a parameter of one of the options' payoff files. */
bool mc_is_user_column(const gpumc_options *options, const char *name);

/* Refuses columns that no trade could use. */
[[nodiscard]] gpumc_status mc_book_check_columns(const gpumc_book *book, const gpumc_options *options);

/* Checks one row. A failure names each fault's place, column and cause, one a line. Safe from many threads.
 */
[[nodiscard]] gpumc_status mc_contract_from_row(const gpumc_book *book, size_t row,
                                                const gpumc_options *options, arena *pool, contract *checked);

/* How messages name a row, such as "book.csv line 7 (id put-3)". */
void mc_book_place(const gpumc_book *book, size_t row, char *text, size_t size);

#endif
