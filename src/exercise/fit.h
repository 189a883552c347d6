/* Fits an exercise rule, on paths of its own. Every process of a team fits the same one. */
#ifndef GPUMC_EXERCISE_FIT_H
#define GPUMC_EXERCISE_FIT_H

#include "exercise/tables.h"
#include "kernels/exercise/regression_launch.h"
#include "plan/plan.h"
#include "run/machine.h"

/* Gives a trade with early exercise, whose dates are set, its rule, and leaves any other as it is. */
[[nodiscard]] gpumc_status mc_exercise_prepare(contract *trade, const gpumc_options *options,
                                               const machine *devices, arena *pool);

/* A method for the walks that study a rule: in single precision, with numbers in order. */
[[nodiscard]] gpumc_status mc_study_method(const contract *trade, const gpumc_options *options, arena *pool,
                                           method *how);

/* ---- For the two kinds of device ---- */

typedef struct {
    const contract *trade;
    method how;
    exercise *rule;
    size_t rule_bytes, sum_bytes, bytes;
    plan noting;
} fit;

/* Lays the regression out in `memory`, which starts with the sums, and plans the walk that fills its notes.
 */
[[nodiscard]] gpumc_status mc_fit_lay_out(fit *f, char *memory, regression *r);

static inline work fit_paths(const fit *f) {
    return (work){&f->noting.code, FIRST_FIT_PATH, FIRST_FIT_PATH + (uint64_t)f->rule->layout.paths};
}

[[nodiscard]] gpumc_status mc_fit_refuse(const fit *f, const char *device);
[[nodiscard]] gpumc_status mc_fit_on_cpu(fit *f, int threads);
[[nodiscard]] gpumc_status mc_fit_on_gpu(fit *f, int device, int block_size);

#endif
