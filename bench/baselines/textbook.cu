/* Kernels as a textbook writes them: one normal a call, and the compiler's default maths. */
#include "timing.cuh"

static __global__ void range(job job) {
    curandState random = job.states[thread_number()];
    uint32_t hits = 0;
    for (uint32_t left = my_samples(job); left > 0; left--) {
        float first = 1, second = 1;
        for (int step = 0; step < job.steps; step++) {
            float y = curand_normal(&random), z = curand_normal(&random);
            range_step(&first, &second, y, z);
        }
        hits += in_range(first, second);
    }
    report(job, hits, hits);
}

baseline baseline_range_textbook(uint64_t paths) {
    return time_kernel(range, XORWOW_STATES, paths, exp(-RATE));
}

static __global__ void pi_midpoint(job job) {
    const double width = 1.0 / job.samples;
    double sum = 0;
    for (uint64_t i = thread_number(); i < job.samples; i += thread_count()) {
        double x = (i + 0.5) * width;
        sum += 1 / (1 + x * x);
    }
    report(job, sum, 0);
}

baseline baseline_pi_midpoint(uint64_t terms) {
    return time_kernel(pi_midpoint, NO_STATES, terms, 4);
}
