/* The words of cuRAND's or hipRAND's Philox generator, one subsequence a path and four words a call. A CPU
 * computes the same words in SIMD lanes. */
#ifndef GPUMC_VENDOR_STREAM_H
#define GPUMC_VENDOR_STREAM_H

#include "gpu_rand.h"
#include "kernels/random/stream.h"

typedef struct {
    LANES_ALIGNED lane_words words[4];
} word_block;

typedef struct {
    uint64_t seed, first_path;
    uint32_t block_index;
    int queued_count;
    word_block queue; /* for words that are taken one at a time */
} vendor_stream;

GPU_FUNCTION void store_words(word_block *block, int lane, gpu_words words) {
    block->words[0][lane] = words.x;
    block->words[1][lane] = words.y;
    block->words[2][lane] = words.z;
    block->words[3][lane] = words.w;
}

GPU_FUNCTION void start_vendor_stream(vendor_stream *stream, uint64_t seed, uint64_t first_path) {
    stream->seed = seed;
    stream->first_path = first_path;
    stream->block_index = 0;
    stream->queued_count = 0;
    const gpu_words zeros = {0, 0, 0, 0};
    EACH_LANE (l)
        store_words(&stream->queue, l, zeros);
}

#if GPU_DEVICE_CODE
/* Philox skips ahead at no cost. Starting at each block saves the state's registers and its counter's
 * carries. */
GPU_FUNCTION void draw_vendor_block(vendor_stream *stream, word_block *block) {
    gpu_rand_state state;
    gpu_rand_init(&state, stream->seed, stream->first_path, 4 * (uint64_t)stream->block_index++);
    store_words(block, 0, gpu_rand_word4(&state));
}
#else
static __attribute__((noinline, unused)) void draw_vendor_block(vendor_stream *stream, word_block *block) {
    const uint64_t seed = stream->seed, first_path = stream->first_path, block_index = stream->block_index++;
#ifdef GPUMC_STREAM_X86_H
    compute_philox_lanes(seed, first_path, block_index, block->words);
#else
    EACH_LANE (l)
        store_words(block, l, gpu_philox_block(seed, first_path + (uint32_t)l, block_index));
#endif
}
#endif

GPU_FUNCTION void draw_vendor_words(vendor_stream *stream, lane_words out) {
    if (stream->queued_count-- == 0) {
        draw_vendor_block(stream, &stream->queue);
        stream->queued_count = 3;
    }
    EACH_LANE (l) {
        out[l] = stream->queue.words[0][l];
        stream->queue.words[0][l] = stream->queue.words[1][l];
        stream->queue.words[1][l] = stream->queue.words[2][l];
        stream->queue.words[2][l] = stream->queue.words[3][l];
    }
}

#endif
