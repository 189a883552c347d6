/* What the layer's tests share. They are compiled as C, CUDA or HIP. */
#ifndef LAYER_HARNESS_H
#define LAYER_HARNESS_H

#include <gpu.h>

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Runs the tests, or reports them skipped where a GPU build finds no GPU. */
#define RUN_ON_DEVICE(tests) (lacks_device() ? 77 : cmocka_run_group_tests(tests, NULL, NULL))

static inline void succeed(gpu_error error) {
    if (error != gpu_success)
        fail_msg("%s", gpu_error_text(error));
}

static inline bool lacks_device(void) {
    int count;
    return GPU_HAS_DEVICES && gpu_device_count(&count) == gpu_success && count == 0;
}

static inline void *device_zeros(size_t bytes) {
    void *memory;
    succeed(gpu_malloc(&memory, bytes));
    succeed(gpu_memset_async(memory, 0, bytes, NULL));
    return memory;
}

static inline void fetch_and_free(void *target, void *device_memory, size_t bytes) {
    succeed(gpu_copy_to_host(target, device_memory, bytes));
    succeed(gpu_free(device_memory));
}

#endif
