/* Times the C API on a job that is written as text, such as "payoff=asian,spot=100,paths=1e6". */
#ifndef GPUMC_BENCH_TIMED_JOB_H
#define GPUMC_BENCH_TIMED_JOB_H

#include <gpumc/gpumc.h>

typedef struct {
    double milliseconds; /* the median of warm calls */
    double value, std_error, bias;
    uint64_t paths;
    uint32_t steps;
    const char *precision;
} timing;

/* Beside columns and options there are "pi=METHOD", and "book=N" for N trades of many kinds. Exits on a
 * failure. */
timing time_job(const char *text);

#endif
