/* Compiled for the host, and in a GPU build for the device too. */
#define REAL_BITS 32
#define DRAW DRAW_IN_ORDER

#include "kernels/scatter.h"
#include "kernels/pi.h"

GPU_FUNCTION uint32_t scatter_tile(const scatter *frame, uint32_t first) {
    streams words;
    streams_start(&words, frame->seed, frame->first_stream + first);
    uint32_t hits = 0;
    for (uint32_t row = first; row < frame->count; row += frame->streams)
        for (int l = 0; l < LANES && row + l < frame->count; l++) {
            const uint32_t x = next_word(&words, l), y = next_word(&words, l), inside = inside_circle(x, y);
            frame->words[2 * (row + l)] = x;
            frame->words[2 * (row + l) + 1] = (y & ~1U) | inside;
            hits += inside;
        }
    return hits;
}

#if GPU_DEVICE_CODE

GPU_KERNEL GPU_LAUNCH_BOUNDS(SCATTER_BLOCK) mc_scatter_kernel(scatter frame, uint64_t *inside) {
    const uint32_t stream = gpu_block_index() * gpu_block_size() + gpu_thread_index();
    const uint64_t hits = gpu_block_sum_u64(scatter_tile(&frame, stream));
    if (gpu_thread_index() == 0)
        gpu_atomic_add_u64(inside, hits);
}

GPU_EXTERN_C gpu_error mc_scatter_on_gpu(const scatter *frame, uint64_t *inside, gpu_stream stream) {
    return gpu_launch(mc_scatter_kernel, frame->streams / SCATTER_BLOCK, SCATTER_BLOCK, stream, *frame,
                      inside);
}

#else

uint64_t mc_scatter_on_cpu(const scatter *frame, uint32_t block) {
    uint64_t hits = 0;
    for (uint32_t first = 0; first < SCATTER_BLOCK; first += LANES)
        hits += scatter_tile(frame, block * SCATTER_BLOCK + first);
    return hits;
}

#endif
