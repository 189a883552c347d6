/* Blocks and grids in plain C. A block runs on one core, a thread at a time from the last to the first, so
 * that thread 0 sees whole reductions. Outside a launch there is one block of one thread. Include gpu.h. */
#ifndef GPU_BLOCK_CPU_H
#define GPU_BLOCK_CPU_H

#include "gpu_math.h"

#include <stdlib.h>
#include <string.h>

enum {
    GPU_CPU_NO_MEMORY = 1,
    GPU_CPU_BAD_LAUNCH,
    GPU_CPU_BAD_DEVICE,
    GPU_CPU_NO_BARRIER,
    GPU_CPU_NO_SHARING
};

typedef struct {
    gpu_dim3 thread, block, last_thread, last_block;
    bool has_several_threads;
    void *dynamic_shared;
    uint64_t *partials; /* the running result of each reduction that a thread of this block has called */
    size_t partial_count, partial_capacity, next_partial;
    int error;
} gpu_cpu_block;

/* Weak, so that a kernel and its launch may be in different files. */
__attribute__((weak)) __thread gpu_cpu_block gpu_cpu_running;

GPU_FUNCTION gpu_dim3 gpu_get_thread_index_3d(void) {
    return gpu_cpu_running.thread;
}

GPU_FUNCTION gpu_dim3 gpu_get_block_index_3d(void) {
    return gpu_cpu_running.block;
}

GPU_FUNCTION gpu_dim3 gpu_get_block_size_3d(void) {
    const gpu_dim3 last = gpu_cpu_running.last_thread;
    return gpu_make_dim3(last.x + 1, last.y + 1, last.z + 1);
}

GPU_FUNCTION gpu_dim3 gpu_get_grid_size_3d(void) {
    const gpu_dim3 last = gpu_cpu_running.last_block;
    return gpu_make_dim3(last.x + 1, last.y + 1, last.z + 1);
}

GPU_FUNCTION uint32_t gpu_get_warp_size(void) {
    return 1;
}

/* Threads that run in turn cannot wait for each other, so the launch fails. */
GPU_FUNCTION void gpu_sync_block(void) {
    if (gpu_cpu_running.has_several_threads)
        gpu_cpu_running.error = GPU_CPU_NO_BARRIER;
}

GPU_FUNCTION void gpu_memory_fence(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

GPU_FUNCTION void *gpu_get_dynamic_shared(void) {
    return gpu_cpu_running.dynamic_shared;
}

#define GPU_SHUFFLE(value, lane, width) ((void)(lane), value)
#define GPU_BALLOT(predicate) (predicate)

/* Returns the storage of the calling thread's next block reduction, or NULL if it needs or gets none. */
static inline void *gpu_cpu_get_partial(bool *is_first) {
    gpu_cpu_block *block = &gpu_cpu_running;
    if (!block->has_several_threads)
        return NULL;
    *is_first = block->next_partial == block->partial_count;
    if (*is_first && block->partial_count == block->partial_capacity) {
        const size_t capacity = 2 * block->partial_capacity + 8;
        uint64_t *partials = (uint64_t *)realloc(block->partials, capacity * sizeof *partials);
        if (!partials) {
            block->error = GPU_CPU_NO_MEMORY;
            return NULL;
        }
        memset(partials + block->partial_count, 0, (capacity - block->partial_count) * sizeof *partials);
        block->partials = partials;
        block->partial_capacity = capacity;
    }
    block->partial_count += *is_first;
    return &block->partials[block->next_partial++];
}

#endif
