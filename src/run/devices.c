/* The API's questions about this build and its devices. */
#include "error.h"
#include "input/options.h"
#include "run/cpu.h"
#include "run/gpu_context.h"
#include "run/parallel.h"

#include <pthread.h>
#include <unistd.h>

const char *gpumc_version(void) {
    return GPUMC_VERSION;
}

const char *gpumc_backend(void) {
    return GPU_BACKEND_NAME;
}

int gpumc_gpu_count(void) {
    int count = 0;
    (void)mc_gpu_count(&count);
    return count;
}

/* The vendors' query takes a millisecond, and every run names its device. */
static gpumc_status describe_gpu(int index, gpumc_device *device) {
    static gpumc_device known[MAX_DEVICES];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    gpumc_status status = GPUMC_OK;
    pthread_mutex_lock(&lock);
    gpumc_device *entry = &known[index];
    gpu_device_info info;
    if (!entry->processors &&
        (status = mc_gpu_check(gpu_device_describe(index, &info), "describing itself")) == GPUMC_OK) {
        (void)snprintf(entry->name, sizeof entry->name, "%.127s", info.name);
        (void)snprintf(entry->architecture, sizeof entry->architecture, "%s", info.architecture);
        entry->processors = info.processors;
        entry->memory_bytes = info.memory_bytes;
    }
    *device = *entry;
    pthread_mutex_unlock(&lock);
    return status;
}

gpumc_status gpumc_device_describe(int index, gpumc_device *device) {
    if (index == GPUMC_CPU) {
        *device = (gpumc_device){.name = "cpu", .processors = mc_core_count()};
        device->memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
        (void)snprintf(device->architecture, sizeof device->architecture, "%s", mc_cpu_instructions());
        return GPUMC_OK;
    }
    if (index < 0 || index >= gpumc_gpu_count() || index >= MAX_DEVICES)
        return mc_fail(GPUMC_INVALID, "there is no GPU %d", index);
    return describe_gpu(index, device);
}
