/* Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011). */
#ifndef GPU_PHILOX_H
#define GPU_PHILOX_H

#include "gpu_qualifiers.h"

#define GPU_PHILOX_MULTIPLIER_X 0xD2511F53U
#define GPU_PHILOX_MULTIPLIER_Z 0xCD9E8D57U
#define GPU_PHILOX_KEY_STEP_LOW 0x9E3779B9U
#define GPU_PHILOX_KEY_STEP_HIGH 0xBB67AE85U

typedef struct {
    uint32_t x, y, z, w;
} gpu_words;

GPU_HOST_FUNCTION gpu_words gpu_philox(gpu_words counter, uint64_t key) {
    uint32_t x = counter.x, y = counter.y, z = counter.z, w = counter.w;
    uint32_t key_low = (uint32_t)key, key_high = (uint32_t)(key >> 32);
    GPU_UNROLL_FOR_SIMD
    for (int round = 0; round < 10; round++) {
        uint64_t first = (uint64_t)GPU_PHILOX_MULTIPLIER_X * x,
                 second = (uint64_t)GPU_PHILOX_MULTIPLIER_Z * z;
        x = (uint32_t)(second >> 32) ^ y ^ key_low;
        y = (uint32_t)second;
        z = (uint32_t)(first >> 32) ^ w ^ key_high;
        w = (uint32_t)first;
        key_low += GPU_PHILOX_KEY_STEP_LOW;
        key_high += GPU_PHILOX_KEY_STEP_HIGH;
    }
    gpu_words words = {x, y, z, w};
    return words;
}

/* Words 4 index to 4 index + 3 of a subsequence, as cuRAND and hipRAND number them. */
GPU_HOST_FUNCTION gpu_words gpu_philox_block(uint64_t seed, uint64_t subsequence, uint64_t index) {
    const gpu_words counter = {(uint32_t)index, (uint32_t)(index >> 32), (uint32_t)subsequence,
                               (uint32_t)(subsequence >> 32)};
    return gpu_philox(counter, seed);
}

#endif
