/* What the engine hands to the regression's kernels. */
#ifndef GPUMC_EXERCISE_REGRESSION_LAUNCH_H
#define GPUMC_EXERCISE_REGRESSION_LAUNCH_H

#include "gpu.h"
#include "kernels/exercise/rule.h"

/* In the order that they run. Only the last depends on later dates. */
enum { MEASURE_NOTES, SUM_PRODUCTS, INVERT_PRODUCTS, STEP_BACK };

/* Paths come in multiples of PRODUCT_CHUNKS chunks. */
enum { PRODUCT_CHUNKS = 8, FEWEST_FIT_CHUNKS = 32, MOST_FIT_CHUNKS = 1024 };

enum { STEPS_TAKEN, STEPS_DONE, STEP_COUNTS };

/* Blocks add to `products` and `projections` in fixed point, so their order cannot change a bit. */
typedef struct {
    rule_layout layout;
    const float *notes;
    void *rule;            /* rule_dates in single precision */
    uint64_t *products;    /* [date][term][term], zeroed; later their inverse, as doubles */
    uint64_t *projections; /* [date][term], zeroed */
    uint64_t *steps;       /* the STEP_COUNTS of a GPU's way back, zeroed */
    float *values;         /* of each path, from the date in hand */
} regression;

static inline int regression_blocks(const regression *r, int phase) {
    const int chunks = r->layout.paths / FIT_CHUNK, dates = r->layout.last_date;
    if (phase == MEASURE_NOTES)
        return (dates + 1) * note_count(r->layout);
    return phase == STEP_BACK ? chunks : phase == SUM_PRODUCTS ? dates * (chunks / PRODUCT_CHUNKS) : dates;
}

GPU_EXTERN_C gpu_error mc_regress_on_gpu(const regression *r, int phase, gpu_stream stream);

#endif
