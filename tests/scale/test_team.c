/* The engine's side of a team, with threads for processes. */
#include <gpumc/gpumc.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MOST_RANKS = 70, MOST_WORDS = 4096, TRADES = 2 };

typedef struct {
    const char *paths, *device;
    gpumc_team team;
    gpumc_status status;
    char message[256];
    gpumc_result rows[TRADES];
    size_t longest_sum;
} member;

static member members[MOST_RANKS];
static pthread_barrier_t barrier;
static uint64_t *offered[MOST_RANKS];

static int sum(uint64_t *words, size_t count, void *context) {
    member *self = context;
    uint64_t total[MOST_WORDS] = {0};
    if (count > MOST_WORDS)
        abort();
    self->longest_sum = count > self->longest_sum ? count : self->longest_sum;
    offered[self->team.rank] = words;
    pthread_barrier_wait(&barrier);
    for (int rank = 0; rank < self->team.size; rank++)
        for (size_t i = 0; i < count; i++)
            total[i] += offered[rank][i];
    pthread_barrier_wait(&barrier);
    memcpy(words, total, count * sizeof *words);
    return 0;
}

static void *price(void *context) {
    member *self = context;
    gpumc_book *book = gpumc_book_new();
    for (int row = 0; row < TRADES; row++)
        gpumc_book_add(book,
                       (const char *const[]){"payoff", row ? "asian" : "european", "type", "put", "spot",
                                             "100", "strike", "100", "maturity", "1", "rate", "0.05", "vol",
                                             "0.2", row ? "fixings" : nullptr, "2", nullptr});
    gpumc_options *options = gpumc_options_new();
    gpumc_options_set(options, "paths", self->paths);
    gpumc_options_set(options, "device", self->device);
    gpumc_options_set(options, "sampler", "pseudo");
    gpumc_options_set(options, "threads", "1");
    gpumc_options_set_team(options, self->team.size ? &self->team : nullptr);
    gpumc_results *results;
    self->status = gpumc_price(book, options, &results);
    snprintf(self->message, sizeof self->message, "%s", gpumc_error());
    for (size_t row = 0; results && row < TRADES; row++)
        self->rows[row] = *gpumc_results_row(results, row);
    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
    return nullptr;
}

static void enlist(int size, const char *paths) {
    for (int rank = 0; rank < size; rank++)
        members[rank] = (member){paths, "cpu", .team = {rank, size, rank, size, sum, &members[rank]}};
}

static void run_team(int size) {
    pthread_t threads[MOST_RANKS];
    pthread_barrier_init(&barrier, nullptr, (unsigned)size);
    for (int rank = 0; rank < size; rank++)
        assert_int_equal(pthread_create(&threads[rank], nullptr, price, &members[rank]), 0);
    for (int rank = 0; rank < size; rank++)
        pthread_join(threads[rank], nullptr);
    pthread_barrier_destroy(&barrier);
}

static void every_rank_has_the_lone_bits(void **state) {
    (void)state;
    const char *counts[] = {"2", "33", "1000", "1100003"};
    const int sizes[] = {1, 2, 3, 7};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        member alone = {.paths = counts[c], .device = "cpu"};
        price(&alone);
        assert_int_equal(alone.status, GPUMC_OK);
        for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
            enlist(sizes[s], counts[c]);
            run_team(sizes[s]);
            for (int rank = 0; rank < sizes[s]; rank++)
                for (int row = 0; row < TRADES; row++) {
                    const gpumc_result *got = &members[rank].rows[row], *wanted = &alone.rows[row];
                    assert_int_equal(got->paths, strtoull(counts[c], nullptr, 10));
                    assert_true(got->price == wanted->price && got->std_error == wanted->std_error);
                }
        }
    }
}

static void a_merge_does_not_grow_with_the_paths(void **state) {
    (void)state;
    enlist(2, "1000");
    run_team(2);
    const size_t few = members[0].longest_sum;
    enlist(2, "3e6");
    run_team(2);
    assert_in_range(members[0].longest_sum, 1, few);
}

static void all_get_the_first_failure(void **state) {
    (void)state;
    enlist(MOST_RANKS, "64");
    members[66].device = members[68].device = "1000";
    run_team(MOST_RANKS);
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        assert_int_not_equal(members[rank].status, GPUMC_OK);
        assert_int_equal(members[rank].status, members[66].status);
        assert_non_null(strstr(members[rank].message, "rank 66: --device"));
    }
}

static void different_work_is_noticed(void **state) {
    (void)state;
    enlist(3, "1000");
    members[1].paths = "2000";
    run_team(3);
    for (int rank = 0; rank < 3; rank++) {
        assert_int_equal(members[rank].status, GPUMC_FAILED);
        assert_non_null(strstr(members[rank].message, "disagree"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_rank_has_the_lone_bits),
                                       cmocka_unit_test(a_merge_does_not_grow_with_the_paths),
                                       cmocka_unit_test(all_get_the_first_failure),
                                       cmocka_unit_test(different_work_is_noticed)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
