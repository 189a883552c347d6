/* The kernels of users' payoffs. Each is compiled when a program first needs it, and stays loaded as long as
 * its payoff does. These are safe from many threads. */
#ifndef GPUMC_USER_KERNELS_H
#define GPUMC_USER_KERNELS_H

#include "run/work.h"
#include <gpumc/gpumc.h>

[[nodiscard]] gpumc_status mc_user_cpu_kernels(const program *code, const cpu_kernel_set **set);

/* For these the device must be current. */
typedef struct user_kernel user_module;
[[nodiscard]] gpumc_status mc_user_gpu_module(const program *code, int device, const user_module **module);
gpu_error mc_user_occupancy(const user_module *module, int *blocks_per_processor, int threads);
gpu_error mc_user_get_scratch(const user_module *module, size_t *thread_bytes);

/* If the launch names no memory, `memory` goes to the kernel's constants first. */
[[nodiscard]] gpumc_status mc_user_start(const user_module *module, launch call, const void *memory,
                                         size_t bytes, int blocks, int threads, gpu_stream stream);

void mc_user_kernels_free(struct user_kernel *first);

#endif
