/* The regression's GPU kernels. Their grids follow from the fit alone. */
#define REAL_BITS 32
#include "kernels/exercise/regression.h"

enum { WIDE_BLOCK = 2 * FIT_CHUNK };

GPU_KERNEL GPU_LAUNCH_BOUNDS(FIT_CHUNK) mc_measure_notes(regression r) {
    GPU_SHARED measuring_room room;
    measure_note(&r, (int)gpu_block_index(), &room);
}

GPU_KERNEL GPU_LAUNCH_BOUNDS(FIT_CHUNK) mc_sum_products(regression r) {
    GPU_SHARED product_room room;
    sum_products(&r, (int)gpu_block_index(), &room);
}

GPU_KERNEL GPU_LAUNCH_BOUNDS(WIDE_BLOCK) mc_invert_products(regression r) {
    GPU_SHARED inverting_room room;
    invert_products(&r, (int)gpu_block_index(), &room);
}

/* All dates in one launch. Blocks take steps in order, and wait only for steps that others have already
 * taken, so it does not matter how many blocks are resident.
 *
 * A barrier follows each branch of thread 0 within the same iteration. If such a branch ends the loop's body,
 * LLVM may give the other threads an inner loop of their own, and their wavefront never runs thread 0. */
GPU_KERNEL GPU_LAUNCH_BOUNDS(FIT_CHUNK) mc_step_back(regression r) {
    GPU_SHARED stepping_room room;
    GPU_SHARED int ticket;
    const int chunks = r.layout.paths / FIT_CHUNK;
    const bool leads = gpu_thread_index() == 0;
    if (leads)
        ticket = (int)gpu_atomic_add_u64(&r.steps[STEPS_TAKEN], 1);
    gpu_sync_block();
    for (int step = ticket; step / chunks <= r.layout.last_date; step = ticket) {
        const int date = r.layout.last_date - step / chunks, chunk = step % chunks;
        prepare_step(&r, date, chunk, &room);
        if (leads) {
            while (gpu_atomic_load_u64(&r.steps[STEPS_DONE]) < (uint64_t)(step - chunk))
                continue;
            gpu_memory_fence();
        }
        gpu_sync_block();
        step_back(&r, date, chunk, &room);
        gpu_sync_block();
        if (leads) {
            gpu_memory_fence();
            gpu_atomic_add_u64(&r.steps[STEPS_DONE], 1);
            ticket = (int)gpu_atomic_add_u64(&r.steps[STEPS_TAKEN], 1);
        }
        gpu_sync_block();
    }
}

GPU_EXTERN_C gpu_error mc_regress_on_gpu(const regression *r, int phase, gpu_stream stream) {
    const int blocks = regression_blocks(r, phase);
    if (blocks == 0)
        return gpu_success;
    switch (phase) {
    case MEASURE_NOTES:
        return gpu_launch(mc_measure_notes, blocks, FIT_CHUNK, stream, *r);
    case SUM_PRODUCTS:
        return gpu_launch(mc_sum_products, blocks, FIT_CHUNK, stream, *r);
    case INVERT_PRODUCTS:
        return gpu_launch(mc_invert_products, blocks, WIDE_BLOCK, stream, *r);
    default: /* Half of the blocks prepare the next date. */
        return gpu_launch(mc_step_back, 2 * blocks, FIT_CHUNK, stream, *r);
    }
}
