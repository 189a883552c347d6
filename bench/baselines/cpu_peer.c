/* The range job on one core: a xoshiro128++ generator a lane, and Box and Muller's normals. */
#include "common.h"

#include <time.h>

enum { LANES = 64, RUNS = 3 };

typedef struct {
    uint32_t a[LANES], b[LANES], c[LANES], d[LANES];
} generators;

/* SplitMix64, the seeding that xoshiro's authors advise. */
GPU_FUNCTION uint64_t split_mix(uint64_t index) {
    uint64_t x = SEED + index * 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

GPU_FUNCTION uint32_t rotate(uint32_t x, int bits) {
    return x << bits | x >> (32 - bits);
}

GPU_FUNCTION int32_t next_word(generators *g, int lane) {
    uint32_t a = g->a[lane], b = g->b[lane], c = g->c[lane] ^ a, d = g->d[lane] ^ b;
    uint32_t word = rotate(a + g->d[lane], 7) + a;
    g->a[lane] = a ^ d;
    g->b[lane] = b ^ c;
    g->c[lane] = c ^ b << 9;
    g->d[lane] = rotate(d, 11);
    return (int32_t)word;
}

/* Runs a tile of paths, and counts those of the first `wanted` that end in range. */
static uint64_t count_tile(uint64_t tile, uint64_t wanted) {
    generators g;
    float first[LANES], second[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t path = tile * LANES + lane, low = split_mix(2 * path), high = split_mix(2 * path + 1);
        g.a[lane] = (uint32_t)low;
        g.b[lane] = (uint32_t)(low >> 32);
        g.c[lane] = (uint32_t)high;
        g.d[lane] = (uint32_t)(high >> 32);
        first[lane] = second[lane] = 1;
    }

    for (int step = 0; step < STEPS; step++) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            float radius = sqrtf(-2 * logf((float)(next_word(&g, lane) & INT32_MAX) * 0x1p-31F + 0x1p-32F));
            float angle = (float)next_word(&g, lane) * (float)(M_PI * 0x1p-31);
            /* Two sines, since gcc fuses a sine and a cosine into a call that it cannot vectorise. */
            float y = radius * sinf(angle), z = radius * sinf(angle + (float)M_PI_2);
            range_step(&first[lane], &second[lane], y, z);
        }
    }

    int hits = 0, lanes = wanted < LANES ? (int)wanted : LANES;
    for (int lane = 0; lane < lanes; lane++)
        hits += in_range(first[lane], second[lane]);
    return (uint64_t)hits;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

baseline baseline_range_cpu(uint64_t paths) {
    baseline result = {0};
    double times[RUNS];
    for (int run = 0; run < RUNS; run++) {
        double start = now_ms();
        uint64_t hits = 0;
        for (uint64_t done = 0; done < paths; done += LANES)
            hits += count_tile(done / LANES, paths - done);
        set_estimate(&result, (double)hits, (double)hits, paths, exp(-RATE));
        times[run] = now_ms() - start;
    }
    result.kernel_ms = median(times, RUNS);
    return result;
}
