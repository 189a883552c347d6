/* Scrambled Sobol points, from the table that gpu_sobol_table.h builds. Bits are kept reversed until the end,
 * as the scramble needs them. */
#ifndef GPU_SOBOL_H
#define GPU_SOBOL_H

#include "gpu_math.h"
#include "gpu_philox.h"

enum {
    GPU_SOBOL_MAX_DIMENSIONS = 21201,
    GPU_SOBOL_DIGIT_BITS = 6,
    GPU_SOBOL_DIGITS = 4,
    /* After this many bits of index the points repeat, under a new scramble. */
    GPU_SOBOL_INDEX_BITS = GPU_SOBOL_DIGITS * GPU_SOBOL_DIGIT_BITS
};

/* For each base-64 digit of the index, the exclusive or of the direction numbers that each value selects. */
typedef struct {
    uint32_t digits[GPU_SOBOL_DIGITS][1 << GPU_SOBOL_DIGIT_BITS];
    uint32_t padding[8]; /* with a size of 2^10, all dimensions would share a few cache sets */
} gpu_sobol_dimension;

/* The addresses of a point's digits in the first dimension's table. */
typedef struct {
    const char *entries[GPU_SOBOL_DIGITS];
} gpu_sobol_point;

typedef struct {
    uint32_t shift, factor;
} gpu_sobol_key;

GPU_FUNCTION gpu_sobol_point gpu_sobol_find_point(const gpu_sobol_dimension *table, uint32_t index) {
    const uint32_t mask = (1 << GPU_SOBOL_DIGIT_BITS) - 1;
    gpu_sobol_point point;
    GPU_UNROLL
    for (int digit = 0; digit < GPU_SOBOL_DIGITS; digit++)
        point.entries[digit] =
            (const char *)&table->digits[digit][index >> (digit * GPU_SOBOL_DIGIT_BITS) & mask];
    return point;
}

/* The unscrambled coordinate, with its bits reversed. */
GPU_FUNCTION uint32_t gpu_sobol_get_reversed(const gpu_sobol_point *point, int dimension) {
    uint32_t bits = 0;
    GPU_UNROLL
    for (int digit = 0; digit < GPU_SOBOL_DIGITS; digit++)
        bits ^=
            *(const uint32_t *)(point->entries[digit] + dimension * (ptrdiff_t)sizeof(gpu_sobol_dimension));
    return bits;
}

/* The scramble of `replicate` that covers point `index`, from subsequence 1 of `seed`. */
GPU_FUNCTION gpu_sobol_key gpu_sobol_make_key(uint64_t seed, uint32_t replicate, uint64_t index) {
    const gpu_words words = gpu_philox_block(seed, 1, index >> GPU_SOBOL_INDEX_BITS << 32 | replicate);
    const gpu_sobol_key key = {words.x, words.y};
    return key;
}

/* A nested scramble in the manner of Laine and Karras, with Vegdahl's multipliers: each step lets a bit
 * depend only on those below it. The shift is uniform and the factor independent of it, so the result is
 * uniform. */
GPU_FUNCTION uint32_t gpu_sobol_scramble(uint32_t reversed, uint32_t dimension, uint32_t key_shift,
                                         uint32_t key_factor) {
    uint32_t shift = key_shift + dimension * 0x9e3779b9U;
    shift = (shift ^ shift >> 16) * 0x7feb352dU;
    shift = (shift ^ shift >> 15) * 0x846ca68bU;
    shift ^= shift >> 16;
    uint32_t factor = ((shift << 16 | shift >> 16) ^ key_factor) | 1;
    uint32_t bits = ((reversed ^ reversed * 0x3d20adeaU) + shift) * factor;
    bits ^= bits * 0x05526c56U;
    bits ^= bits * 0x53a22864U;
    return gpu_reverse_bits(bits);
}

/* The scrambled coordinate, times 2^32. */
GPU_FUNCTION uint32_t gpu_sobol_get_word(const gpu_sobol_point *point, int dimension, gpu_sobol_key key) {
    return gpu_sobol_scramble(gpu_sobol_get_reversed(point, dimension), (uint32_t)dimension, key.shift,
                              key.factor);
}

#endif
