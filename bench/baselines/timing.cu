#include "timing.cuh"

enum { THREADS = 256, WARM_UPS = 3, RUNS = 15 };

#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        gpu_error error = (call);                                                                            \
        if (error != gpu_success)                                                                            \
            return error;                                                                                    \
    } while (0)

struct rig {
    job work;
    int blocks;
    gpu_event start, stop;
};

static __global__ void seed_states(job job) {
    curand_init(SEED, thread_number(), 0, &job.states[thread_number()]);
}

static gpu_error median_ms(const rig *rig, void (*kernel)(job), double *ms) {
    double times[WARM_UPS + RUNS];
    for (double &time : times) {
        float elapsed;
        CHECK(gpu_memset_async(rig->work.sums, 0, 2 * sizeof(double), NULL));
        CHECK(gpu_event_record(rig->start, NULL));
        CHECK(gpu_launch(kernel, rig->blocks, THREADS, NULL, rig->work));
        CHECK(gpu_event_record(rig->stop, NULL));
        CHECK(gpu_event_sync(rig->stop));
        CHECK(gpu_event_elapsed_ms(&elapsed, rig->start, rig->stop));
        time = elapsed;
    }
    *ms = median(times + WARM_UPS, RUNS);
    return gpu_success;
}

static gpu_error measure(rig *rig, void (*kernel)(job), seeding seeding, double scale, baseline *result) {
    int device;
    gpu_device_info info;
    CHECK(gpu_get_device(&device));
    CHECK(gpu_device_describe(device, &info));
    CHECK(gpu_occupancy(&rig->blocks, kernel, THREADS));
    rig->blocks *= info.processors;
    CHECK(gpu_event_create(&rig->start));
    CHECK(gpu_event_create(&rig->stop));

    double sums[2];
    CHECK(gpu_malloc(&rig->work.sums, sizeof sums));
    if (seeding == XORWOW_STATES) {
        CHECK(gpu_malloc(&rig->work.states, sizeof(curandState) * rig->blocks * THREADS));
        CHECK(median_ms(rig, seed_states, &result->setup_ms));
    }
    CHECK(median_ms(rig, kernel, &result->kernel_ms));
    CHECK(gpu_copy_to_host(sums, rig->work.sums, sizeof sums));
    set_estimate(result, sums[0], sums[1], rig->work.samples, scale);
    return gpu_success;
}

baseline time_kernel(void (*kernel)(job), seeding seeding, uint64_t samples, double scale) {
    baseline result = {};
    rig rig = {};
    rig.work.samples = samples;
    rig.work.steps = STEPS;
    gpu_error error = measure(&rig, kernel, seeding, scale, &result);
    if (error != gpu_success)
        result.failure = gpu_error_text(error);

    (void)gpu_free(rig.work.states);
    (void)gpu_free(rig.work.sums);
    if (rig.start)
        (void)gpu_event_destroy(rig.start);
    if (rig.stop)
        (void)gpu_event_destroy(rig.stop);
    return result;
}
