/* What the files behind surface.h share.
 *
 * Between two expiries the local vol of M depends on log M alone, and its log is a cubic spline. Option
 * values come from it by Dupire's forward equation, so they cannot hold an arbitrage. A "value" is the price
 * of the out-of-the-money option over the root of forward times strike, and a "deviation" is a vol times root
 * time. */
#ifndef GPUMC_MARKET_SURFACE_PARTS_H
#define GPUMC_MARKET_SURFACE_PARTS_H

#include "market/surface.h"

enum { KNOTS = 28, MAX_NODES = 512, SERIES_TERMS = 28 };

/* ---- surface_black.c */

/* Smaller values are lost in the solver's error. */
static constexpr double LEAST_VALUE = 1e-10;

double mc_black_value(double log_strike, double deviation);
double mc_black_value_slope(double log_strike, double deviation);
double mc_black_deviation(double log_strike, double value, double guess);

/* ---- surface_spline.c */

/* Knots are evenly spaced in a coordinate that crowds them near the forward. Beyond them the vol is flat. */
typedef struct {
    double centre, deviation; /* the origin and unit of log M */
    double first_knot, knot_spacing;
    double log_vols[KNOTS];
} vol_spline;

typedef struct {
    int knots[4];
    double weights[4];
} spline_basis;

vol_spline mc_spline_spanning(double deviation, double lowest_log_strike, double highest_log_strike);
double mc_spline_knot(const vol_spline *spline, int knot);
spline_basis mc_spline_basis(const vol_spline *spline, double log_strike);
double mc_spline_log_vol(const vol_spline *spline, double log_strike);
void mc_spline_copy_shape(const vol_spline *from, vol_spline *to);
void mc_spline_add_variances(const vol_spline *spline, double duration, const double *log_strikes,
                             size_t count, double *variances);

/* ---- surface_pde.c */

typedef struct {
    int count, centre;
    double unit, step; /* node i is at unit * sinh((i - centre) * step) */
    double log_strikes[MAX_NODES];
    double mass[MAX_NODES][3], stiffness[MAX_NODES][3];
    double series[SERIES_TERMS + 1];
    double payoff[MAX_NODES]; /* the values today */
} strike_grid;

/* What a solve leaves behind, from which its derivatives to the spline's log vols follow. */
typedef struct {
    double slowness[MAX_NODES]; /* 2 / (variance * time step) */
    double below[MAX_NODES], inverse_pivot[MAX_NODES], above[MAX_NODES];
    double values[MAX_NODES];
} forward_solve;

/* What each implicit step changed. */
typedef struct {
    double moves[SERIES_TERMS][MAX_NODES];
} forward_trace;

/* Derivatives only steer the fit, so single precision is enough. */
typedef struct {
    float terms[2][MAX_NODES][KNOTS], source[MAX_NODES][KNOTS], sweep[MAX_NODES][KNOTS];
    float values[MAX_NODES][KNOTS];
} forward_slopes;

enum { STENCIL_NODES = 6 };

typedef struct {
    int first;
    double weights[STENCIL_NODES];
} stencil;

void mc_grid_lay_out(double least_deviation, strike_grid *grid);
stencil mc_grid_stencil(const strike_grid *grid, double log_strike);
double mc_stencil_apply(const stencil *at, const double *values);
double mc_grid_deviation(const strike_grid *grid, const double *values, double log_strike);
void mc_solve_forward(const strike_grid *grid, const vol_spline *spline, const double *start, double duration,
                      forward_solve *solve, forward_trace *trace_or_null);
void mc_solve_slopes(const strike_grid *grid, const vol_spline *spline, const forward_solve *solve,
                     const forward_trace *trace, forward_slopes *slopes);

/* ---- surface_screen.c */

/* Sets each quote's status to QUOTE_FITTED, or to the reason for setting it aside. */
[[nodiscard]] gpumc_status mc_screen_quotes(const quoted_expiry *expiries, size_t count,
                                            quote_status *const *statuses);

