/* The GPU kernels of one precision, source of numbers and asset capacity. The build names the set KERNEL_SET.
 */
#include "kernels/gpu_block_work.h"
#if WALK == WALK_WITH_TWINS
#include "kernels/twins/gpu_block_work.h"
#endif

/* The models and payoffs that get kernels of their own. A job takes the first that fits. */
// clang-format off
#define FOR_ONE_ASSET(X) \
    X(lognormal, pi_points) X(lognormal, basket) X(lognormal, asian) \
    X(lognormal, barrier) X(lognormal, lookback) X(lognormal, autocall) X(lognormal, any) \
    X(heston, basket) X(heston, any) X(local_vol, basket) X(local_vol, any)
// clang-format on

/* An extra set has only the common kernels for its count of assets. Other jobs go on to a wider set. */
#ifndef IS_EXTRA_SET
#define IS_EXTRA_SET 0
#endif

#if WALK == WALK_WITH_TWINS
#define SPECIALISED SPECIALISED_TWINS
#elif WALK != WALK_TO_END && IS_EXTRA_SET
#define SPECIALISED(X) X(lognormal, exercise) X(heston, exercise)
#elif WALK != WALK_TO_END && DRAW == DRAW_IN_ORDER && REAL_BITS == 32 && ASSET_CAPACITY == 1
#define SPECIALISED(X) X(lognormal, exercise)
#elif WALK != WALK_TO_END
#define SPECIALISED(X)
#elif DRAW == DRAW_FROM_VENDOR && ASSET_CAPACITY == 1
#define SPECIALISED(X) X(lognormal, pi_points) X(lognormal, any)
#elif DRAW == DRAW_FROM_VENDOR && ASSET_CAPACITY == 2
#define SPECIALISED(X) X(euler, range) X(lognormal, range)
#elif DRAW == DRAW_FROM_VENDOR
#define SPECIALISED(X)
#elif ASSET_CAPACITY == 1 && DRAW == DRAW_IN_ORDER
#define SPECIALISED(X) X(lognormal, pi_midpoint) FOR_ONE_ASSET(X)
#elif ASSET_CAPACITY == 1
#define SPECIALISED(X) X(lognormal, asian_residual) X(heston, asian) X(heston, barrier) FOR_ONE_ASSET(X)
#elif ASSET_CAPACITY == 2 && DRAW == DRAW_IN_ORDER
#define SPECIALISED(X) X(euler, range) X(lognormal, range) X(lognormal, any)
#elif IS_EXTRA_SET && REAL_BITS == 64
#define SPECIALISED(X) X(lognormal, any)
#elif IS_EXTRA_SET && DRAW == DRAW_BY_BRIDGE
#define SPECIALISED(X) X(lognormal, any) X(heston, any) X(local_vol, any)
#elif ASSET_CAPACITY > 2
#define SPECIALISED(X) X(lognormal, any) X(heston, any)
#else
#define SPECIALISED(X) X(lognormal, any)
#endif

#if IS_EXTRA_SET
#define KERNELS SPECIALISED
#else
#define KERNELS(X) SPECIALISED(X) X(any, any)
#endif

#define JOIN(a, b) a##_##b
#define JOINED(a, b) JOIN(a, b)
#define NAME(model, payoff) JOINED(KERNEL_SET, model##_##payoff)

typedef struct __attribute__((aligned(JOB_ALIGNMENT))) {
    char bytes[CONSTANT_BYTES];
} constant_memory;

static GPU_CONSTANT constant_memory constants;

#define DEFINE_KERNEL(model, payoff)                                                                         \
    GPU_KERNEL WALK_BOUNDS(model##_model, payoff##_payoff) NAME(model, payoff)(launch work) {                \
        run_block(work.memory ? work.memory : constants.bytes, &work, model##_model, payoff##_payoff);       \
    }                                                                                                        \
    static gpu_error model##_##payoff##_occupancy(int *blocks, int threads) {                                \
        return gpu_occupancy(blocks, NAME(model, payoff), threads);                                          \
    }                                                                                                        \
    static gpu_error model##_##payoff##_start(const launch *work, int blocks, int threads, gpu_stream on) {  \
        return gpu_launch(NAME(model, payoff), blocks, threads, on, *work);                                  \
    }
KERNELS(DEFINE_KERNEL)

static gpu_error fill_constants(const void *bytes, size_t size, gpu_stream stream) {
    return gpu_copy_to_constant_async(constants, bytes, size, stream);
}

#define AS_ENTRY(model, payoff)                                                                              \
    {model##_model, payoff##_payoff, (const void *)NAME(model, payoff), model##_##payoff##_occupancy,        \
     model##_##payoff##_start},

GPU_EXTERN_C const gpu_kernel_set *KERNEL_SET(void) {
    static const gpu_kernel kernels[] = {KERNELS(AS_ENTRY)};
    static const gpu_kernel_set set = {kernels, sizeof kernels / sizeof *kernels, fill_constants};
    return &set;
}
