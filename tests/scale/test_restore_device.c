/* gpu_restore_device against a mock of CUDA's documented contexts, since it needs two GPUs. */
#define cudaSetDevice mock_set_device
#define cudaGetDriverEntryPointByVersion mock_get_entry_point
#include "gpu_restore.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { NO_DEVICE = -1 };
static bool has_context[2];
static int current_device = NO_DEVICE;

cudaError_t mock_set_device(int device) {
    has_context[device] = true;
    current_device = device;
    return cudaSuccess;
}

static int get_device(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

static int get_state(int device, unsigned *flags, int *is_active) {
    *flags = 0;
    *is_active = has_context[device];
    return 0;
}

static int set_context(void *context) {
    assert_null(context);
    current_device = NO_DEVICE;
    return 0;
}

cudaError_t mock_get_entry_point(const char *name, void **function, unsigned, unsigned long long,
                                 enum cudaDriverEntryPointQueryResult *) {
    *function = strcmp(name, "cuDeviceGet") == 0                  ? (void *)get_device
                : strcmp(name, "cuDevicePrimaryCtxGetState") == 0 ? (void *)get_state
                : strcmp(name, "cuCtxSetCurrent") == 0            ? (void *)set_context
                                                                  : nullptr;
    return cudaSuccess;
}

static void restores_a_device_only_if_it_has_a_context(void **) {
    for (int is_in_use = 0; is_in_use < 2; is_in_use++) {
        has_context[0] = is_in_use;
        assert_int_equal(gpu_set_device(1), gpu_success);
        assert_int_equal(gpu_restore_device(0), gpu_success);
        assert_int_equal(has_context[0], is_in_use);
        assert_int_equal(current_device, is_in_use ? 0 : NO_DEVICE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(restores_a_device_only_if_it_has_a_context)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
