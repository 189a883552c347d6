/* One GPU block's share of a launch. Each group of 32 threads takes a point at a time, a replicate each. */
#ifndef GPUMC_GPU_BLOCK_WORK_H
#define GPUMC_GPU_BLOCK_WORK_H

#include "kernels/chosen_walk.h"
#include "kernels/launch.h"
#include "kernels/pi.h"

/* The blocks that a kernel's registers should leave room for, as timed on an H100. Two suit most. A light
 * walk that cannot unroll needs a third to hide its loads. With 0 the compiler chooses. */
#if WALK == WALK_TO_END && DRAW == DRAW_BY_BRIDGE && ASSET_CAPACITY <= 2
#define RESIDENT_BLOCKS(model, payoff)                                                                       \
    ((model) == lognormal_model && (payoff) != any_payoff ? 0 : REAL_BITS == 32 ? 3 : 2)
#elif WALK == WALK_TO_END && DRAW == DRAW_IN_ORDER && REAL_BITS == 32 && ASSET_CAPACITY > 2 &&               \
    IS_EXACT_COUNT(ASSET_CAPACITY)
#define RESIDENT_BLOCKS(model, payoff) 3
#elif WALK == WALK_WITH_TWINS || (WALK == WALK_TO_END && (DRAW == DRAW_IN_ORDER || ASSET_CAPACITY > 2)) ||   \
    (WALK == WALK_BY_RULE && REAL_BITS == 32 && ASSET_CAPACITY > 2)
#define RESIDENT_BLOCKS(model, payoff) 2
#else
#define RESIDENT_BLOCKS(model, payoff) 0
#endif
#define WALK_BOUNDS(model, payoff)                                                                           \
    GPU_RESIDENT_LAUNCH_BOUNDS(MOST_BLOCK_THREADS, (RESIDENT_BLOCKS(model, payoff)))

GPU_FUNCTION uint32_t item_of_block(const work_item *items, const launch *work) {
    uint32_t first = work->first_item;
    for (uint32_t count = work->item_count; count > 1;) {
        const uint32_t half = count / 2;
        const bool later = items[first + half].first_block <= (uint32_t)gpu_block_index();
        first += later ? half : 0;
        count = later ? count - half : half;
    }
    return first;
}

GPU_FUNCTION void add_block_tallies(const lane_tallies *mine, tally *sums) {
    GPU_SHARED uint64_t words[TALLY_FIELDS][MOST_BLOCK_THREADS];
    const int thread = (int)gpu_thread_index(), threads = (int)gpu_block_size();
    GPU_UNROLL
    for (int field = 0; field < TALLY_FIELDS; field++)
        words[field][thread] = mine->of[field][0];
    gpu_sync_block();
    for (int cell = thread; cell < TALLY_FIELDS * REPLICATES; cell += threads) {
        uint64_t *column = &words[cell / REPLICATES][cell % REPLICATES];
        for (int group = REPLICATES; group < threads; group += REPLICATES)
            column[0] += column[group];
    }
    gpu_sync_block();
    for (int word = thread; word < TALLY_WORDS; word += threads) {
        uint64_t sum = 0;
        if (word < REPLICATE_FIELDS * REPLICATES) {
            sum = words[word / REPLICATES][word % REPLICATES];
        } else {
            for (int replicate = 0; replicate < REPLICATES; replicate++)
                sum += words[word - REPLICATE_FIELDS * (REPLICATES - 1)][replicate];
        }
        gpu_atomic_add_u64(&sums->words[word], sum);
    }
}

GPU_FUNCTION shape shape_of(const job *j, int model, int payoff) {
    shape form;
    form.model = model == any_model ? j->model : model;
    form.payoff = payoff == any_payoff ? j->payoff : payoff;
    form.has_events = takes_events(WALK, model, payoff) && j->has_events;
    form.unrolled =
        DRAW != DRAW_BY_BRIDGE && ASSET_CAPACITY <= 2 && model != any_model && payoff != any_payoff;
    /* Heston's unrolled steps and their polynomials' constants would together spill. */
    if (GPU_DOUBLE_CONSTANTS_NEED_REGISTERS && REAL_BITS == 64 && model == heston_model)
        form.unrolled = false;
    form.record = NULL;
    return form;
}

#if WALK != WALK_WITH_TWINS
GPU_FUNCTION void run_block(const char *memory, const launch *work, int model, int payoff) {
    const work_item item = ((const work_item *)memory)[item_of_block((const work_item *)memory, work)];
    const job *j = (const job *)(memory + (size_t)item.job * JOB_ALIGNMENT);

    const shape form = shape_of(j, model, payoff);

    lane_reals pending[PENDING_NORMALS];
    source from;
    from.sobol = work->sobol;
    from.pending = pending;
    scrambles_start(&from.keys, j->seed, gpu_thread_index() % REPLICATES, item.first_path / REPLICATES);

    lane_tallies sums;
    tallies_clear(&sums);
    const uint32_t paths = (uint32_t)(item.end_path - item.first_path),
                   stride = item.blocks * gpu_block_size();
    uint32_t path = (gpu_block_index() - item.first_block) * gpu_block_size() + gpu_thread_index();
    for (; path < paths; path += stride) {
        lane_reals value;
        from.first_path = item.first_path + path;
        if (payoff == pi_points_payoff)
            pi_points(j, &from, value);
        else if (payoff == pi_midpoint_payoff)
            pi_midpoint(j, &from, value);
        else
            walk(j, form, &from, value);
        tallies_add(&sums, value);
    }
    add_block_tallies(&sums, work->tallies + item.first_tally);
}
#endif

#endif
