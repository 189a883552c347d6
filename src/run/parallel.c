#include "run/parallel.h"

#include "run/watch.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_THREADS = 1024, STACK_BYTES = 8 << 20 };

typedef struct {
    atomic_size_t next;
    size_t count;
    void (*body)(void *, size_t);
    void *context;
    watch *watched;
} loop;

static void *take_turns(void *argument) {
    loop *shared = argument;
    mc_watch_swap(shared->watched);
    for (size_t i = shared->next++; i < shared->count; i = shared->next++)
        shared->body(shared->context, i);
    return nullptr;
}

int mc_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void mc_parallel_for(size_t count, int threads, void (*body)(void *, size_t), void *context) {
    loop shared = {.count = count, .body = body, .context = context, .watched = mc_watch_current()};
    pthread_t workers[MOST_THREADS];
    size_t started = 0;
    if (threads > 1 && count > 1) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        /* If a thread cannot start, the others do its share. */
        while (started + 1 < (size_t)threads && started + 1 < count && started < MOST_THREADS &&
               pthread_create(&workers[started], &attributes, take_turns, &shared) == 0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    take_turns(&shared);
    while (started > 0)
        mc_watch_join(workers[--started]);
}

double mc_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