/* ---- surface_report.c */

/* Of the quotes that are near the forward, or whose distance from it is unknown. */
typedef struct {
    size_t rejected, total;
} rejection_count;

rejection_count mc_count_rejections(const quoted_expiry *expiry, const quote_status *statuses);

/* Refuses a surface that is wrong as a whole. */
[[nodiscard]] gpumc_status mc_check_rejections(const quoted_expiry *expiries, size_t count,
                                               quote_status *const *statuses);

/* ---- surface_quotes.c */

typedef struct {
    double log_strike, deviation; /* of M */
    double quoted_log_strike, quoted_vol;
    double value_ratio; /* the quoted option's value over that of the option on M */
    double weight;      /* 1, less far in the wings, 0 if set aside; for a guide, 1 over its likely error */
    double miss;        /* the weighted error of the vol, when it was last measured */
    bool has_band;      /* its error costs far more beyond a band */
    size_t quote;
    stencil at;
} target;

/* A stretch of time with one spline. */
typedef struct {
    double start, time;
    size_t expiry;                   /* the first at or after `time` */
    size_t quoted_expiry;            /* its index among those given, some of which may be set aside */
    double own_shift, earlier_shift; /* how its vols move with that expiry's quotes, and the one before's */
    target *targets; /* the quotes within reach, then guides: shape borrowed from later expiries */
    size_t quote_count, target_count;
    vol_spline spline;
    double max_slope;    /* of the local vol in log M, where options have value */
    double *values;      /* on the grid, at `time` */
    double *fitted_vols; /* [quote] */
    double *response;    /* [quote][knot]: how the log vols move to follow that quote */
} slice;

struct vol_surface {
    const strike_grid *grid;
    size_t count, expiry_count;
    slice *slices;
    const slice *expiries;         /* the first fit, with one slice each */
    const forward_parts *forwards; /* of the expiries, as fitted */
    double roughness;              /* of the fit, which moved surfaces keep */
};

static inline const double *start_values(const vol_surface *surface, const slice *part) {
    return part == surface->slices ? surface->grid->payoff : part[-1].values;
}

/* Makes a slice, with its times, targets and knots, for each expiry that has a usable quote, and lays out the
 * grid. */
[[nodiscard]] gpumc_status mc_slices_from_quotes(const quoted_expiry *expiries, size_t expiry_count,
                                                 quote_status *const *statuses, arena *pool, slice *slices,
                                                 size_t *slice_count, strike_grid *grid);

/* From the forward, in standard deviations. */
double mc_get_quote_distance(const quoted_expiry *expiry, size_t quote);

/* The error in a vol, after weighting, beyond which its quote is set aside. */
double mc_get_vol_tolerance(double vol);

/* Sets the knots, and the targets' stencils. */
void mc_slice_place(const strike_grid *grid, slice *part);

/* From 1 near the forward to 0 out of reach. */
double mc_wing_weight(double deviations_away);

/* An option on M itself. */
target mc_plain_target(double log_strike, double deviation, double time, double weight);

/* The vol that `values` give a target, and its derivative to the interpolated value. */
double mc_target_vol(const target *aim, double time, const double *values, double *slope);

/* ---- surface_fit.c */

/* Sets the rest of each slice: as near to its quotes as their noise warrants, or very near if they are known
 * to be `smooth`. Quotes that it cannot come near get a weight of 0. */
[[nodiscard]] gpumc_status mc_slices_fit(const strike_grid *grid, slice *slices, size_t count, bool smooth,
                                         arena *pool);

/* ---- surface_between.c */

/* Cuts fitted slices into shorter ones, still to be fitted. */
size_t mc_pieces_count(const slice *slices, size_t count);
[[nodiscard]] gpumc_status mc_pieces_from_slices(const strike_grid *grid, const slice *slices, size_t count,
                                                 arena *pool, slice *pieces);

#endif
