/* Sums in fixed point. Integer addition is associative, so the order of the terms cannot change a bit. */
#ifndef GPU_EXACT_SUM_H
#define GPU_EXACT_SUM_H

#include "gpu.h"

/* Adds the multiple of `unit` nearest to `value` to the signed `word`, and returns the remainder. `unit` is a
 * power of two, and |value| < 2^51 unit. */
GPU_HOST_FUNCTION double gpu_add_fixed_point(uint64_t *word, double value, double unit) {
    const double rounder = 0x1.8p52 * unit, shifted = value + rounder;
    *word += gpu_double_bits(shifted) - gpu_double_bits(rounder);
    return value - (shifted - rounder);
}

/* Signed words in units of 1, 2^-32 and 2^-64, then the count of terms that were out of range. Zeroed memory
 * is an empty sum, and no word overflows in fewer than 2^32 terms. */
enum { GPU_EXACT_SUM_WORDS = 4 };

typedef struct {
    uint64_t words[GPU_EXACT_SUM_WORDS];
} gpu_exact_sum;

/* For |value| < 2^31, which is rounded to a multiple of 2^-64. */
GPU_HOST_FUNCTION void gpu_exact_sum_add(gpu_exact_sum *sum, double value) {
    const double fraction = gpu_add_fixed_point(&sum->words[0], value, 1);
    gpu_add_fixed_point(&sum->words[2], gpu_add_fixed_point(&sum->words[1], fraction, 0x1p-32), 0x1p-64);
    sum->words[3] += !(fabs(value) < 0x1p31);
}

GPU_HOST_FUNCTION void gpu_exact_sum_merge(gpu_exact_sum *total, const gpu_exact_sum *partial) {
    for (int index = 0; index < GPU_EXACT_SUM_WORDS; index++)
        total->words[index] += partial->words[index];
}

/* Adds every thread's `partial` to `total`, atomically. All threads of the block must call it. */
GPU_FUNCTION void gpu_exact_sum_merge_block(gpu_exact_sum *total, const gpu_exact_sum *partial) {
    GPU_UNROLL
    for (int index = 0; index < GPU_EXACT_SUM_WORDS; index++) {
        const uint64_t word = gpu_block_sum_u64(partial->words[index]);
        if (gpu_get_thread_rank() == 0)
            gpu_atomic_add_u64(&total->words[index], word);
    }
}

#if !GPU_RUNTIME_COMPILED
/* For the host. Returns the nearest double, or NaN if a term was out of range or not finite. */
static inline double gpu_exact_sum_to_double(const gpu_exact_sum *sum) {
    if (sum->words[3])
        return NAN;
    __extension__ __int128 units = 0;
    for (int index = 0; index < 3; index++)
        units = units * ((int64_t)1 << 32) + (int64_t)sum->words[index];
    return (double)units * 0x1p-64;
}
#endif

#endif
