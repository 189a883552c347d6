/* Kernels as a practised CUDA programmer writes them: normals in pairs, and --use_fast_math. */
#include "timing.cuh"

static __global__ void range(job job) {
    curandState random = job.states[thread_number()];
    uint32_t hits = 0;
    for (uint32_t left = my_samples(job); left > 0; left--) {
        float first = 1, second = 1;
        for (int step = 0; step < job.steps; step++) {
            float2 z = curand_normal2(&random);
            range_step(&first, &second, z.x, z.y);
        }
        hits += in_range(first, second);
    }
    report(job, hits, hits);
}

baseline baseline_range_tuned(uint64_t paths) {
    return time_kernel(range, XORWOW_STATES, paths, exp(-RATE));
}

/* Philox needs no set-up, and one call of it fills a pair of doubles. */
static __global__ void range_double(job job) {
    curandStatePhilox4_32_10_t random;
    curand_init(SEED, thread_number(), 0, &random);
    uint32_t hits = 0;
    for (uint32_t left = my_samples(job); left > 0; left--) {
        double first = 1, second = 1;
        for (int step = 0; step < job.steps; step++) {
            double2 z = curand_normal2_double(&random);
            first *= RANGE_GROWTH + RANGE_SHOCK * z.x;
            second *= RANGE_GROWTH + RANGE_SHOCK * (RANGE_RHO * z.x + RANGE_REST * z.y);
        }
        hits += fabs(first - 1) < 0.1 && fabs(second - 1) < 0.1;
    }
    report(job, hits, hits);
}

baseline baseline_range_tuned_double(uint64_t paths) {
    return time_kernel(range_double, NO_STATES, paths, exp(-RATE));
}

static __global__ void pi_random(job job) {
    curandState random = job.states[thread_number()];
    uint32_t hits = 0;
#pragma unroll 10 /* XORWOW's five words then rotate without being moved */
    for (uint32_t left = my_samples(job); left > 0; left--) {
        float x = curand_uniform(&random), y = curand_uniform(&random);
        hits += x * x + y * y <= 1;
    }
    report(job, hits, hits);
}

baseline baseline_pi_random(uint64_t points) {
    return time_kernel(pi_random, XORWOW_STATES, points, 4);
}

constexpr float spot = 100, strike = 100, rate = RATE, dt = 1.0F / STEPS;
constexpr float vol = 0.2F, drift = (rate - vol * vol / 2) * dt;

/* The price on which a call is struck, from one path. */
typedef float path_function(curandState *random, int steps);

GPU_FUNCTION void price_call(job job, path_function *underlying) {
    curandState random = job.states[thread_number()];
    float sum = 0, squares = 0;
    for (uint32_t left = my_samples(job); left > 0; left--) {
        float payoff = fmaxf(underlying(&random, job.steps) - strike, 0);
        sum += payoff;
        squares += payoff * payoff;
    }
    report(job, sum, squares);
}

GPU_FUNCTION float2 two_log_returns(curandState *random) {
    float2 z = curand_normal2(random);
    return make_float2(drift + vol * sqrtf(dt) * z.x, drift + vol * sqrtf(dt) * z.y);
}

GPU_FUNCTION float average_price(curandState *random, int steps) {
    float price = spot, total = 0;
    for (int step = 0; step < steps; step += 2) {
        float2 move = two_log_returns(random);
        total += price *= expf(move.x);
        total += price *= expf(move.y);
    }
    return total / steps;
}

static __global__ void asian(job job) {
    price_call(job, average_price);
}

baseline baseline_asian(uint64_t paths) {
    return time_kernel(asian, XORWOW_STATES, paths, exp(-RATE));
}

GPU_FUNCTION float price_unless_knocked_out(curandState *random, int steps) {
    const float barrier = 90;
    float log_return = 0, lowest = 0;
    for (int step = 0; step < steps; step += 2) {
        float2 move = two_log_returns(random);
        lowest = fminf(lowest, log_return += move.x);
        lowest = fminf(lowest, log_return += move.y);
    }
    return lowest > logf(barrier / spot) ? spot * expf(log_return) : 0;
}

static __global__ void down_and_out(job job) {
    price_call(job, price_unless_knocked_out);
}

baseline baseline_barrier(uint64_t paths) {
    return time_kernel(down_and_out, XORWOW_STATES, paths, exp(-RATE));
}

constexpr float v0 = 0.04F, theta = 0.04F, kappa = 1.5F, xi = 0.5F, rho = -0.7F;

/* Andersen's quadratic-exponential step, which matches the mean and variance of the next variance. */
GPU_FUNCTION float next_variance(float variance, float z) {
    const float decay = expf(-kappa * dt), spread = xi * xi * (1 - decay) / kappa;
    float mean = theta + (variance - theta) * decay;
    float psi = spread * (variance * decay + theta * (1 - decay) / 2) / (mean * mean);
    if (psi <= 1.5F) {
        float ratio = 2 / psi, b_squared = ratio - 1 + sqrtf(ratio * (ratio - 1)),
              root = sqrtf(b_squared) + z;
        return mean / (1 + b_squared) * root * root;
    }
    float chance_above_zero = 2 / (psi + 1), upper_tail = normcdff(-z);
    return upper_tail >= chance_above_zero ? 0
                                           : logf(chance_above_zero / upper_tail) * mean / chance_above_zero;
}

GPU_FUNCTION float heston_price(curandState *random, int steps) {
    const float k0 = (rate - rho * kappa * theta / xi) * dt,
                k1 = (kappa * rho / xi - 0.5F) * dt / 2 - rho / xi;
    const float k2 = k1 + 2 * rho / xi, k3 = (1 - rho * rho) * dt / 2;
    float log_return = 0, variance = v0;
    for (int step = 0; step < steps; step++) {
        float2 z = curand_normal2(random);
        float next = next_variance(variance, z.x);
        log_return += k0 + k1 * variance + k2 * next + sqrtf(k3 * (variance + next)) * z.y;
        variance = next;
    }
    return spot * expf(log_return);
}

static __global__ void heston(job job) {
    price_call(job, heston_price);
}

baseline baseline_heston_qe(uint64_t paths) {
    return time_kernel(heston, XORWOW_STATES, paths, exp(-RATE));
}
