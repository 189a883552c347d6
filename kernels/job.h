/* One pricing problem as the kernels see it: a header, then tables at byte offsets from it, so that it can be
 * copied anywhere. The host writes each struct of reals in double and narrows it field by field.
 * Prices are in units of the plan's scale. */
#ifndef GPUMC_JOB_H
#define GPUMC_JOB_H

#include "kernels/real.h"

/* Path p is point p / REPLICATES of replicate p % REPLICATES. Replicates are independent. */
enum { REPLICATES = 32 };

/* How a path gets its numbers. Values for the preprocessor, since each is compiled apart. */
#define DRAW_IN_ORDER 0    /* step after step from the toolkit's stream */
#define DRAW_FROM_VENDOR 1 /* step after step from gpu_rand */
#define DRAW_BY_BRIDGE 2   /* coarse to fine, from Sobol points or the stream */

#ifndef DRAW
#define DRAW DRAW_BY_BRIDGE
#endif

/* What a path is walked for. These too are compiled apart. */
#define WALK_TO_END 0     /* a payoff with no choices */
#define WALK_BY_RULE 1    /* until an exercise rule stops it */
#define WALK_TO_STUDY 2   /* to fit such a rule, or to bound what it loses */
#define WALK_WITH_TWINS 3 /* to measure Greeks */

#ifndef WALK
#define WALK WALK_TO_END
#endif

/* The bridge holds this many pending normals, and bridges as many factors as fit. */
enum { BRIDGE_DEPTH = 20, BRIDGE_ROOM = 512 };

/* Rows of the mixing matrix are stored in groups of this many. */
enum { MIXING_ROWS = 8 };

enum { MIN_LOCAL_VOL_CELLS = 128, MAX_LOCAL_VOL_CELLS = 512 };

typedef struct {
    uint64_t seed;
    int64_t shared;        /* the offset of tables that lie outside the job, since several jobs use them */
    int32_t model, payoff; /* from the catalogues */
    int32_t walk, assets, stretch_count;
    int32_t has_events;  /* jumps, dividends or rebates fall on the way */
    int32_t first_order; /* local volatility takes Euler's steps */
    int32_t last_cell;   /* the last index of each local_vol_table */
    int32_t conditioned; /* the payoff integrates out the lead normal; see `tile` */

    /* A factor is kind * assets + asset. Kind 0 drives prices and kind 1 variances. */
    int32_t first_kind; /* 1 if the whole of the price's own noise is integrated out */
    int32_t bridged_factors;
    int32_t
        weighted_factors; /* bits 0 and 1: that factor has its `laws`; bit 2: the next six have the second */
    int32_t splits_lead; /* that law serves the bridge's first two normals: the early steps' and the rest's */
    int32_t slot_dimensions; /* a step's factors, then the payoff's number, then the jumps' */
    int32_t sobol_dimensions;
    int32_t uses_stream; /* some dimensions lie past the Sobol ones */

    uint32_t terms, asset_terms, mixing, stretches, dates, script, exercise;
    uint32_t bridge_steps, bridge_slots, bridge_turns, bridge_leads;
    uint32_t twins; /* see twins/terms.h */
} job;

/* Jobs and their tables are aligned, so that a GPU loads neighbouring fields at once. */
enum { JOB_ALIGNMENT = 16 };
#define JOB_TABLE(type, job, offset)                                                                         \
    ((const type *)__builtin_assume_aligned((const char *)(job) + (offset), JOB_ALIGNMENT))

/* The normal distribution that importance sampling draws a factor's total increment from. */
typedef struct {
    real shift, spread;
} factor_law;

typedef struct {
    real side, strike, log_strike;
    real lower, upper; /* logs */
    real rebate, knock_in;
    real average_weight, final_weight, log_average_shift;
    real extreme;
    real order;                                             /* 1 for the highest price, -1 for the lowest */
    real reach;                                             /* past this, the lead normal has no weight */
    real geometric_mean, geometric_scale, threshold, depth; /* of payoffs/asian_residual.h */
    real lead_sampled;
    real replicate_shift; /* replicate r adds r times this to each law's shift */
    factor_law laws[2];
    real baseline;    /* subtracted from a script's value before it is weighted */
    real is_absolute; /* if 1, a script's value loses its sign */
} job_terms;

