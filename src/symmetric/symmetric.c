#include <gpumc/symmetric.h>

#include "error.h"
#include "run/gpu_context.h"
#include "run/machine.h"
#include "run/team.h"
#include "symmetric/exchange.h"

#include <stdlib.h>

struct gpumc_symmetric {
    int gpu;
    exchange shared;
};

static gpumc_status choose_gpu(const gpumc_options *options, int *gpu) {
    machine m;
    gpumc_status status = mc_machine_open(&m, options, INFINITY);
    if (status == GPUMC_OK && m.gpu_count == 0)
        status = mc_fail(GPUMC_FAILED, "--reduce nvshmem needs a GPU, and this run has none");
    *gpu = m.gpus[0];
    mc_machine_close(&m);
    return status;
}

/* No process starts NVSHMEM until all have a working GPU, or it would wait for them. */
static gpumc_status start(const gpumc_team *team, int index, void *communicator, gpumc_symmetric *self) {
    gpu_context *gpu = nullptr;
    const gpumc_status acquired = self ? mc_gpu_acquire(index, &gpu) : mc_out_of_memory();
    gpumc_status status = mc_team_agree(team, acquired, nullptr, 0);
    if (self && status == GPUMC_OK) {
        *self = (gpumc_symmetric){index, {.rank = team->rank, .size = team_size(team)}};
        if (!mc_exchange_start(&self->shared, communicator))
            status = mc_fail(GPUMC_FAILED, "NVSHMEM could not start; NVSHMEM_DEBUG=INFO shows why");
        status = mc_team_agree(team, status, nullptr, 0);
    }
    if (acquired == GPUMC_OK)
        mc_gpu_release(gpu);
    return status;
}

gpumc_status gpumc_symmetric_start(const gpumc_options *options, void *communicator, gpumc_symmetric **made) {
    *made = nullptr;
    int gpu = 0;
    TRY(mc_options_check(options));
    TRY(choose_gpu(options, &gpu));
    gpumc_symmetric *self = malloc(sizeof *self);
    const gpumc_status status = start(&options->team, gpu, communicator, self);
    if (status == GPUMC_OK)
        *made = self;
    else
        free(self); /* stopping NVSHMEM would wait for the processes that never started it */
    return status;
}

static gpumc_status sum_part(exchange *shared, gpu_stream stream, uint64_t *words, uint32_t count) {
    const size_t bytes = count * sizeof *words;
    TRY(mc_gpu_check(gpu_copy_to_device_async(shared->memory, words, bytes, stream), "copying"));
    TRY(mc_gpu_check(mc_exchange_add(shared, count, stream), "adding sums"));
    TRY(mc_gpu_check(gpu_copy_to_host_async(words, shared->memory, bytes, stream), "copying"));
    return mc_gpu_check(gpu_stream_sync(stream), "adding sums");
}

gpumc_status gpumc_symmetric_sum(gpumc_symmetric *self, uint64_t *words, size_t count) {
    gpu_context *gpu;
    TRY(mc_gpu_acquire(self->gpu, &gpu));
    gpumc_status status = GPUMC_OK;
    for (size_t first = 0; first < count && status == GPUMC_OK; first += EXCHANGE_WORDS) {
        const size_t part = count - first < EXCHANGE_WORDS ? count - first : EXCHANGE_WORDS;
        status = sum_part(&self->shared, gpu->stream, words + first, (uint32_t)part);
    }
    mc_gpu_release(gpu);
    return status;
}

void gpumc_symmetric_stop(gpumc_symmetric *self) {
    gpu_context *gpu;
    if (self && mc_gpu_acquire(self->gpu, &gpu) == GPUMC_OK) {
        mc_exchange_stop(&self->shared);
        mc_gpu_release(gpu);
    }
    free(self);
}
