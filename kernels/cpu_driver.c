/* The CPU engine for one precision, source of numbers, asset capacity and instruction set. The build names it
 * KERNEL_SET. */
#include "kernels/chosen_walk.h"
#include "kernels/launch.h"
#include "kernels/pi.h"

_Static_assert(LANES == REPLICATES, "a tile is one point of every replicate");

#if ASSET_CAPACITY <= 2 && !defined(USER_ASSETS)

/* Steps so cheap that choosing their model, payoff and asset count would take half their time. */
#if ASSET_CAPACITY == 1
#define SPECIALISED(X) X(lognormal, basket) X(lognormal, asian) X(lognormal, barrier)
#else
#define SPECIALISED(X) X(lognormal, range) X(euler, range)
#endif

#define IS_JOB(model_name, payoff_name) (j->model == model_name##_model && j->payoff == payoff_name##_payoff)

static bool takes(const job *j) {
#define OR_JOB(model_name, payoff_name) || IS_JOB(model_name, payoff_name)
    return j->assets == ASSET_CAPACITY && !j->has_events && (false SPECIALISED(OR_JOB));
}

static void walk_tile(const job *j, const source *from, double *record, lane_reals value) {
#define TRY_WALK(model_name, payoff_name)                                                                    \
    if (IS_JOB(model_name, payoff_name))                                                                     \
        walk(j,                                                                                              \
             (shape){.model = model_name##_model,                                                            \
                     .payoff = payoff_name##_payoff,                                                         \
                     .unrolled = !record,                                                                    \
                     .record = record},                                                                      \
             from, value);
    SPECIALISED(TRY_WALK)
}

#else

static bool takes(const job *j) {
    (void)j;
    return true;
}

#ifdef USER_ASSETS
#define HAS_PI false
#define UNROLLS                                                                                              \
    (DRAW == DRAW_IN_ORDER && REAL_BITS == 32 && USER_ASSETS == 1 && USER_MODEL == lognormal_model &&        \
     !USER_HAS_EVENTS)
#else
#define HAS_PI (WALK == WALK_TO_END)
#define UNROLLS false
#endif

static void walk_tile(const job *j, const source *from, double *record, lane_reals value) {
    if (HAS_PI && j->payoff == pi_points_payoff) {
        pi_points(j, from, value);
    } else if (HAS_PI && j->payoff == pi_midpoint_payoff) {
        pi_midpoint(j, from, value);
    } else {
        const shape form = {.model = j->model,
                            .payoff = j->payoff,
                            .has_events = j->has_events,
                            .unrolled = UNROLLS && !record,
                            .record = record};
        walk(j, form, from, value);
    }
}

#endif

static source source_at(const job *j, uint64_t first_path, const sobol_dimension *sobol,
                        lane_reals *pending) {
    source from = {.first_path = first_path, .sobol = sobol, .pending = pending};
    scrambles_start(&from.keys, j->seed, 0, first_path / REPLICATES);
    return from;
}

static void run(const job *j, uint64_t first_path, uint64_t end_path, const sobol_dimension *sobol,
                tally *sums) {
    _Alignas(64) lane_reals pending[PENDING_NORMALS], value;
    source from = source_at(j, first_path, sobol, pending);
    lane_tallies mine;
    tallies_clear(&mine);
    for (; from.first_path < end_path; from.first_path += LANES) {
        walk_tile(j, &from, NULL, value);
        for (uint64_t l = end_path - from.first_path; l < LANES; l++)
            value[l] = 0;
        tallies_add(&mine, value);
    }
    for (int field = 0; field < TALLY_FIELDS; field++)
        for (int l = 0; l < LANES; l++)
            sums->words[tally_word(field, l)] += mine.of[field][l];
}

static void record(const job *j, uint64_t first_path, const sobol_dimension *sobol, double *values,
                   double *prices) {
    lane_reals pending[PENDING_NORMALS], value;
    const source from = source_at(j, first_path, sobol, pending);
    walk_tile(j, &from, prices, value);
    for (int l = 0; l < LANES; l++)
        values[l] = value[l];
}

const cpu_kernel_set *KERNEL_SET(void) {
    static const cpu_kernel_set set = {takes, run, record};
    return &set;
}
