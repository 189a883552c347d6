/* A whole program on the layer alone: an option that pays 1 if two assets both end between 0.9 and 1.1. */
#include <gpu.h>
#include <gpu_rand.h>
#include <stdio.h>
#include <stdlib.h>

enum { PATHS = 1 << 18, STEPS = 100, THREADS = 256, NO_GPU = 77 };

typedef struct {
    float growth, shock, correlation, lower, upper;
} parameters;

static GPU_CONSTANT parameters job;

GPU_KERNEL count_paths_in_range(uint64_t seed, uint64_t *hits) {
    gpu_rand_state random;
    gpu_rand_init(&random, seed, gpu_block_index() * gpu_block_size() + gpu_thread_index(), 0);

    float first = 1, second = 1, rest = sqrtf(1 - job.correlation * job.correlation);
    for (int step = 0; step < STEPS; step += 2) {
        gpu_float4 z = gpu_rand_normal4(&random);
        first *= job.growth + job.shock * z.x;
        second *= job.growth + job.shock * (job.correlation * z.x + rest * z.y);
        first *= job.growth + job.shock * z.z;
        second *= job.growth + job.shock * (job.correlation * z.z + rest * z.w);
    }

    uint32_t sum = gpu_block_sum_u32(fminf(first, second) > job.lower && fmaxf(first, second) < job.upper);
    if (gpu_thread_index() == 0)
        gpu_atomic_add_u64(hits, sum);
}

static void check(gpu_error error) {
    if (error != gpu_success) {
        (void)fprintf(stderr, "%s: %s\n", GPU_BACKEND_NAME, gpu_error_text(error));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    int devices;
    check(gpu_device_count(&devices));
    if (GPU_HAS_DEVICES && devices == 0) {
        (void)fputs("no GPU found\n", stderr);
        return NO_GPU;
    }

    const float rate = 0.05F, vol = 0.1F, dt = 1.0F / STEPS;
    parameters chosen = {1 + rate * dt, vol * sqrtf(dt), 0.5F, 0.9F, 1.1F};
    uint64_t hits = 0, *device_hits;
    check(gpu_copy_to_constant(job, &chosen, sizeof chosen));
    check(gpu_malloc(&device_hits, sizeof hits));
    check(gpu_copy_to_device(device_hits, &hits, sizeof hits));
    check(gpu_launch(count_paths_in_range, PATHS / THREADS, THREADS, NULL, 1234, device_hits));
    check(gpu_copy_to_host(&hits, device_hits, sizeof hits));
    check(gpu_free(device_hits));

    double share = (double)hits / PATHS, discount = expf(-rate);
    printf("%.5f +- %.5f\n", discount * share, discount * sqrt(share * (1 - share) / PATHS));
    return EXIT_SUCCESS;
}
