/* One trade on its way to a result. It moves in stages: each looks at the samples so far, and asks for more.
 * Every decision rests on this trade's own exact sums at fixed counts, so neither the other rows nor the
 * machine can change it. */
#ifndef GPUMC_PRICE_PRICING_H
#define GPUMC_PRICE_PRICING_H

#include "exercise/boundary.h"
#include "price/sample.h"
#include "run/machine.h"

/* The floor of a relative tolerance, as a share of the spot or the cash. */
static constexpr double LEAST_TOLERANCE = 1e-7;

/* With fewer paying paths, their spread says little. */
enum { ENOUGH_PAYING = 32 };

typedef struct {
    estimate value;
    double error;
} figure;

typedef struct {
    const char *name;
    bool is_list, by_asset;
    size_t count;
    figure *figures;
} greek;

typedef struct pricing pricing;
typedef gpumc_status (*stage)(pricing *);

struct pricing {
    const gpumc_options *options;
    const machine *devices;
    double budget;
    arena pool;
    contract trade;
    double least_tolerance;  /* of a relative one */
    double offsetting_value; /* a script's mean absolute payoff less its absolute price; 0 if not measured */
    double eased_tolerance;  /* stands in for one that is out of reach; else 0 */
    method how;

    stage next; /* runs once every sample has its paths; nullptr when the trade is done */
    sample main;
    sample *others; /* the grids that measure step bias, and later the Greeks' scenarios */
    size_t other_count;
    void *state; /* of the stages that use `others` */

    double aim;             /* the error that the run is expected to end with */
    double step_bias;       /* an estimate plus two of its errors; NaN until the grid is settled */
    double step_bias_error; /* the standard error of that estimate */
    double step_correction; /* Richardson extrapolation: added to the price, and so left out of the bias */
    double first_order_step_bias; /* the bound if the scheme were of first order, as it may be for a Greek */
    double exercise_bias;         /* NaN while the upper bound is not known */
    bool within_reach;            /* a pilot has found the tolerance so */
    bool missed;                  /* the budget ran out */
    size_t greek_count;
    greek *greeks;

    /* What early exercise leaves for the Greeks. */
    double rule_gap; /* how much the fitted rule may lose against the best one on the same dates */
    boundary_errors near_boundary;
    double *gammas_of_choice; /* [asset], or nullptr; see exercise/certain.c */
};

/* The first stage. `options`, `devices`, `budget`, `pool` and `trade` are set, and the rest is zero. */
[[nodiscard]] gpumc_status mc_pricing_begin(pricing *p);

/* The stage that samples the price, once its steps are settled. `main` is kept if it fits the method. */
[[nodiscard]] gpumc_status mc_pricing_sample(pricing *p);

/* The stage that follows the price and its bias. */
[[nodiscard]] gpumc_status mc_pricing_finish(pricing *p);

void mc_pricing_free(pricing *p);

/* Replaces `others` by `count` empty samples. */
[[nodiscard]] gpumc_status mc_pricing_reset_others(pricing *p, size_t count);

/* False until there are paths on a grid whose bias is known. */
static inline bool has_price(const pricing *p) {
    return p->main.sums.paths > 0 && !isnan(p->step_bias);
}

/* A unit's price so far. `main` must have paths. */
figure mc_pricing_price(const pricing *p);

/* What one path in `paths` could add, if `price` is so low that few of them pay; else 0. */
double mc_pricing_rare_value(const pricing *p, double price, double paths);

double mc_pricing_bias(const pricing *p, double price);

/* The tolerance that was asked for, and the one that the trade works to. */
double mc_tolerance(const gpumc_options *options, double price, double least);
double mc_pricing_asked_tolerance(const pricing *p, double price);
double mc_pricing_tolerance(const pricing *p, double price);

/* Whether single precision would be well under the error aimed at, or was asked for. */
bool mc_pricing_suits_single(const pricing *p, const method *how, double price);

/* `paths` rounded for the method, or else the most that the budget allows at `path_cost`. */
uint64_t mc_pricing_affordable(const pricing *p, const method *how, double paths, double path_cost);

/* After a failure: if sums overflowed, the `unit_bits` with which to price the trade afresh, and else 0. */
int mc_pricing_larger_unit(const pricing *p);

/* Fails if a path's value was not a number or did not fit the sums. */
[[nodiscard]] gpumc_status mc_pricing_check(const sample *s);

#endif
