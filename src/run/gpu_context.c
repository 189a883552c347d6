#include "run/gpu_context.h"

#include "error.h"
#include "gpu_compiler.h"
#include "gpu_restore.h"
#include "input/options.h"
#include "run/sobol_table.h"

#include <pthread.h>

enum { SMALLEST_BUFFER = 1 << 16 };

static gpu_context contexts[MAX_DEVICES];
static pthread_mutex_t locks[MAX_DEVICES];
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void make_locks(void) {
    for (int i = 0; i < MAX_DEVICES; i++)
        pthread_mutex_init(&locks[i], nullptr);
}

gpumc_status mc_gpu_check(gpu_error error, const char *doing) {
#if GPU_HAS_DEVICES
    int index = 0;
    gpu_device_info info;
    if (gpu_means_no_code(error) && gpu_get_device(&index) == gpu_success &&
        gpu_device_describe(index, &info) == gpu_success)
        return mc_fail(GPUMC_FAILED,
                       "this build has no code that GPU %d (%s, %s) can load: %s; rebuild with "
                       "-D" GPU_CMAKE_ARCHITECTURES "=%s, or use --device cpu",
                       index, info.name, info.architecture, gpu_error_text(error),
                       gpu_get_cmake_architecture(&info));
#endif
    return error == gpu_success
               ? GPUMC_OK
               : mc_fail(GPUMC_FAILED, "the GPU failed while %s: %s", doing, gpu_error_text(error));
}

static gpumc_status start(gpu_context *context, int index) {
    TRY(mc_gpu_check(gpu_set_device(index), "starting"));
    if (context->processors)
        return GPUMC_OK;
    gpu_device_info info;
    TRY(mc_gpu_check(gpu_device_describe(index, &info), "starting"));
    TRY(mc_gpu_check(gpu_stream_create(&context->stream), "starting"));
    context->memory_bytes = info.memory_bytes;
    context->processors = info.processors;
    return GPUMC_OK;
}

gpumc_status mc_gpu_acquire(int index, gpu_context **context) {
    int callers_device = 0;
    TRY(mc_gpu_check(gpu_get_device(&callers_device), "starting"));
    pthread_once(&once, make_locks);
    pthread_mutex_lock(&locks[index]);
    *context = &contexts[index];
    (*context)->index = index;
    (*context)->callers_device = callers_device;
    const gpumc_status status = start(*context, index);
    if (status != GPUMC_OK)
        mc_gpu_release(*context);
    return status;
}

void mc_gpu_release(gpu_context *context) {
    if (context->processors)
        (void)gpu_stream_sync(context->stream);
    if (context->callers_device != context->index)
        (void)gpu_restore_device(context->callers_device);
    pthread_mutex_unlock(&locks[context->index]);
}

/* NOLINTBEGIN(bugprone-branch-clone): the cpu back end has one kind of memory. */
gpumc_status mc_gpu_reserve(gpu_buffer *buffer, size_t bytes, bool on_host) {
    if (bytes <= buffer->capacity)
        return GPUMC_OK;
    const gpu_buffer old = *buffer;
    *buffer = (gpu_buffer){0};
    if (old.bytes)
        TRY(mc_gpu_check(on_host ? gpu_free_host(old.bytes) : gpu_free(old.bytes), "freeing memory"));
    const size_t capacity = bytes + bytes / 2 + SMALLEST_BUFFER;
    void *fresh = nullptr;
    TRY(mc_gpu_check(on_host ? gpu_malloc_host(&fresh, capacity) : gpu_malloc(&fresh, capacity),
                     "allocating memory"));
    *buffer = (gpu_buffer){fresh, capacity};
    return GPUMC_OK;
}
/* NOLINTEND(bugprone-branch-clone) */

gpumc_status mc_gpu_load_sobol(gpu_context *context, int dimensions) {
    if (dimensions <= context->sobol_dimensions)
        return GPUMC_OK;
    const size_t bytes = (size_t)dimensions * sizeof(sobol_dimension);
    context->sobol_dimensions = 0;
    TRY(mc_gpu_reserve(&context->sobol, bytes, false));
    TRY(mc_gpu_check(gpu_copy_to_device(context->sobol.bytes, mc_sobol_table(dimensions), bytes), "copying"));
    context->sobol_dimensions = dimensions;
    return GPUMC_OK;
}

gpumc_status mc_gpu_count(int *count) {
    *count = 0;
    return GPU_HAS_DEVICES ? mc_gpu_check(gpu_device_count(count), "starting its driver") : GPUMC_OK;
}
