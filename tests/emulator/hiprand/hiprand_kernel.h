/* hipRAND's Philox generator, from the layer's own. */
#ifndef EMULATOR_HIPRAND_KERNEL_H
#define EMULATOR_HIPRAND_KERNEL_H

#include <gpu_rand_cpu.h>
#include <hip/hip_runtime.h>

typedef gpu_cpu_rand_generator hiprandStatePhilox4_32_10_t;

#define hiprand_init gpu_cpu_rand_init
#define hiprand gpu_cpu_rand

static inline uint4 hiprand4(hiprandStatePhilox4_32_10_t *state) {
    return {hiprand(state), hiprand(state), hiprand(state), hiprand(state)};
}

#endif
