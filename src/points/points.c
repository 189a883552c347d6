/* The API's frames of random points. */
#include <gpumc/points.h>

#include "error.h"
#include "gpu_share.h"
#include "kernels/scatter.h"
#include "run/gpu_context.h"
#include "run/machine.h"
#include "run/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { DEFAULT_POINTS = 100000, POINTS_A_STREAM = 16 };

struct gpumc_points {
    gpumc_points_facts facts;
    uint64_t seed;
    int threads, gpu;
    gpu_shareable shared;
    gpu_buffer unshared;
};

static gpumc_status choose_device(const gpumc_options *options, gpumc_points *points) {
    gpumc_options alone = *options;
    alone.team = (gpumc_team){0};
    machine m;
    gpumc_status status = mc_machine_open(&m, &alone, INFINITY);
    if (status == GPUMC_OK && m.gpu_count > 1)
        status = mc_fail(GPUMC_INVALID, "--device gives %d GPUs, and points are made on one", m.gpu_count);
    points->threads = m.threads;
    points->gpu = m.gpus[0];
    points->facts.on_gpu = m.gpu_count > 0;
    (void)snprintf(points->facts.device, sizeof points->facts.device, "%s", m.name);
    mc_machine_close(&m);
    if (status != GPUMC_OK || !points->facts.on_gpu)
        return status;
    gpu_device_info info;
    TRY(mc_gpu_check(gpu_device_describe(points->gpu, &info), "describing itself"));
    memcpy(points->facts.uuid, info.uuid, sizeof info.uuid);
    return GPUMC_OK;
}

gpumc_status gpumc_points_new(const gpumc_options *options, gpumc_points **points) {
    *points = nullptr;
    options = options ? options : &mc_default_options;
    if (options->paths > GPUMC_MOST_POINTS)
        return mc_fail(GPUMC_INVALID, "a frame holds at most %d points", GPUMC_MOST_POINTS);
    gpumc_points made = {.facts.count = options->paths ? options->paths : DEFAULT_POINTS,
                         .seed = options->seed};
    TRY(choose_device(options, &made));
    *points = malloc(sizeof made);
    if (!*points)
        return mc_out_of_memory();
    **points = made;
    return GPUMC_OK;
}

void gpumc_points_free(gpumc_points *points) {
    gpu_context *gpu;
    if (points && points->facts.on_gpu && mc_gpu_acquire(points->gpu, &gpu) == GPUMC_OK) {
        (void)gpu_shareable_destroy(&points->shared);
        (void)gpu_free(points->unshared.bytes);
        mc_gpu_release(gpu);
    }
    free(points);
}

const gpumc_points_facts *gpumc_points_describe(const gpumc_points *points) {
    return &points->facts;
}

static size_t bytes_of(const gpumc_points *points) {
    return points->facts.count * sizeof(gpumc_point);
}

gpumc_status gpumc_points_share(gpumc_points *points, int *descriptor, size_t *bytes) {
    if (!points->facts.on_gpu)
        return mc_fail(GPUMC_FAILED, "the CPU makes the points");
    if (points->shared.pointer)
        return mc_fail(GPUMC_INVALID, "these points are already shared");
    gpu_context *gpu;
    TRY(mc_gpu_acquire(points->gpu, &gpu));
    const gpu_error error = gpu_shareable_create(&points->shared, bytes_of(points), descriptor);
    mc_gpu_release(gpu);
    *bytes = points->shared.bytes;
    return mc_gpu_check(error, "exporting memory");
}

typedef struct {
    const scatter *frame;
    _Atomic uint64_t inside;
} cpu_frame;

static void make_block(void *context, size_t block) {
    cpu_frame *self = context;
    self->inside += mc_scatter_on_cpu(self->frame, (uint32_t)block);
}

static gpumc_status make_on_gpu(gpumc_points *points, gpu_context *gpu, scatter frame, gpumc_point *copy,
                                uint64_t *inside) {
    if (!points->shared.pointer)
        TRY(mc_gpu_reserve(&points->unshared, bytes_of(points), false));
    frame.words = points->shared.pointer ? points->shared.pointer : points->unshared.bytes;
    TRY(mc_gpu_reserve(&gpu->tallies, sizeof *inside, false));
    TRY(mc_gpu_check(gpu_memset_async(gpu->tallies.bytes, 0, sizeof *inside, gpu->stream),
                     "clearing memory"));
#if GPU_HAS_DEVICES
    TRY(mc_gpu_check(mc_scatter_on_gpu(&frame, gpu->tallies.bytes, gpu->stream), "starting a kernel"));
#endif
    TRY(mc_gpu_check(gpu_stream_sync(gpu->stream), "running a kernel"));
    if (copy)
        TRY(mc_gpu_check(gpu_copy_to_host(copy, frame.words, bytes_of(points)), "copying"));
    return mc_gpu_check(gpu_copy_to_host(inside, gpu->tallies.bytes, sizeof *inside), "copying");
}

gpumc_status gpumc_points_make(gpumc_points *points, uint64_t frame, gpumc_point *copy, uint64_t *inside) {
    const uint32_t count = (uint32_t)points->facts.count,
                   blocks = (count - 1) / (SCATTER_BLOCK * POINTS_A_STREAM) + 1;
    const uint32_t streams = blocks * SCATTER_BLOCK;
    const scatter wanted = {points->seed, frame * streams, count, streams, (uint32_t *)copy};
    if (points->facts.on_gpu) {
        gpu_context *gpu;
        TRY(mc_gpu_acquire(points->gpu, &gpu));
        const gpumc_status status = make_on_gpu(points, gpu, wanted, copy, inside);
        mc_gpu_release(gpu);
        return status;
    }
    if (!copy)
        return mc_fail(GPUMC_INVALID, "the CPU's points need a place to go");
    cpu_frame made = {&wanted, 0};
    mc_parallel_for(blocks, points->threads, make_block, &made);
    *inside = made.inside;
    return GPUMC_OK;
}
