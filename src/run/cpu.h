/* Runs work on the CPU's threads. */
#ifndef GPUMC_RUN_CPU_H
#define GPUMC_RUN_CPU_H

#include "run/work.h"
#include <gpumc/gpumc.h>

#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
#define has_avx2 (HAS("avx2") && HAS("fma") && HAS("bmi2"))
#define has_avx512 (has_avx2 && HAS("avx512f") && HAS("avx512vl") && HAS("avx512dq") && HAS("avx512bw"))
#else
#define has_avx2 false
#define has_avx512 false
#endif
#define has_baseline true

const char *mc_cpu_instructions(void);

/* A user's payoff may have to be compiled first. */
[[nodiscard]] gpumc_status mc_cpu_kernels(const program *code, const cpu_kernel_set **set);

/* Adds each item's sums to its tally. */
[[nodiscard]] gpumc_status mc_cpu_run(const work *items, size_t count, int threads, tally *tallies);

#endif
