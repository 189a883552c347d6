/* A parallel loop. Threads live for one call, so nothing outlasts it or breaks across fork(). */
#ifndef GPUMC_RUN_PARALLEL_H
#define GPUMC_RUN_PARALLEL_H

#include <stddef.h>

int mc_core_count(void);

/* Calls body(context, i) for each i below `count`, on up to `threads` threads, the caller's among them. */
void mc_parallel_for(size_t count, int threads, void (*body)(void *context, size_t i), void *context);

double mc_seconds(void);

#endif
