/* The toolkit's pseudo-random words: Thomas's MWC64X, started by Philox from the seed and a 64-bit index. */
#ifndef GPUMC_STREAM_H
#define GPUMC_STREAM_H

#include "gpu_philox.h"
#include "kernels/real.h"

#if !GPU_DEVICE_CODE && defined(__AVX2__)
#include "kernels/random/stream_x86.h"
#endif

#define STREAM_MULTIPLIER 4294883355U

typedef struct {
    LANES_ALIGNED lane_words value, carry;
} streams;

/* Lane l gets stream `first + l`. Subsequence 1 is for the Sobol scrambles. */
GPU_FUNCTION void streams_start(streams *tile, uint64_t seed, uint64_t first) {
    EACH_LANE (l) {
        const gpu_words key = gpu_philox_block(seed, 0, first + (uint32_t)l);
        tile->value[l] = key.x;
        tile->carry[l] = (key.y >> 1) + 1; /* clear of both fixed points */
    }
}

GPU_FUNCTION uint32_t next_word(streams *tile, int l) {
    uint32_t value = tile->value[l], carry = tile->carry[l];
    uint64_t product = gpu_multiply_add_wide(value, STREAM_MULTIPLIER, carry);
    tile->value[l] = (uint32_t)product;
    tile->carry[l] = (uint32_t)(product >> 32);
    return value ^ carry;
}

GPU_FUNCTION void next_words(streams *tile, lane_words out) {
#ifdef GPUMC_STREAM_X86_H
    multiply_with_carry(tile->value, tile->carry, STREAM_MULTIPLIER, out);
#else
    EACH_LANE (l)
        out[l] = next_word(tile, l);
#endif
}

#endif
