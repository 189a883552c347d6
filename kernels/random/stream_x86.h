/* A tile's multiply-with-carry step, and its Philox block. Compilers shuffle every lane for a widening
 * multiplication, where the even lanes and the odd ones can be multiplied in place. */
#ifndef GPUMC_STREAM_X86_H
#define GPUMC_STREAM_X86_H

#include "gpu_philox.h"
#include "kernels/real.h"

/* The builtins save reading all of immintrin.h, which would double the time to compile a user's payoff. */
#if defined(__AVX512F__) && !defined(__clang__)
enum { VECTOR_BYTES = 64 };
#else
enum { VECTOR_BYTES = 32 };
#endif
typedef int vector_words __attribute__((vector_size(VECTOR_BYTES)));
typedef long long vector_longs __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t vector_pairs __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

GPU_FUNCTION vector_pairs multiply_low_words(vector_pairs pairs, uint32_t factor) {
    const vector_words a = (vector_words)pairs, b = (vector_words){0} + (int)factor;
#if defined(__AVX512F__) && !defined(__clang__)
    return (vector_pairs)__builtin_ia32_pmuludq512_mask(a, b, (vector_longs){0}, 0xff);
#else
    return (vector_pairs)__builtin_ia32_pmuludq256(a, b);
#endif
}

GPU_FUNCTION void multiply_with_carry(lane_words values, lane_words carries, uint32_t factor,
                                      lane_words out) {
    const uint64_t low = 0xffffffff;
    for (size_t k = 0; k < sizeof(lane_words) / VECTOR_BYTES; k++) {
        const vector_pairs value = ((vector_pairs *)values)[k], carry = ((vector_pairs *)carries)[k];
        const vector_pairs even = multiply_low_words(value, factor) + (carry & low);
        const vector_pairs odd = multiply_low_words(value >> 32, factor) + (carry >> 32);
        ((vector_pairs *)out)[k] = value ^ carry;
        ((vector_pairs *)values)[k] = (even & low) | odd << 32;
        ((vector_pairs *)carries)[k] = even >> 32 | (odd & ~low);
    }
}

typedef struct {
    vector_pairs x, y, z, w;
} philox_vectors;

/* gpu_philox on the low word of each pair. The high words are ignored, and end undefined. */
GPU_FUNCTION philox_vectors run_philox_round(philox_vectors state, uint64_t seed, uint32_t round) {
    const vector_pairs first = multiply_low_words(state.x, GPU_PHILOX_MULTIPLIER_X);
    const vector_pairs second = multiply_low_words(state.z, GPU_PHILOX_MULTIPLIER_Z);
    const uint64_t key_low = (uint32_t)seed + round * GPU_PHILOX_KEY_STEP_LOW;
    const uint64_t key_high = (uint32_t)(seed >> 32) + round * GPU_PHILOX_KEY_STEP_HIGH;
    return (philox_vectors){second >> 32 ^ (state.y ^ key_low), second, first >> 32 ^ (state.w ^ key_high),
                            first};
}

/* Lane l gets gpu_philox_block(seed, first_subsequence + l, index). */
GPU_FUNCTION void compute_philox_lanes(uint64_t seed, uint64_t first_subsequence, uint64_t index,
                                       lane_words *out) {
    enum { PAIR_COUNT = VECTOR_BYTES / 8 };
    const uint64_t low = 0xffffffff;
    const vector_pairs zero = {0};
    vector_pairs subsequence = zero;
    for (int pair = 0; pair < PAIR_COUNT; pair++)
        subsequence[pair] = 2 * (uint64_t)pair;
    subsequence += first_subsequence;
    for (size_t k = 0; k < sizeof(lane_words) / VECTOR_BYTES; k++, subsequence += 2 * (uint64_t)PAIR_COUNT) {
        philox_vectors even = {zero + index, zero + (index >> 32), subsequence, subsequence >> 32};
        philox_vectors odd = {even.x, even.y, subsequence + 1, (subsequence + 1) >> 32};
        UNROLL_IN_LANE
        for (uint32_t round = 0; round < 10; round++) {
            even = run_philox_round(even, seed, round);
            odd = run_philox_round(odd, seed, round);
        }
        ((vector_pairs *)out[0])[k] = (even.x & low) | odd.x << 32;
        ((vector_pairs *)out[1])[k] = (even.y & low) | odd.y << 32;
        ((vector_pairs *)out[2])[k] = (even.z & low) | odd.z << 32;
        ((vector_pairs *)out[3])[k] = (even.w & low) | odd.w << 32;
    }
}

#endif