typedef struct {
    real spot, log_spot, weight;
    real final_lead; /* 0 for a lone asset; see lead_of() */
    real v0, rho, rho_complement;
    real jump_mean, jump_vol;
} asset_terms;

/* A run of equal steps. An offset of 0 means none. */
typedef struct {
    int32_t steps;
    int32_t observed;   /* the payoff sees the end of each step */
    uint32_t terms;     /* the model's constants, for each asset */
    uint32_t jump_odds; /* [asset][jump_counts]: the chance of more than k jumps, ending in 0 */
    int32_t jump_counts;
    uint32_t dividends; /* dividend_terms, for each asset; the stretch then has one step */
} stretch;

typedef struct {
    real amount; /* paid at the step's end */
    real escrow_before,
        escrow_after; /* the part of the price that the model does not move, `amount` included */
} dividend_terms;

typedef struct {
    real discount; /* relative to maturity */
    real loading;  /* on the geometric average */
} date_terms;

/* Of a script, which is a payoff in the form that users write. The last three are tables of reals. */
typedef struct {
    int32_t past_count, count; /* of fixings; `count` includes the past ones */
    int32_t ordinary_count;    /* so many first ones are neither the last nor blurred */
    uint32_t parameters, initial, past;
} script_terms;

/* A script's `dates`: one for each fixing, and then one for the maturity. */
typedef struct {
    real weight; /* the value of cash paid then */
    real time, sharpness;
    real worst, best; /* of a past fixing */
} script_date;

/* The bridge splits an interval's normal in two by a rotation, whose sides are the roots of the time shares.
 * Splits are stored in the order of use; their slots number them from coarse to fine. A step's word is its
 * count of splits, and above that the slot of the split at its end. */
typedef struct __attribute__((aligned(2 * sizeof(real)))) {
    real left, right;
} bridge_turn;

enum { BRIDGE_SPLIT_BITS = 8 };

/* Pi's "paths" are runs of samples, and these stand in for its job_terms. */
typedef struct {
    uint64_t samples;
    double first; /* the sample that run 0 starts at, for the midpoint rule */
    uint32_t run_length;
} pi_terms;

/* The steps' constants, by model. */

typedef struct {
    real drift, deviation;
} lognormal_terms;

typedef struct __attribute__((aligned(16))) {
    real drift, xi;
    real mean_base, mean_slope;     /* of the next variance */
    real spread_base, spread_slope; /* twice its variance, over xi^2 */
    real area_base, area_slope;     /* the integrated variance, from the two ends */
    real shock_loading, own_share, inverse_xi;
    real short_step, correction_base,
        correction_slope; /* if 1, the exact law's martingale correction serves */
    real variance_slope;  /* of the step's variance in the log price: rho xi dt */
    real unused;          /* so that a GPU loads four at once */
} heston_terms;

typedef struct {
    real drift, xi, rho, rho_complement, dt, reversion, theta;
} heston_euler_terms;

/* A step's deviation, as a parabola on each cell of a grid in the log price. The rows lie a constant
 * distance apart, and tables of fewer cells interleave. */
typedef struct {
    real value[MAX_LOCAL_VOL_CELLS], slope[MAX_LOCAL_VOL_CELLS], curvature[MAX_LOCAL_VOL_CELLS];
} local_vol_table;

/* One for each step and asset. It has the size of eight reals in either precision. */
typedef struct __attribute__((aligned(16))) {
    real drift, grid_scale, grid_offset; /* the grid spans 0 to 1 */
    uint32_t table;
    real dividends_before, dividends_after; /* the value of those to come, at the step's two ends */
    real hedge_center;                      /* of the hedge's nodes; see hedge.h */
    uint32_t hedge;                         /* 0 if there is none */
} local_vol_terms;

#endif
