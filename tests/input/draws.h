/* Seeded draws for property tests. */
#ifndef GPUMC_TESTS_INPUT_DRAWS_H
#define GPUMC_TESTS_INPUT_DRAWS_H

#include <stddef.h>
#include <stdint.h>

/* The high half of Knuth's 64-bit linear congruential generator. */
static inline uint64_t draw_word(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *seed >> 32;
}

static inline size_t draw_below(uint64_t *seed, size_t limit) {
    return draw_word(seed) % limit;
}

#endif
