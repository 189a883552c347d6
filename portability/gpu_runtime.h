/* The host calls that CUDA and HIP spell alike but for a prefix, which GPU_API adds. */
#ifndef GPU_RUNTIME_H
#define GPU_RUNTIME_H

#include <stdio.h>
#include <string.h>

#define GPU_HAS_DEVICES 1

typedef GPU_API(Stream_t) gpu_stream;
typedef GPU_API(Event_t) gpu_event;

/* ---- Errors ---- */

static inline const char *gpu_error_text(gpu_error error) {
    return GPU_API(GetErrorString)((GPU_API(Error_t))error);
}

static inline gpu_error gpu_last_error(void) {
    return GPU_API(GetLastError)();
}

/* ---- Devices ---- */

static inline gpu_error gpu_device_count(int *count) {
    gpu_error error = GPU_API(GetDeviceCount)(count);
    if (error == gpu_success)
        return gpu_success;
    *count = 0;
    (void)gpu_last_error();
    return gpu_means_no_device(error) ? gpu_success : error;
}

static inline gpu_error gpu_get_device(int *index) {
    return GPU_API(GetDevice)(index);
}

static inline gpu_error gpu_set_device(int index) {
    return GPU_API(SetDevice)(index);
}

static inline gpu_error gpu_device_describe(int index, gpu_device_info *info) {
    gpu_vendor_properties properties;
    memset(info, 0, sizeof *info);
    gpu_error error = GPU_API(GetDeviceProperties)(&properties, index);
    if (error != gpu_success)
        return error;
    (void)snprintf(info->name, sizeof info->name, "%s", properties.name);
    info->processors = properties.multiProcessorCount;
    info->max_threads_per_processor = properties.maxThreadsPerMultiProcessor;
    info->warp_size = properties.warpSize;
    info->memory_bytes = properties.totalGlobalMem;
    return gpu_identify(index, &properties, info);
}

static inline gpu_error gpu_memory_info(size_t *free_bytes, size_t *total_bytes) {
    return GPU_API(MemGetInfo)(free_bytes, total_bytes);
}

/* ---- Streams and events ---- */

static inline gpu_error gpu_stream_create(gpu_stream *stream) {
    return GPU_API(StreamCreateWithFlags)(stream, GPU_API(StreamNonBlocking));
}

static inline gpu_error gpu_stream_destroy(gpu_stream stream) {
    return GPU_API(StreamDestroy)(stream);
}

static inline gpu_error gpu_stream_sync(gpu_stream stream) {
    return GPU_API(StreamSynchronize)(stream);
}

static inline gpu_error gpu_event_create(gpu_event *event) {
    return GPU_API(EventCreate)(event);
}

static inline gpu_error gpu_event_destroy(gpu_event event) {
    return GPU_API(EventDestroy)(event);
}

static inline gpu_error gpu_event_record(gpu_event event, gpu_stream stream) {
    return GPU_API(EventRecord)(event, stream);
}

static inline gpu_error gpu_event_sync(gpu_event event) {
    return GPU_API(EventSynchronize)(event);
}

static inline gpu_error gpu_stream_wait_event(gpu_stream stream, gpu_event event) {
    return GPU_API(StreamWaitEvent)(stream, event, 0);
}

static inline gpu_error gpu_event_elapsed_ms(float *ms, gpu_event start, gpu_event stop) {
    return GPU_API(EventElapsedTime)(ms, start, stop);
}

/* ---- Memory ---- */

static inline gpu_error gpu_allocate(void **pointer, size_t bytes) {
    return GPU_API(Malloc)(pointer, bytes);
}

static inline gpu_error gpu_free(void *pointer) {
    return GPU_API(Free)(pointer);
}

/* A copy from pageable or device memory may return before its data has landed, and the layer's streams do not
 * wait for the default one. */
static inline gpu_error gpu_finish_upload(gpu_error error) {
    return error == gpu_success ? gpu_stream_sync(NULL) : error;
}

static inline gpu_error gpu_copy_to_device(void *target, const void *source, size_t bytes) {
    return gpu_finish_upload(GPU_API(Memcpy)(target, source, bytes, GPU_API(MemcpyHostToDevice)));
}

