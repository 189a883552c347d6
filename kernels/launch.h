/* What the engine hands to the drivers. */
#ifndef GPUMC_LAUNCH_H
#define GPUMC_LAUNCH_H

#include "gpu.h"
#include "kernels/catalogue.h"
#include "kernels/random/sobol.h"
#include "kernels/tally.h"

enum { MOST_BLOCK_THREADS = 256, CONSTANT_BYTES = 16384, MOST_OUTPUTS = 200 };

/* Paths of one job. They start on a point, and cross no multiple of TALLY_POINTS points. */
typedef struct {
    uint64_t first_path, end_path;
    uint32_t job; /* its place in the launch's memory, in units of JOB_ALIGNMENT */
    uint32_t first_block, blocks, first_tally;
} work_item;

typedef struct {
    const char *memory; /* items, then jobs; NULL if they are in __constant__ memory */
    uint32_t first_item, item_count;
    tally *tallies; /* zeroed */
    const sobol_dimension *sobol;
} launch;

/* The other kernels leave out the code for events. */
GPU_FUNCTION bool takes_events(int walk, int model, int payoff) {
    return model == any_model || ((walk == WALK_TO_END || walk == WALK_WITH_TWINS) && payoff == any_payoff);
}

#if !GPU_RUNTIME_COMPILED

/* It takes jobs of this model and payoff; any_model and any_payoff take all. */
typedef struct {
    int model, payoff;
    const void *function;
    gpu_error (*occupancy)(int *blocks_per_processor, int threads);
    gpu_error (*start)(const launch *work, int blocks, int threads, gpu_stream stream);
} gpu_kernel;

/* One compilation of gpu_driver.c. */
typedef struct {
    const gpu_kernel *kernels;
    size_t kernel_count;
    gpu_error (*fill_constants)(const void *bytes, size_t size, gpu_stream stream);
} gpu_kernel_set;

/* One compilation of cpu_driver.c. */
typedef struct {
    bool (*takes)(const job *j);
    void (*run)(const job *j, uint64_t first_path, uint64_t end_path, const sobol_dimension *sobol,
                tally *sums);
    /* One tile: values[lane], and prices[step][asset][lane]. */
    void (*record)(const job *j, uint64_t first_path, const sobol_dimension *sobol, double *values,
                   double *prices);
} cpu_kernel_set;

#endif
#endif
