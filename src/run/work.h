/* "Run paths a to b of this job": the one primitive under tolerances, several GPUs, MPI and interruption. */
#ifndef GPUMC_RUN_WORK_H
#define GPUMC_RUN_WORK_H

#include "kernels/launch.h"

/* A job with its tables, and what it takes to find its kernel. */
typedef struct {
    job *job;
    size_t bytes; /* a multiple of JOB_ALIGNMENT */
    int draw;
    bool single;
    double path_cost;         /* in steps of one lognormal asset */
    struct user_payoff *user; /* nullptr if the payoff is built in */
    size_t extra_outputs;     /* after the first; each has a tally of its own */
    const void *shared;       /* see `job` */
    size_t shared_bytes;      /* a multiple of JOB_ALIGNMENT */
} program;

/* The paths start on a point. Those given to a device cross no multiple of TALLY_POINTS points. */
typedef struct {
    const program *program;
    uint64_t first_path, end_path;
} work;

static inline uint64_t points_of(uint64_t paths) {
    return (paths + REPLICATES - 1) / REPLICATES;
}

static inline double work_cost(const work *item) {
    return (double)points_of(item->end_path - item->first_path) * REPLICATES * item->program->path_cost;
}

static inline size_t outputs_of(const work *item) {
    return 1 + item->program->extra_outputs;
}

/* Tallies are in the order of their items, and then of each item's outputs. */
static inline size_t tally_count(const work *items, size_t count) {
    size_t tallies = 0;
    for (size_t i = 0; i < count; i++)
        tallies += outputs_of(&items[i]);
    return tallies;
}

/* Share `index` of `shares` nearly equal ones, in whole points. It may be empty. */
static inline work work_share(const work *whole, uint64_t index, uint64_t shares) {
    const uint64_t points = points_of(whole->end_path - whole->first_path);
    const uint64_t first = whole->first_path + points * index / shares * REPLICATES;
    const uint64_t end = whole->first_path + points * (index + 1) / shares * REPLICATES;
    return (work){whole->program, first, end < whole->end_path ? end : whole->end_path};
}

static inline int most_sobol_dimensions(const work *items, size_t count) {
    int most = 0;
    for (size_t i = 0; i < count; i++)
        most =
            items[i].program->job->sobol_dimensions > most ? items[i].program->job->sobol_dimensions : most;
    return most;
}

#endif
