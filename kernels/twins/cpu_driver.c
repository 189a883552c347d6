/* The CPU engine for jobs with twins, in one precision, source of numbers and instruction set. */
#include "kernels/launch.h"
#include "kernels/twins/walk.h"

#include <string.h>

_Static_assert((int)MOST_TWIN_OUTPUTS <= MOST_OUTPUTS, "each output has a tally");

static bool takes(const job *j) {
    return j->assets <= ASSET_CAPACITY;
}

static void run(const job *j, uint64_t first_path, uint64_t end_path, const sobol_dimension *sobol,
                tally *sums) {
    const shape form = {.model = j->model, .payoff = j->payoff, .has_events = j->has_events};
    const size_t outputs = (size_t)TWIN_OUTPUTS(family_of(j, form, 0).swaps, j->assets);
    _Alignas(64) lane_reals pending[PENDING_NORMALS];
    twin_sums mine;
    memset(mine.of, 0, outputs * sizeof *mine.of);
    memset(mine.too_large, 0, sizeof mine.too_large);
    for (int side = 0; side < SIDES; side++) {
        const family f = family_of(j, form, side);
        source from = {.first_path = first_path + side * SECOND_SIDE, .sobol = sobol, .pending = pending};
        scrambles_start(&from.keys, j->seed, 0, from.first_path / REPLICATES);
        for (uint64_t path = first_path; path < end_path; path += LANES, from.first_path += LANES)
            walk_twins(&f, &from, &mine);
    }
    for (int l = 0; l < LANES; l++) {
        sums->words[tally_word(PATH_COUNTS, l)] += mine.too_large[l];
        for (size_t output = 0; output < outputs; output++)
            sums[output].words[tally_word(SUM_HIGH, l)] += mine.of[output][l];
    }
}

const cpu_kernel_set *KERNEL_SET(void) {
    static const cpu_kernel_set set = {.takes = takes, .run = run};
    return &set;
}
