/* The paths of one plan so far, and how many are wanted. */
#ifndef GPUMC_PRICE_SAMPLE_H
#define GPUMC_PRICE_SAMPLE_H

#include "plan/plan.h"
#include "run/totals.h"

typedef struct {
    plan plan;
    totals sums;
    totals *extra_sums;  /* of the program's extra outputs, if it has any; not the sample's to free */
    uint64_t first_path; /* starts a point */
    uint64_t wanted;
} sample;

/* Starts afresh with a new plan. A zeroed sample is empty. */
[[nodiscard]] gpumc_status mc_sample_start(sample *s, const scenario *state, const method *how,
                                           uint64_t wanted);
void mc_sample_free(sample *s);

static inline void mc_sample_swap(sample *first, sample *second) {
    const sample saved = *first;
    *first = *second;
    *second = saved;
}

/* Of a unit's price. */
void mc_sample_estimate(const sample *s, estimate *price);

/* The standard deviation of one path's value, in the price's unit. */
double mc_sample_get_deviation(const sample *s);

/* Sobol points come in powers of two. */
uint64_t mc_round_paths(const method *how, double paths);

/* The count that should shrink an error by `ratio`. It errs low, since more paths can always be added. */
double mc_paths_to_shrink(const method *how, uint64_t paths, double ratio);

#endif
