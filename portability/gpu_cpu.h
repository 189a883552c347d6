/* The host side of the cpu back end, where all memory is the host's and every call finishes before it
 * returns. Include gpu.h, not this. */
#ifndef GPU_CPU_H
#define GPU_CPU_H

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define GPU_BACKEND_NAME "cpu"
#define GPU_HAS_DEVICES 0

enum { GPU_CPU_MOST_THREADS = 1024 };

typedef struct gpu_cpu_stream *gpu_stream;
typedef struct timespec *gpu_event;

/* ---- Errors ---- */

static inline const char *gpu_error_text(gpu_error error) {
    switch (error) {
    case gpu_success:
        return "no error";
    case GPU_CPU_NO_MEMORY:
        return "out of memory";
    case GPU_CPU_BAD_LAUNCH:
        return "a launch needs 1 to 2^31 - 1 blocks in x and 1 to 65535 in y and z, each of 1 to 1024 "
               "threads";
    case GPU_CPU_BAD_DEVICE:
        return "the cpu back end has only device 0";
    case GPU_CPU_NO_BARRIER:
        return "on the cpu back end, gpu_sync_block() needs blocks of one thread";
    case GPU_CPU_NO_SHARING:
        return "the cpu back end has no memory to export";
    default:
        return "unknown error";
    }
}

/* Each call returns its own error, so none is ever pending. */
static inline gpu_error gpu_last_error(void) {
    return gpu_success;
}

/* ---- Devices: no GPU is counted, and device 0 is the host ---- */

static inline gpu_error gpu_device_count(int *count) {
    *count = 0;
    return gpu_success;
}

static inline gpu_error gpu_get_device(int *index) {
    *index = 0;
    return gpu_success;
}

static inline gpu_error gpu_set_device(int index) {
    return index == 0 ? (gpu_error)gpu_success : (gpu_error)GPU_CPU_BAD_DEVICE;
}

static inline gpu_error gpu_memory_info(size_t *free_bytes, size_t *total_bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    *free_bytes = page * (size_t)sysconf(_SC_AVPHYS_PAGES);
    *total_bytes = page * (size_t)sysconf(_SC_PHYS_PAGES);
    return gpu_success;
}

static inline gpu_error gpu_device_describe(int index, gpu_device_info *info) {
    gpu_device_info host = {"CPU", "cpu", (int)sysconf(_SC_NPROCESSORS_ONLN), 1, 1, 0, {0}};
    size_t free_bytes;
    (void)gpu_memory_info(&free_bytes, &host.memory_bytes);
    *info = host;
    return gpu_set_device(index);
}

/* ---- Memory ---- */

static inline gpu_error gpu_allocate(void **pointer, size_t bytes) {
    void *memory = malloc(bytes ? bytes : 1);
    memcpy(pointer, &memory, sizeof memory); /* *pointer may really be of another pointer type */
    return memory ? (gpu_error)gpu_success : (gpu_error)GPU_CPU_NO_MEMORY;
}

static inline gpu_error gpu_free(void *pointer) {
    free(pointer);
    return gpu_success;
}

static inline gpu_error gpu_cpu_copy(void *target, const void *source, size_t bytes, gpu_stream stream) {
    (void)stream;
    if (bytes)
        memcpy(target, source, bytes);
    return gpu_success;
}

static inline gpu_error gpu_memset_async(void *target, int value, size_t bytes, gpu_stream stream) {
    (void)stream;
    if (bytes)
        memset(target, value, bytes);
    return gpu_success;
}

#define gpu_allocate_host gpu_allocate
#define gpu_free_host gpu_free
#define gpu_copy_to_device_async gpu_cpu_copy
#define gpu_copy_to_host_async gpu_cpu_copy
#define gpu_copy_on_device_async gpu_cpu_copy
#define gpu_copy_on_device(target, source, bytes) gpu_cpu_copy(target, source, bytes, NULL)
#define gpu_copy_to_device(target, source, bytes) gpu_cpu_copy(target, source, bytes, NULL)
#define gpu_copy_to_host(target, source, bytes) gpu_cpu_copy(target, source, bytes, NULL)
#define gpu_copy_to_constant(symbol, source, bytes) gpu_cpu_copy(&(symbol), source, bytes, NULL)
#define gpu_copy_to_constant_async(symbol, source, bytes, stream)                                            \
    gpu_cpu_copy(&(symbol), source, bytes, stream)

/* ---- Streams and events ---- */

static inline gpu_error gpu_stream_create(gpu_stream *stream) {
    *stream = NULL;
    return gpu_success;
}

static inline gpu_error gpu_stream_sync(gpu_stream stream) {
    (void)stream;
    return gpu_success;
}

static inline gpu_error gpu_event_create(gpu_event *event) {
    return gpu_allocate((void **)event, sizeof **event);
}

static inline gpu_error gpu_event_record(gpu_event event, gpu_stream stream) {
    (void)timespec_get(event, TIME_UTC);
    return gpu_stream_sync(stream);
}

static inline gpu_error gpu_event_sync(gpu_event event) {
    (void)event;
    return gpu_success;
}

static inline gpu_error gpu_stream_wait_event(gpu_stream stream, gpu_event event) {
    (void)stream;
    return gpu_event_sync(event);
}

