/* An implied volatility surface free of arbitrage, and the local variance that gives it back.
 *
 * It describes a martingale M that starts at 1. The price is S = (F - D) M + D, where F is the forward and D
 * the value of the cash dividends still to come, so cash dividends and curves stay outside the surface. */
#ifndef GPUMC_MARKET_SURFACE_H
#define GPUMC_MARKET_SURFACE_H

#include "arena.h"
#include <gpumc/gpumc.h>

typedef struct {
    const char *label; /* the expiry as the user wrote it, for messages */
    double time, forward, dividends_to_come;
    size_t count;
    const double *strikes,
        *vols; /* rising strikes, and Black vols on the whole forward; NaN or 0 if missing */
} quoted_expiry;

typedef struct vol_surface vol_surface;

/* What the fit did with a quote. All but the first two mean that it was set aside. */
typedef enum : unsigned char {
    QUOTE_FITTED,
    QUOTE_OUT_OF_REACH, /* so far from the forward that its price does not determine a vol */
    QUOTE_MISSING,
    QUOTE_OUT_OF_RANGE,
    QUOTE_OFF_SMILE,
    QUOTE_CALENDAR_ARBITRAGE,
    QUOTE_BELOW_DIVIDENDS,
    QUOTE_NOT_FITTED,
    QUOTE_EXPIRY_REJECTED,
    QUOTE_EXPIRY_OUT_OF_REACH
} quote_status;

typedef struct {
    size_t expiry, quote; /* the fitted quote with the largest error */
    double vol_error;
    quote_status **statuses; /* [expiry][quote] */
} fit_report;

/* Sets bad quotes aside, and refuses a surface that has too many. An expiry with no quote left is not among
 * the surface's. The surface and the report live in `pool`. */
[[nodiscard]] gpumc_status mc_surface_fit(const quoted_expiry *expiries, size_t count, arena *pool,
                                          const vol_surface **surface, fit_report *report);

/* Lines for the user on the worst fit and the quotes set aside; nullptr if memory has run out. */
const char *mc_describe_fit(const char *name, const quoted_expiry *expiries, size_t count,
                            const fit_report *report, arena *pool);

size_t mc_surface_expiry_count(const vol_surface *surface);
double mc_surface_expiry_time(const vol_surface *surface, size_t expiry);

/* The surface after the quotes of one expiry, or of all if `expiry` is negative, move by a small `shift`.
 * It is smooth in `shift`, so that differences give vegas. */
[[nodiscard]] gpumc_status mc_surface_shift(const vol_surface *surface, int expiry, double shift, arena *pool,
                                            const vol_surface **shifted);

/* A forward is their sum. */
typedef struct {
    double moving, dividends; /* F - D and D */
} forward_parts;

/* The surface that gives each strike and expiry the vol that it had, after the expiries' forwards have moved
 * a little and `today` has become a time before the first. M starts at 1 then. It is smooth in those moves,
 * and holds as far as `horizon`. */
[[nodiscard]] gpumc_status mc_surface_keep_quotes(const vol_surface *surface, const forward_parts *forwards,
                                                  double today, double horizon, arena *pool,
                                                  const vol_surface **kept);

/* The total implied variance of M at a strike whose log is `log_strike`. */
double mc_surface_total_variance(const vol_surface *surface, double time, double log_strike);

typedef struct {
    double lowest, highest; /* log M; beyond them the local vol is flat, or out of any path's reach */
    double until;           /* a later step that ends by then has the same local vol */
} surface_extent;

surface_extent mc_surface_extent(const vol_surface *surface, double start, double end);

/* The largest slope of the local vol in log M just before `time`, where options have value. */
double mc_surface_get_max_slope(const vol_surface *surface, double time);

enum { ROUGHNESS_CELLS = 128 };

/* The fourth difference of the log local vol, on ROUGHNESS_CELLS cells that span the extent: its mean size
 * where paths go, at the time when that is largest. */
double mc_surface_get_roughness(const vol_surface *surface);

/* The local variance integrated from `start` to `end`, at `count` values of log M. Finite and not negative.
 */
void mc_surface_integrate_variances(const vol_surface *surface, double start, double end,
                                    const double *log_strikes, size_t count, double *variances);

/* The same at log M = first + i * spacing. */
void mc_surface_step_variances(const vol_surface *surface, double start, double end, double first,
                               double spacing, size_t count, double *variances);

#endif
