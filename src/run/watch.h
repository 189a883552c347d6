/* Lets long work on the host, on any thread, learn that the caller wants it to stop. */
#ifndef GPUMC_RUN_WATCH_H
#define GPUMC_RUN_WATCH_H

#include <gpumc/gpumc.h>
#include <pthread.h>

typedef struct {
    const gpumc_options *options;
    const gpumc_progress *state;
    pthread_t caller; /* only this thread runs the options' callback */
    double next_call;
    _Atomic bool stopped;
} watch;

/* Makes a watch this thread's, and returns the one it had, for mc_watch_swap to put back. `state` is what the
 * callback is shown. */
watch *mc_watch_start(watch *new_watch, const gpumc_options *options, const gpumc_progress *state);

/* Gives this thread a watch, or nullptr for none, and returns the one it had. mc_parallel_for passes it on.
 */
watch *mc_watch_swap(watch *next);
watch *mc_watch_current(void);

/* GPUMC_INTERRUPTED from the moment that the callback asks to stop. */
[[nodiscard]] gpumc_status mc_watch_check(void);

/* These wait as pthread's do, and keep checking meanwhile. */
void mc_watch_join(pthread_t thread);
void mc_watch_lock(pthread_mutex_t *lock);

#endif
