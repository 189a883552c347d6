/* How a trade is simulated. It is chosen once, on the trade as given, and all its scenarios share it, so that
 * their paths stay alike. */
#ifndef GPUMC_PLAN_METHOD_H
#define GPUMC_PLAN_METHOD_H

#include "input/contract.h"

/* The time up to an event. */
typedef struct {
    double end;
    int steps; /* at level 0; each level doubles them */
    bool observed, pays_dividend;
} gap;

/* Of one path's value, as the inputs move. */
typedef enum { VALUE_SMOOTH, VALUE_KINKED, VALUE_JUMPS } smoothness;

typedef struct {
    int model, payoff; /* the kernels' */
    int draw;
    bool sobol, single;
    uint64_t seed;

    gap *gaps;
    size_t gap_count;
    int base_steps, level;
    bool has_jumps, has_dividends;
    bool first_gap_apart; /* in stretches of its own, so that they stay alike as time passes */
    bool certain;         /* nothing is random */
    bool inexact;         /* the step count moves the price, and is the engine's to choose */

    double scale; /* the kernels' unit of price */
    bool flipped; /* simulates the put for the call or the reverse, and adds the forward */
    bool conditioned, own_noise_integrated;
    double lead_sampled; /* the part of the lead normal that is drawn, not integrated */
    int lead_steps;      /* if not 0, the lead is the motion of only the first so many level-0 steps */

    /* Importance sampling; see plan/importance.h. */
    int wide_factor; /* is drawn `spread` times as wide; -1 if there is none */
    double spread, shifts[2];
    bool targets_rare_branches;
    double other_spread; /* then that of the other factors, if there are any; else 0 */
    double baseline;  /* of a script, in the kernels' unit: it is added back, and only the rest is weighted */
    bool is_absolute; /* estimates a script's mean absolute payoff, and not its price */

    smoothness smoothness;
    bool first_order; /* Euler's scheme was asked for */
    bool blurred;     /* a script's steps are spread out, for Greeks */

    const double *correlation; /* that `mixing` is a root of */
    double *mixing, *rotation; /* see plan/correlation.h */
} method;

/* Replaces a trade whose fate is known by what it has become, such as a knocked-in barrier by a European. */
void mc_contract_settle(contract *trade);

/* `coupled` asks for Sobol points whatever the options say, since only they couple grids, and takes nothing
 * as certain. */
[[nodiscard]] gpumc_status mc_method_choose(const contract *trade, const gpumc_options *options, bool coupled,
                                            arena *pool, method *how);

/* In log price, from the spot to the nearer barrier; infinite for other payoffs. */
double mc_barrier_distance(const contract *trade);

/* Whether today's spot is one of the prices that a barrier or a lookback monitors. */
bool mc_monitors_spot(const contract *trade);

/* How far single precision may move a price of about `price`. */
double mc_method_rounding(const contract *trade, const method *how, double price);

static inline int64_t method_steps(const method *how) {
    return (int64_t)how->base_steps << how->level;
}

#endif
