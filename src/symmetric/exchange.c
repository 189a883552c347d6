/* Recursive doubling, from puts and barriers: NVSHMEM's own reductions refuse processes that share a GPU. */
#include "symmetric/exchange.h"

#include "gpu_symmetric.h"

enum { THREADS = 256, NOBODY = -1 };

// NOLINTNEXTLINE(misc-use-internal-linkage): GPU_KERNEL has external linkage
GPU_KERNEL mc_exchange_take(uint64_t *sums, const uint64_t *inbox, uint32_t count, bool adds) {
    const uint32_t i = gpu_block_index() * gpu_block_size() + gpu_thread_index();
    if (i < count)
        sums[i] = inbox[i] + (adds ? sums[i] : 0);
}

GPU_EXTERN_C bool mc_exchange_start(exchange *self, void *communicator) {
    if (gpu_symmetric_start(communicator))
        self->memory = (uint64_t *)gpu_symmetric_allocate(3 * sizeof(uint64_t) * EXCHANGE_WORDS);
    return self->memory != NULL;
}

GPU_EXTERN_C void mc_exchange_stop(exchange *self) {
    gpu_symmetric_free(self->memory);
    gpu_symmetric_stop();
}

/* Rounds take the inboxes in turn, as a quick partner may send the next while this one is being read. */
static gpu_error pass(exchange *self, int to, bool receives, bool adds, uint32_t count, gpu_stream stream) {
    uint64_t *sums = self->memory, *inbox = sums + (size_t)(1 + self->rounds++ % 2) * EXCHANGE_WORDS;
    if (to != NOBODY)
        gpu_symmetric_put(inbox, sums, count * sizeof *sums, to, stream);
    gpu_symmetric_barrier(stream);
    if (!receives)
        return gpu_success;
    return gpu_launch(mc_exchange_take, (count + THREADS - 1) / THREADS, THREADS, stream, sums, inbox, count,
                      adds);
}

/* The ranks past the largest power of two hand their sums in first, and get the totals back last. */
GPU_EXTERN_C gpu_error mc_exchange_add(exchange *self, uint32_t count, gpu_stream stream) {
    int core = 1;
    while (core <= self->size / 2)
        core *= 2;
    const int rank = self->rank;
    const bool has_extras = core < self->size, is_extra = rank >= core, stands_in = rank + core < self->size;
    gpu_error error = gpu_success;
    if (has_extras)
        error = pass(self, is_extra ? rank - core : NOBODY, stands_in, true, count, stream);
    for (int bit = 1; bit < core && error == gpu_success; bit *= 2)
        error = pass(self, is_extra ? NOBODY : rank ^ bit, !is_extra, true, count, stream);
    if (has_extras && error == gpu_success)
        error = pass(self, stands_in ? rank + core : NOBODY, is_extra, false, count, stream);
    return error;
}
