/* The vendors' Philox generator in plain C. Include gpu_rand.h, not this. */
#ifndef GPU_RAND_CPU_H
#define GPU_RAND_CPU_H

#include "gpu_philox.h"

typedef struct {
    uint64_t seed, subsequence, block;
    uint32_t words[4], words_used;
} gpu_cpu_rand_generator;

static inline void gpu_cpu_rand_refill(gpu_cpu_rand_generator *generator) {
    const gpu_words words = gpu_philox_block(generator->seed, generator->subsequence, generator->block++);
    generator->words[0] = words.x;
    generator->words[1] = words.y;
    generator->words[2] = words.z;
    generator->words[3] = words.w;
    generator->words_used = 0;
}

static inline void gpu_cpu_rand_init(uint64_t seed, uint64_t subsequence, uint64_t offset,
                                     gpu_cpu_rand_generator *generator) {
    generator->seed = seed;
    generator->subsequence = subsequence;
    generator->block = offset / 4;
    gpu_cpu_rand_refill(generator);
    generator->words_used = (uint32_t)(offset % 4);
}

static inline uint32_t gpu_cpu_rand(gpu_cpu_rand_generator *generator) {
    if (generator->words_used == 4)
        gpu_cpu_rand_refill(generator);
    return generator->words[generator->words_used++];
}

#endif
