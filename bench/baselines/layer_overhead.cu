/* Times the kernel of examples/layer/range_option.c beside the same kernel in plain CUDA. */
#define main run_example
#include "../../examples/layer/range_option.c"
#undef main

#include <algorithm>

enum { RUN_COUNT = 31 };

static __global__ void count_in_plain_cuda(uint64_t seed, uint64_t *hits) {
    curandStatePhilox4_32_10_t random;
    curand_init(seed, blockIdx.x * blockDim.x + threadIdx.x, 0, &random);

    float first = 1, second = 1, rest = sqrtf(1 - job.correlation * job.correlation);
    for (int step = 0; step < STEPS; step += 2) {
        float4 z = curand_normal4(&random);
        first *= job.growth + job.shock * z.x;
        second *= job.growth + job.shock * (job.correlation * z.x + rest * z.y);
        first *= job.growth + job.shock * z.z;
        second *= job.growth + job.shock * (job.correlation * z.z + rest * z.w);
    }

    int sum = __syncthreads_count(fminf(first, second) > job.lower && fmaxf(first, second) < job.upper);
    if (threadIdx.x == 0)
        atomicAdd((unsigned long long *)hits, (unsigned long long)sum);
}

static void print_median_time(const char *name, void (*kernel)(uint64_t, uint64_t *), int path_count) {
    float times[RUN_COUNT];
    uint64_t hits, *device_hits;
    gpu_event start, stop;
    check(gpu_malloc(&device_hits, sizeof hits));
    check(gpu_event_create(&start));
    check(gpu_event_create(&stop));
    for (float &time : times) {
        check(gpu_memset_async(device_hits, 0, sizeof hits, NULL));
        check(gpu_event_record(start, NULL));
        check(gpu_launch(kernel, path_count / THREADS, THREADS, NULL, 1234, device_hits));
        check(gpu_event_record(stop, NULL));
        check(gpu_event_sync(stop));
        check(gpu_event_elapsed_ms(&time, start, stop));
    }
    check(gpu_copy_to_host(&hits, device_hits, sizeof hits));
    check(gpu_free(device_hits));
    check(gpu_event_destroy(start));
    check(gpu_event_destroy(stop));
    std::sort(times, times + RUN_COUNT);
    printf("%-10s %8d paths %8.4f ms %8lu in range\n", name, path_count, times[RUN_COUNT / 2], hits);
}

int main(void) {
    const int status = run_example(); /* it also sets the constants */
    if (status != EXIT_SUCCESS)
        return status;
    for (int path_count : {(int)PATHS, 9600000}) {
        print_median_time("layer", count_paths_in_range, path_count);
        print_median_time("plain CUDA", count_in_plain_cuda, path_count);
    }
    return EXIT_SUCCESS;
}
