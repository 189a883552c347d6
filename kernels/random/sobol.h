/* The layer's scrambled Sobol points, for a tile whose lanes are replicates. */
#ifndef GPUMC_SOBOL_H
#define GPUMC_SOBOL_H

#include "gpu_sobol.h"
#include "kernels/random/stream.h"

enum { SOBOL_DIMENSIONS = GPU_SOBOL_MAX_DIMENSIONS };

typedef gpu_sobol_dimension sobol_dimension;
typedef gpu_sobol_point sobol_point;
#define sobol_find gpu_sobol_find_point
#define sobol_coordinate gpu_sobol_get_reversed

typedef struct {
    LANES_ALIGNED lane_words shift, factor;
} scrambles;

/* Lane l gets the scramble of replicate `first_replicate + l` that covers `point`. */
GPU_FUNCTION void scrambles_start(scrambles *keys, uint64_t seed, uint32_t first_replicate, uint64_t point) {
    EACH_LANE (l) {
        const gpu_sobol_key key = gpu_sobol_make_key(seed, first_replicate + (uint32_t)l, point);
        keys->shift[l] = key.shift;
        keys->factor[l] = key.factor;
    }
}

GPU_FUNCTION uint32_t sobol_reversed(const sobol_dimension *dimension, uint32_t index) {
    const sobol_point point = sobol_find(dimension, index);
    return sobol_coordinate(&point, 0);
}

GPU_FUNCTION uint32_t sobol_scrambled(uint32_t reversed, uint32_t dimension, const scrambles *keys, int l) {
    return gpu_sobol_scramble(reversed, dimension, keys->shift[l], keys->factor[l]);
}

#endif
