/* The rounds of the sum through symmetric memory, for more ranks than one GPU can try. */
#include "gpu_symmetric.h"
#include "symmetric/exchange.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_RANKS = 13, WORDS = 300, SUMS = 5 };

typedef struct {
    exchange shared;
    int wrong;
} member;

static member members[MOST_RANKS];
static pthread_barrier_t barrier;
static thread_local member *me;

bool gpu_symmetric_start(void *communicator) {
    me = communicator;
    return true;
}

void gpu_symmetric_stop(void) {}

void *gpu_symmetric_allocate(size_t bytes) {
    return malloc(bytes);
}

void gpu_symmetric_free(void *memory) {
    pthread_barrier_wait(&barrier);
    free(memory);
}

void gpu_symmetric_put(void *target, const void *source, size_t bytes, int rank, gpu_stream stream) {
    (void)stream;
    memcpy(members[rank].shared.memory + ((uint64_t *)target - me->shared.memory), source, bytes);
}

void gpu_symmetric_barrier(gpu_stream stream) {
    (void)stream;
    pthread_barrier_wait(&barrier);
}

static uint64_t word_of(int rank, int sum, int i) {
    uint64_t word = (uint64_t)((rank * SUMS + sum) * WORDS + i + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return word ^ word >> 31;
}

static void *take_part(void *context) {
    member *self = context;
    exchange *shared = &self->shared;
    if (!mc_exchange_start(shared, self))
        abort();
    pthread_barrier_wait(&barrier);
    for (int sum = 0; sum < SUMS; sum++) {
        for (int i = 0; i < WORDS; i++)
            shared->memory[i] = word_of(shared->rank, sum, i);
        self->wrong += mc_exchange_add(shared, WORDS, nullptr) != gpu_success;
        for (int i = 0; i < WORDS; i++) {
            uint64_t total = 0;
            for (int rank = 0; rank < shared->size; rank++)
                total += word_of(rank, sum, i);
            self->wrong += shared->memory[i] != total;
        }
    }
    mc_exchange_stop(shared);
    return nullptr;
}

static void every_rank_gets_every_total(void **state) {
    (void)state;
    for (int size = 1; size <= MOST_RANKS; size++) {
        pthread_t threads[MOST_RANKS];
        pthread_barrier_init(&barrier, nullptr, (unsigned)size);
        for (int rank = 0; rank < size; rank++) {
            members[rank] = (member){.shared = {.rank = rank, .size = size}};
            assert_int_equal(pthread_create(&threads[rank], nullptr, take_part, &members[rank]), 0);
        }
        for (int rank = 0; rank < size; rank++) {
            pthread_join(threads[rank], nullptr);
            assert_int_equal(members[rank].wrong, 0);
        }
        pthread_barrier_destroy(&barrier);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_rank_gets_every_total)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
