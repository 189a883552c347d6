/* Random points in a square, a frame at a time, for a program that draws them. They come from the pricer's
 * generator, and depend on the seed, the count and the frame alone. One thread at a time may use a set. */
#ifndef GPUMC_POINTS_H
#define GPUMC_POINTS_H

#include "gpumc.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GPUMC_MOST_POINTS (1 << 24)

/* The square is the range of the words. The lowest bit of `y` is 1 if the point is inside its circle. */
typedef struct {
    int32_t x, y;
} gpumc_point;

typedef struct gpumc_points gpumc_points;

typedef struct {
    size_t count;
    char device[128];
    int on_gpu;
    unsigned char uuid[16]; /* of the GPU */
} gpumc_points_facts;

/* Of the options, which may be NULL, "seed", "device" and "threads" apply, and "paths" is the number of
 * points in a frame, 100,000 by default. It takes a GPU if there is one. */
GPUMC_API gpumc_status gpumc_points_new(const gpumc_options *options, gpumc_points **points);
GPUMC_API void gpumc_points_free(gpumc_points *points);
GPUMC_API const gpumc_points_facts *gpumc_points_describe(const gpumc_points *points);

/* Moves the points, once, to an allocation of `*bytes` that Vulkan can import as an opaque file descriptor.
 * The caller owns the descriptor. If this fails, the points can still be copied. */
GPUMC_API gpumc_status gpumc_points_share(gpumc_points *points, int *descriptor, size_t *bytes);

/* Makes a frame's points, counts those inside, and returns when they are in place. They go to `copy`, in the
 * host's memory, too; on a GPU it may be NULL. */
GPUMC_API gpumc_status gpumc_points_make(gpumc_points *points, uint64_t frame, gpumc_point *copy,
                                         uint64_t *inside);

#ifdef __cplusplus
}
#endif

#endif
