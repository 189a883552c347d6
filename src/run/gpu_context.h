/* What the engine keeps on a GPU between runs: a stream, buffers and the Sobol tables. */
#ifndef GPUMC_RUN_GPU_CONTEXT_H
#define GPUMC_RUN_GPU_CONTEXT_H

#include "kernels/launch.h"
#include <gpumc/gpumc.h>

typedef struct {
    void *bytes;
    size_t capacity;
} gpu_buffer;

/* What the driver reports of a kernel. It never changes, so it is not queried on each launch. */
typedef struct {
    uintptr_t kernel;
    int requested_threads, threads, resident_blocks;
    size_t thread_scratch;
} launch_config;

enum { LAUNCH_CONFIG_BITS = 9 };

typedef struct {
    int index, processors;
    size_t memory_bytes;
    gpu_stream stream;
    gpu_buffer staged, memory, tallies, staged_tallies, sobol; /* the staged ones are pinned, on the host */
    gpu_buffer workspace, staged_workspace;                    /* of an exercise rule's fit */
    int sobol_dimensions;
    int callers_device;
    launch_config launch_configs[1 << LAUNCH_CONFIG_BITS]; /* a direct-mapped cache */
} gpu_context;

/* Turns a device's error into a status and a message that says what was being done. */
[[nodiscard]] gpumc_status mc_gpu_check(gpu_error error, const char *doing);

/* Takes the device for this thread alone, as its __constant__ memory is shared by all, and makes it current.
 * If that succeeds, mc_gpu_release must follow; it waits for the stream. */
[[nodiscard]] gpumc_status mc_gpu_acquire(int index, gpu_context **context);
void mc_gpu_release(gpu_context *context);

/* Makes room, and may lose the contents. */
[[nodiscard]] gpumc_status mc_gpu_reserve(gpu_buffer *buffer, size_t bytes, bool on_host);
[[nodiscard]] gpumc_status mc_gpu_load_sobol(gpu_context *context, int dimensions);

/* The count is 0 on a fault, and having no GPU or driver is none. */
[[nodiscard]] gpumc_status mc_gpu_count(int *count);

#endif
