#include "run/watch.h"

#include "error.h"
#include "input/options.h"
#include "run/parallel.h"

#include <errno.h>
#include <time.h>

static constexpr double SECONDS_BETWEEN_CALLS = 0.05;

static thread_local watch *current;

watch *mc_watch_start(watch *new_watch, const gpumc_options *options, const gpumc_progress *state) {
    *new_watch = (watch){options, state, pthread_self(), mc_seconds() + SECONDS_BETWEEN_CALLS, false};
    return mc_watch_swap(new_watch);
}

watch *mc_watch_swap(watch *next) {
    watch *before = current;
    current = next;
    return before;
}

watch *mc_watch_current(void) {
    return current;
}

static bool is_stopped(void) {
    watch *w = current;
    if (!w || !w->options->progress)
        return false;
    if (!w->stopped && pthread_equal(w->caller, pthread_self()) && mc_seconds() >= w->next_call) {
        current = nullptr; /* the callback may start a run of its own */
        w->stopped = w->options->progress(w->state, w->options->progress_context) != 0;
        current = w;
        w->next_call = mc_seconds() + SECONDS_BETWEEN_CALLS;
    }
    return w->stopped;
}

gpumc_status mc_watch_check(void) {
    return is_stopped() ? mc_fail(GPUMC_INTERRUPTED, "interrupted") : GPUMC_OK;
}

static const struct timespec *soon(struct timespec *time) {
    const long second = 1000000000;
    clock_gettime(CLOCK_REALTIME, time);
    const long nanoseconds = time->tv_nsec + (long)(SECONDS_BETWEEN_CALLS * (double)second);
    *time = (struct timespec){time->tv_sec + nanoseconds / second, nanoseconds % second};
    return time;
}

void mc_watch_join(pthread_t thread) {
    for (struct timespec limit; pthread_timedjoin_np(thread, nullptr, soon(&limit)) == ETIMEDOUT;)
        (void)is_stopped();
}

void mc_watch_lock(pthread_mutex_t *lock) {
    for (struct timespec limit; pthread_mutex_timedlock(lock, soon(&limit)) == ETIMEDOUT;)
        (void)is_stopped();
}
