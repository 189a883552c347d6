/* What one compilation of the kernels is specialised for, and the loops that follow from it.
 *
 * Paths advance in tiles. On a CPU a tile is 32 SIMD lanes, so time runs outside and lanes inside. On a GPU
 * it is one thread, and each lane loop vanishes. */
#ifndef GPUMC_REAL_H
#define GPUMC_REAL_H

#include "gpu_math.h"

#ifndef REAL_BITS
#define REAL_BITS 64
#endif

#if REAL_BITS == 32
typedef float real;
#else
typedef double real;
#endif

#define R(constant) ((real)(constant))
#define TINY R(1e-20) /* stands in for a zero divisor */
#define FAR R(1e9)    /* a log price, or a normal, that is never reached */

/* The most assets that a tile holds. */
#ifndef ASSET_CAPACITY
#define ASSET_CAPACITY 64
#endif

/* A GPU keeps so many assets in registers. A smaller capacity is the exact count. */
#define ASSET_GROUP 8
#define IS_EXACT_COUNT(capacity) ((capacity) < ASSET_GROUP)
/* A GPU overlaps the work on a group of many assets only if it has no count to test. */
#define IS_FULL_GROUP(count) (GPU_DEVICE_CODE && ASSET_CAPACITY > ASSET_GROUP && (count) >= ASSET_GROUP)
#define AT_MOST_ASSETS(count) (ASSET_CAPACITY < (count) ? ASSET_CAPACITY : (count))

#define PRAGMA(text) _Pragma(#text)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names
#if GPU_DEVICE_CODE
#define LANES 1
#define LANES_ALIGNED
#define EACH_LANE(lane) for (int lane = 0; lane < 1; lane++)
#else
#define LANES 32
#define LANES_ALIGNED __attribute__((aligned(64))) /* for a struct's first lanes */
#define EACH_LANE(lane) PRAGMA(omp simd) for (int lane = 0; lane < LANES; lane++)
#endif

#define UNROLL_IN_LANE GPU_UNROLL_FOR_SIMD

/* Unrolled, so that a few assets stay in registers. Many are taken in groups of `size`. */
#define EACH_UNROLLED(i, size, count)                                                                        \
    UNROLL_IN_LANE                                                                                           \
    for (int i = 0; i < (size); i++)                                                                         \
        if (i < (count))
#if ASSET_CAPACITY <= ASSET_GROUP
#define EACH_ASSET(i, count) EACH_UNROLLED (i, ASSET_CAPACITY, count)
#else
#define EACH_ASSET(i, count) for (int i = 0; i < (count); i++)
#endif
#define EACH_GROUP(first, size, count)                                                                       \
    for (int first = 0; first < (ASSET_CAPACITY <= (size) ? 1 : (count)); first += (size))
#if GPU_DEVICE_CODE || ASSET_CAPACITY <= ASSET_GROUP
#define EACH_MEMBER EACH_UNROLLED
#else
#define EACH_MEMBER(i, size, count) for (int i = 0; i < (size) && i < (count); i++)
#endif
// NOLINTEND(bugprone-macro-parentheses)

typedef real lane_reals[LANES];
typedef uint32_t lane_words[LANES];

GPU_FUNCTION bool any_above(const lane_reals values, real limit) {
    int found = 0;
    for (int l = 0; l < LANES; l++)
        found |= values[l] > limit;
    return found != 0;
}

GPU_FUNCTION bool any_below(const lane_reals values, real limit) {
    int found = 0;
    for (int l = 0; l < LANES; l++)
        found |= values[l] < limit;
    return found != 0;
}

#endif