static inline gpu_error gpu_copy_to_host(void *target, const void *source, size_t bytes) {
    return GPU_API(Memcpy)(target, source, bytes, GPU_API(MemcpyDeviceToHost));
}

static inline gpu_error gpu_copy_to_device_async(void *target, const void *source, size_t bytes,
                                                 gpu_stream stream) {
    return GPU_API(MemcpyAsync)(target, source, bytes, GPU_API(MemcpyHostToDevice), stream);
}

static inline gpu_error gpu_copy_to_host_async(void *target, const void *source, size_t bytes,
                                               gpu_stream stream) {
    return GPU_API(MemcpyAsync)(target, source, bytes, GPU_API(MemcpyDeviceToHost), stream);
}

static inline gpu_error gpu_copy_on_device_async(void *target, const void *source, size_t bytes,
                                                 gpu_stream stream) {
    return GPU_API(MemcpyAsync)(target, source, bytes, GPU_API(MemcpyDeviceToDevice), stream);
}

static inline gpu_error gpu_copy_on_device(void *target, const void *source, size_t bytes) {
    return gpu_finish_upload(gpu_copy_on_device_async(target, source, bytes, NULL));
}

static inline gpu_error gpu_memset_async(void *target, int value, size_t bytes, gpu_stream stream) {
    return GPU_API(MemsetAsync)(target, value, bytes, stream);
}

/* ---- Kernels ---- */

static inline gpu_error gpu_kernel_occupancy(int *blocks_per_processor, const void *kernel, int threads) {
    return GPU_API(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks_per_processor, kernel, threads, 0);
}

/* The power of two that keeps the most threads resident; of several, the one nearest to 256. */
static inline gpu_error gpu_kernel_block_size(int *threads, const void *kernel) {
    gpu_vendor_attributes attributes;
    gpu_error error = GPU_API(FuncGetAttributes)(&attributes, kernel);
    if (error != gpu_success)
        return error;
    int most_resident = 0;
    *threads = attributes.maxThreadsPerBlock;
    for (int size = 64; size <= attributes.maxThreadsPerBlock && error == gpu_success; size *= 2) {
        int blocks = 0;
        error = gpu_kernel_occupancy(&blocks, kernel, size);
        if (blocks * size > most_resident || (blocks * size == most_resident && size <= 256)) {
            most_resident = blocks * size;
            *threads = size;
        }
    }
    return error;
}

#define gpu_occupancy(blocks_per_processor, kernel, threads)                                                 \
    gpu_kernel_occupancy(blocks_per_processor, (const void *)(kernel), threads)
#define gpu_suggest_block_size(threads, kernel) gpu_kernel_block_size(threads, (const void *)(kernel))
#define gpu_set_max_dynamic_shared(kernel, bytes)                                                            \
    ((gpu_error)GPU_API(FuncSetAttribute)((const void *)(kernel),                                            \
                                          GPU_API(FuncAttributeMaxDynamicSharedMemorySize), (int)(bytes)))

#if GPU_DEVICE_CODE
#define gpu_copy_to_constant_async(symbol, source, bytes, stream)                                            \
    ((gpu_error)GPU_API(MemcpyToSymbolAsync)(GPU_SYMBOL(symbol), source, bytes, 0,                           \
                                             GPU_API(MemcpyHostToDevice), stream))
#define gpu_copy_to_constant(symbol, source, bytes)                                                          \
    gpu_finish_upload(gpu_copy_to_constant_async(symbol, source, bytes, (gpu_stream)NULL))

static inline dim3 gpu_convert_dim3(gpu_dim3 dimensions) {
    return dim3(dimensions.x, dimensions.y, dimensions.z);
}

/* The last error is cleared first, or an earlier failure would be blamed on this launch. */
#define gpu_launch_3d(kernel, grid_size, block_size, shared_bytes, stream, ...)                              \
    ((void)gpu_last_error(),                                                                                 \
     GPU_ENQUEUE_KERNEL(kernel, gpu_convert_dim3(grid_size), gpu_convert_dim3(block_size), shared_bytes,     \
                        stream, __VA_ARGS__),                                                                \
     gpu_last_error())
#endif

#endif
