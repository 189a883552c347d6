/* What the CPU and GPU baselines share. */
#ifndef BASELINES_COMMON_H
#define BASELINES_COMMON_H

#include "baselines.h"

#include <gpu_qualifiers.h>
#include <stdlib.h>

enum { STEPS = 100, SEED = 1234 };
#define RATE 0.05

/* The range job's Euler step: 1 + rate dt, vol sqrt(dt), the correlation rho, and sqrt(1 - rho^2). */
#define RANGE_GROWTH (1 + RATE / STEPS)
#define RANGE_SHOCK 0.01
#define RANGE_RHO 0.5
#define RANGE_REST 0.8660254037844386

GPU_HOST_FUNCTION void range_step(float *first, float *second, float y, float z) {
    *first *= (float)RANGE_GROWTH + (float)RANGE_SHOCK * y;
    *second *= (float)RANGE_GROWTH + (float)RANGE_SHOCK * ((float)RANGE_RHO * y + (float)RANGE_REST * z);
}

GPU_HOST_FUNCTION bool in_range(float first, float second) {
    return fabsf(first - 1) < 0.1F && fabsf(second - 1) < 0.1F;
}

static inline int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static inline double median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

static inline void set_estimate(baseline *result, double sum, double squares, uint64_t count, double scale) {
    double mean = sum / (double)count;
    result->value = scale * mean;
    result->std_error = scale * sqrt(fmax(squares / (double)count - mean * mean, 0) / (double)count);
}

#endif