static inline gpu_error gpu_event_elapsed_ms(float *ms, gpu_event start, gpu_event stop) {
    *ms = (float)(1e3 * (double)(stop->tv_sec - start->tv_sec) +
                  1e-6 * (double)(stop->tv_nsec - start->tv_nsec));
    return gpu_success;
}

#define gpu_stream_destroy gpu_stream_sync
#define gpu_event_destroy gpu_free

/* ---- Kernels ---- */

static inline gpu_error gpu_cpu_answer(int *answer, int value) {
    *answer = value;
    return gpu_success;
}

/* A core runs one thread at a time. */
#define gpu_occupancy(blocks_per_processor, kernel, threads)                                                 \
    ((void)(kernel), (void)(threads), gpu_cpu_answer(blocks_per_processor, 1))
#define gpu_suggest_block_size(threads, kernel) ((void)(kernel), gpu_cpu_answer(threads, 1))
#define gpu_set_max_dynamic_shared(kernel, bytes) ((void)(kernel), (void)(bytes), (gpu_error)gpu_success)

/* Returns 0 if a dimension is over its limit. */
static inline int64_t gpu_cpu_count_cells(gpu_dim3 size, uint32_t max_x, uint32_t max_y_or_z) {
    return size.x <= max_x && size.y <= max_y_or_z && size.z <= max_y_or_z ? (int64_t)size.x * size.y * size.z
                                                                           : 0;
}

/* Returns 0 if the launch is invalid. */
static inline int64_t gpu_cpu_count_blocks(gpu_dim3 grid_size, gpu_dim3 block_size) {
    const int64_t threads = gpu_cpu_count_cells(block_size, GPU_CPU_MOST_THREADS, GPU_CPU_MOST_THREADS);
    return threads > 0 && threads <= GPU_CPU_MOST_THREADS ? gpu_cpu_count_cells(grid_size, INT32_MAX, 65535)
                                                          : 0;
}

static inline bool gpu_cpu_start_block(int64_t rank, gpu_dim3 grid_size, gpu_dim3 block_size,
                                       size_t shared_bytes) {
    gpu_cpu_block *block = &gpu_cpu_running;
    const int64_t row = rank / grid_size.x;
    block->block = gpu_make_dim3((uint32_t)(rank % grid_size.x), (uint32_t)(row % grid_size.y),
                                 (uint32_t)(row / grid_size.y));
    block->last_block = gpu_make_dim3(grid_size.x - 1, grid_size.y - 1, grid_size.z - 1);
    block->thread = block->last_thread = gpu_make_dim3(block_size.x - 1, block_size.y - 1, block_size.z - 1);
    block->partials = NULL;
    block->dynamic_shared = NULL;
    block->has_several_threads = gpu_get_thread_count() > 1;
    if (shared_bytes) {
        block->dynamic_shared = malloc(shared_bytes);
        block->error = block->dynamic_shared ? (gpu_error)gpu_success : (gpu_error)GPU_CPU_NO_MEMORY;
    }
    return block->error == gpu_success;
}

static inline bool gpu_cpu_next_thread(void) {
    gpu_cpu_block *block = &gpu_cpu_running;
    block->next_partial = 0;
    if (block->thread.x-- > 0)
        return true;
    block->thread.x = block->last_thread.x;
    if (block->thread.y-- > 0)
        return true;
    block->thread.y = block->last_thread.y;
    return block->thread.z-- > 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static inline void gpu_cpu_finish_block(gpu_error *error) {
    if (gpu_cpu_running.error != gpu_success)
        __atomic_store_n(error, gpu_cpu_running.error, __ATOMIC_RELAXED);
    free(gpu_cpu_running.partials);
    free(gpu_cpu_running.dynamic_shared);
    memset(&gpu_cpu_running, 0, sizeof gpu_cpu_running);
}

#ifdef _OPENMP
#define GPU_CPU_ON_ALL_CORES _Pragma("omp parallel for schedule(guided)")
#else
#define GPU_CPU_ON_ALL_CORES
#endif

/* C has no closures, so the kernel's arguments are evaluated again for each thread. */
#define gpu_launch_3d(kernel, grid_size, block_size, shared_bytes, stream, ...)                              \
    __extension__({                                                                                          \
        const gpu_dim3 gpu_blocks = (grid_size), gpu_threads = (block_size);                                 \
        const size_t gpu_shared_bytes = (shared_bytes);                                                      \
        const int64_t gpu_block_count = gpu_cpu_count_blocks(gpu_blocks, gpu_threads);                       \
        gpu_error gpu_outcome = gpu_block_count ? gpu_stream_sync(stream) : (gpu_error)GPU_CPU_BAD_LAUNCH;   \
        GPU_CPU_ON_ALL_CORES                                                                                 \
        for (int64_t gpu_block = 0; gpu_block < gpu_block_count; gpu_block++) {                              \
            if (gpu_cpu_start_block(gpu_block, gpu_blocks, gpu_threads, gpu_shared_bytes)) {                 \
                do {                                                                                         \
                    (kernel)(__VA_ARGS__);                                                                   \
                } while (gpu_cpu_next_thread());                                                             \
            }                                                                                                \
            gpu_cpu_finish_block(&gpu_outcome);                                                              \
        }                                                                                                    \
        gpu_outcome;                                                                                         \
    })

#endif
