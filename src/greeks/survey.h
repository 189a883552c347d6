/* The derivatives that a trade is asked for, and the moves that measure them. */
#ifndef GPUMC_GREEKS_SURVEY_H
#define GPUMC_GREEKS_SURVEY_H

#include "greeks/bumps.h"
#include "price/pricing.h"

enum { MOST_GREEKS = 12 };

typedef struct {
    input what;
    stencil moves;
    estimate slope, curvature; /* of the price along it, as last read */
} probe;

/* A first derivative along one probe, or a second along two, which may be the same. */
typedef struct {
    const probe *along, *across;
    figure *result;
} derivative;

typedef struct survey survey;

/* A way to measure the probes. */
typedef struct {
    gpumc_status (*start)(pricing *p, survey *s, uint64_t paths); /* fills `others` */
    void (*read)(const pricing *p, survey *s);
    int sides; /* the paths that each of a sample's stands for */
} route;

struct survey {
    method how;
    const route *route;
    void *state; /* the route's own */
    bump_style style;
    figure price;
    double rounding;         /* of the price, in single precision */
    bool rate_follows_spots; /* rho is inferred from the deltas */

    probe *probes;           /* each spot, each vol, the rate, time, and then the extra ones */
    derivative *derivatives; /* the deltas come first */
    size_t probe_count, derivative_count;
    greek greeks[MOST_GREEKS];
    size_t greek_count;
};

/* `how` and `style` are set. */
[[nodiscard]] gpumc_status mc_survey_list(pricing *p, survey *s);

/* Of the price, after one of the probe's two moves. */
static inline void add_change(probe *along, int side, const estimate *change) {
    mc_estimate_add(&along->slope, slope_weight(&along->moves, side), change);
    mc_estimate_add(&along->curvature, curvature_weight(&along->moves, side), change);
}

static inline bool is_cross(const derivative *d) {
    return d->across && d->across != d->along;
}

/* Then only the price's own method can be trusted to find the paths that pay. */
static inline bool is_rare(const pricing *p, const survey *s) {
    const conversion *price = &p->main.plan.price;
    return fabs(s->price.value.mean - price->known) < 1e-4 * fabs(price->unit);
}

#endif
