/* Returns a thread to the device that it had before a library selected another. For host code. */
#ifndef GPU_RESTORE_H
#define GPU_RESTORE_H

#include "gpu.h"

#ifdef GPU_BACKEND_CUDA

static inline bool gpu_find_driver_function(const char *name, void *pointer) {
    void *found = NULL;
    (void)cudaGetDriverEntryPointByVersion(name, &found, 13000, cudaEnableDefault, NULL);
    memcpy(pointer, &found, sizeof found);
    return found != NULL;
}

/* cudaGetDevice reports device 0 for a thread that never chose one, and cudaSetDevice creates the device's
 * primary context. So if the device has none, the thread is left with no current context, as it was. */
static inline gpu_error gpu_restore_device(int index) {
    int (*get_device)(int *device, int ordinal) = NULL;
    int (*get_state)(int device, unsigned *flags, int *is_active) = NULL;
    int (*set_context)(void *context) = NULL;
    int device = 0, is_active = 0;
    unsigned flags = 0;
    if (gpu_find_driver_function("cuDeviceGet", (void *)&get_device) &&
        gpu_find_driver_function("cuDevicePrimaryCtxGetState", (void *)&get_state) &&
        gpu_find_driver_function("cuCtxSetCurrent", (void *)&set_context) &&
        get_device(&device, index) == 0 && get_state(device, &flags, &is_active) == 0 && !is_active)
        return set_context(NULL);
    return gpu_set_device(index);
}

#else

/* hipSetDevice only records the thread's device. */
static inline gpu_error gpu_restore_device(int index) {
    return gpu_set_device(index);
}

#endif
#endif
