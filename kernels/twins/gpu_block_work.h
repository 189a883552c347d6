/* One GPU block's share of a launch of jobs with twins. */
#ifndef GPUMC_TWINS_GPU_BLOCK_WORK_H
#define GPUMC_TWINS_GPU_BLOCK_WORK_H

#include "kernels/gpu_block_work.h"
#include "kernels/twins/walk.h"

/* The models and payoffs that get kernels of their own. */
#define CHIEF_TWINS(X) X(lognormal, basket) X(lognormal, asian) X(lognormal, barrier) X(heston, basket)
#if IS_EXTRA_SET
#define SPECIALISED_TWINS(X) X(lognormal, basket)
#elif ASSET_CAPACITY > 1
#define SPECIALISED_TWINS(X) X(lognormal, any)
#elif DRAW == DRAW_IN_ORDER
#define SPECIALISED_TWINS(X) CHIEF_TWINS(X)
#else
#define SPECIALISED_TWINS(X)                                                                                 \
    CHIEF_TWINS(X)                                                                                           \
    X(lognormal, asian_residual)                                                                             \
    X(lognormal, geometric)                                                                                  \
    X(lognormal, watched_barrier)                                                                            \
    X(lognormal, lookback)                                                                                   \
    X(lognormal, watched_lookback)                                                                           \
    X(lognormal, range)                                                                                      \
    X(heston, asian)                                                                                         \
    X(heston, barrier)                                                                                       \
    X(lognormal, any)
#endif

#if IS_EXACT_COUNT(ASSET_CAPACITY)
#define EACH_OUTPUT(k, count) EACH_UNROLLED (k, MOST_TWIN_OUTPUTS, count)
#else
#define EACH_OUTPUT(k, count) for (int k = 0; k < (count); k++)
#endif

GPU_FUNCTION void add_block_output(uint64_t mine, tally *sums) {
    GPU_SHARED uint64_t words[MOST_BLOCK_THREADS];
    const int thread = (int)gpu_thread_index();
    words[thread] = mine;
    gpu_sync_block();
    if (thread < REPLICATES) {
        for (int other = thread + REPLICATES; other < (int)gpu_block_size(); other += REPLICATES)
            mine += words[other];
        gpu_atomic_add_u64(&sums->words[tally_word(SUM_HIGH, thread)], mine);
    }
    gpu_sync_block();
}

GPU_FUNCTION void run_item(const job *j, shape form, work_item item, const launch *work) {
    /* A constant where it can be, so that the sums stay in registers. */
    const int outputs = TWIN_OUTPUTS(family_of(j, form, 0).swaps,
                                     IS_EXACT_COUNT(ASSET_CAPACITY) ? ASSET_CAPACITY : j->assets);
    twin_sums sums;
    sums.too_large[0] = 0;
    EACH_OUTPUT (output, outputs)
        sums.of[output][0] = 0;

    lane_reals pending[PENDING_NORMALS];
    source from;
    from.sobol = work->sobol;
    from.pending = pending;
    const uint32_t paths = (uint32_t)(item.end_path - item.first_path);
    GPU_NO_UNROLL
    for (int side = 0; side < SIDES; side++) {
        const family f = family_of(j, form, side);
        const uint64_t first_path = item.first_path + side * SECOND_SIDE;
        scrambles_start(&from.keys, j->seed, gpu_thread_index() % REPLICATES, first_path / REPLICATES);
        uint32_t path = (gpu_block_index() - item.first_block) * gpu_block_size() + gpu_thread_index();
        for (; path < paths; path += item.blocks * gpu_block_size()) {
            from.first_path = first_path + path;
            walk_twins(&f, &from, &sums);
        }
    }
    tally *tallies = work->tallies + item.first_tally;
    if (sums.too_large[0])
        gpu_atomic_add_u64(&tallies->words[tally_word(PATH_COUNTS, 0)], sums.too_large[0]);
    EACH_OUTPUT (output, outputs)
        add_block_output(sums.of[output][0], tallies + output);
}

GPU_FUNCTION void run_block(const char *memory, const launch *work, int model, int payoff) {
    const work_item item = ((const work_item *)memory)[item_of_block((const work_item *)memory, work)];
    const job *j = (const job *)(memory + (size_t)item.job * JOB_ALIGNMENT);
    shape form = shape_of(j, model, payoff);
    /* A European with jumps is too short a walk to keep its twins in memory. */
    if (ASSET_CAPACITY == 1 && model != any_model && payoff == any_payoff && form.payoff == basket_payoff) {
        form.payoff = basket_payoff;
        form.unrolled = true;
        run_item(j, form, item, work);
    } else {
        form.unrolled = ASSET_CAPACITY > 1 ? model != any_model : payoff != any_payoff;
        run_item(j, form, item, work);
    }
}

#endif
