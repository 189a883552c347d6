/* Runs a function of the kernels over an array: in a loop if this file is compiled as C, else on the GPU. */
#ifndef TESTS_ON_DEVICE_H
#define TESTS_ON_DEVICE_H

#include "tests/layer/harness.h"

#include <stdio.h>
#include <string.h>

/* Given `name(type *item, uint32_t index)`, defines `name_all(type *items, uint32_t count)`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#if GPU_DEVICE_CODE
#define RUN_HERE RUN_ON_DEVICE
#define OVER_ARRAY(name, type)                                                                               \
    GPU_KERNEL GPU_LAUNCH_BOUNDS(128) name##_kernel(type *items, uint32_t count) {                           \
        const uint32_t index = gpu_block_index() * gpu_block_size() + gpu_thread_index();                    \
        if (index < count)                                                                                   \
            name(items + index, index);                                                                      \
    }                                                                                                        \
    static void name##_all(type *items, uint32_t count) {                                                    \
        type *copy;                                                                                          \
        succeed(gpu_malloc(&copy, count * sizeof *items));                                                   \
        succeed(gpu_copy_to_device(copy, items, count * sizeof *items));                                     \
        succeed(gpu_launch(name##_kernel, (count + 127) / 128, 128, NULL, copy, count));                     \
        fetch_and_free(items, copy, count * sizeof *items);                                                  \
    }
#else
#define RUN_HERE(tests) cmocka_run_group_tests(tests, NULL, NULL)
#define OVER_ARRAY(name, type)                                                                               \
    static void name##_all(type *items, uint32_t count) {                                                    \
        for (uint32_t index = 0; index < count; index++)                                                     \
            name(items + index, index);                                                                      \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* Prints the figure, so that a run of the tests also measures it. */
static inline bool is_at_most(const char *what, double found, double limit) {
    print_message("%-52s %9.2e (at most %.2e)%s\n", what, found, limit, found <= limit ? "" : " TOO LARGE");
    return found <= limit;
}

/* Unlike fmax, it keeps a NaN. */
static inline double worse(double worst, double miss) {
    return worst >= miss || worst != worst ? worst : miss;
}

static inline long double exact_cdf(long double z) {
    return erfcl(-z / sqrtl(2)) / 2;
}

static inline long double exact_density(long double z) {
    return expl(-z * z / 2) / sqrtl(2 * acosl(-1));
}

#endif
