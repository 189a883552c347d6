/* Brings samples up to their wanted counts, a slice at a time, and tells the caller's callback after each. */
#ifndef GPUMC_PRICE_SAMPLING_H
#define GPUMC_PRICE_SAMPLING_H

#include "price/sample.h"
#include "run/machine.h"

typedef struct {
    machine devices;
    /* Fills in the state of the run, given the share of this round's work that is done. */
    void (*describe)(void *context, double share, gpumc_progress *state);
    void *context;
    double owed, done;    /* this round's cost */
    gpumc_progress state; /* as it was last described */
} sampling;

static inline double sample_cost_owed(const sample *s) {
    return s->wanted > s->sums.paths ? (double)(s->wanted - s->sums.paths) * s->plan.code.path_cost : 0;
}

/* Calls `body` as mc_parallel_for does, under a watch. If any process is told to stop, all return
 * GPUMC_INTERRUPTED. */
[[nodiscard]] gpumc_status mc_sampling_prepare(sampling *run, size_t count, int threads,
                                               void (*body)(void *, size_t));

/* A round is mc_sampling_begin with its cost, mc_sampling_add for each sample, and mc_sampling_flush.
 * The last two may return GPUMC_INTERRUPTED. */
void mc_sampling_begin(sampling *run, double cost);
[[nodiscard]] gpumc_status mc_sampling_add(sampling *run, sample *s);
[[nodiscard]] gpumc_status mc_sampling_flush(sampling *run);

#endif
