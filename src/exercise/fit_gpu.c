#include "error.h"
#include "exercise/fit.h"
#include "run/gpu_run.h"

#include <string.h>

/* Larger workspaces are given back, and the rest are kept for the next fit. */
static constexpr double KEPT_BYTES = 1e9;

/* Everything is queued at once, and the host waits only for the rule. */
static gpumc_status fit_in(fit *f, gpu_context *gpu, int block_size) {
    regression r;
    TRY(mc_fit_lay_out(f, gpu->workspace.bytes, &r));
    TRY(mc_gpu_reserve(&gpu->staged_workspace, f->rule_bytes, true));
    void *staged = memcpy(gpu->staged_workspace.bytes, f->rule->tables, f->rule_bytes);
    const work paths = fit_paths(f);
    TRY(mc_gpu_start(gpu, &paths, block_size));
    TRY(mc_gpu_check(gpu_memset_async(gpu->workspace.bytes, 0, f->sum_bytes, gpu->stream),
                     "clearing memory"));
    TRY(mc_gpu_check(gpu_copy_to_device_async(r.rule, staged, f->rule_bytes, gpu->stream), "copying"));
    for (int phase = MEASURE_NOTES; phase <= STEP_BACK; phase++)
        TRY(mc_gpu_check(mc_regress_on_gpu(&r, phase, gpu->stream), "starting a kernel"));
    TRY(mc_gpu_check(gpu_copy_to_host_async(staged, r.rule, f->rule_bytes, gpu->stream), "copying"));
    TRY(mc_gpu_check(gpu_stream_sync(gpu->stream), "fitting an exercise rule"));
    memcpy(f->rule->tables, staged, f->rule_bytes);
    return GPUMC_OK;
}

static void free_workspace(gpu_context *gpu) {
    (void)gpu_free(gpu->workspace.bytes);
    gpu->workspace = (gpu_buffer){0};
}

static gpumc_status reserve_workspace(const fit *f, gpu_context *gpu) {
    if (f->bytes <= gpu->workspace.capacity)
        return GPUMC_OK;
    free_workspace(gpu);
    if (gpu_malloc(&gpu->workspace.bytes, f->bytes) != gpu_success)
        return mc_fit_refuse(f, "GPU");
    gpu->workspace.capacity = f->bytes;
    return GPUMC_OK;
}

gpumc_status mc_fit_on_gpu(fit *f, int device, int block_size) {
    gpu_context *gpu = nullptr;
    TRY(mc_gpu_acquire(device, &gpu));
    gpumc_status status = reserve_workspace(f, gpu);
    if (status == GPUMC_OK)
        status = fit_in(f, gpu, block_size);
    if ((double)gpu->workspace.capacity > KEPT_BYTES)
        free_workspace(gpu);
    mc_gpu_release(gpu);
    return status;
}
