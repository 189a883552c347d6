/* Indices, atomics, barriers and block sums. */
#include "harness.h"

enum { BLOCKS = 3, ROUNDS = 20 };

typedef struct {
    uint64_t integers[BLOCKS][ROUNDS];
    double reals[BLOCKS][ROUNDS];
} sums;

/* Back-to-back sums share their scratch memory, and the high words must travel too. */
GPU_KERNEL sum_thread_numbers(sums *out) {
    uint64_t number = gpu_thread_index() + 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t integer = gpu_block_sum_u64(number << 2 * round);
        double real = gpu_block_sum_double(0.5 * (double)number + round + gpu_block_index());
        if (gpu_thread_index() == 0) {
            out->integers[gpu_block_index()][round] = integer;
            out->reals[gpu_block_index()][round] = real;
        }
    }
}

static sums sum_with(int threads) {
    sums found, *out = (sums *)device_zeros(sizeof found);
    succeed(gpu_launch(sum_thread_numbers, BLOCKS, threads, NULL, out));
    fetch_and_free(&found, out, sizeof found);
    return found;
}

TEST(one_to_64_sums_to_2080) {
    assert_int_equal(sum_with(64).integers[0][0], 2080);
}

TEST(sums_are_right_for_every_block_size) {
    for (int threads = 1; threads <= 1024; threads++) {
        sums found = sum_with(threads);
        uint64_t triangle = (uint64_t)threads * (threads + 1) / 2;
        for (int block = 0; block < BLOCKS; block++) {
            for (int round = 0; round < ROUNDS; round++) {
                assert_int_equal(found.integers[block][round], triangle << 2 * round);
                assert_true(found.reals[block][round] == 0.5 * (double)triangle + threads * (round + block));
            }
        }
    }
}

GPU_KERNEL GPU_LAUNCH_BOUNDS(128) visit(uint64_t *visits, uint64_t *total) {
    visits[gpu_block_index() * gpu_block_size() + gpu_thread_index()] += gpu_grid_size();
    gpu_atomic_add_u64(total, 1ULL << 33);
}

TEST(every_thread_runs_once_and_no_atomic_add_is_lost) {
    enum { GRID = 37, THREADS = 100, ALL = GRID * THREADS };
    uint64_t visits[ALL + 1], *out = (uint64_t *)device_zeros(sizeof visits);
    succeed(gpu_launch(visit, GRID, THREADS, NULL, out, out + ALL));
    fetch_and_free(visits, out, sizeof visits);
    for (int i = 0; i < ALL; i++)
        assert_int_equal(visits[i], GRID);
    assert_int_equal(visits[ALL], (uint64_t)ALL << 33);
}

GPU_KERNEL mirror(uint32_t *out) {
    GPU_SHARED uint32_t shared[256];
    shared[gpu_thread_index()] = gpu_thread_index();
    gpu_sync_block();
    out[gpu_thread_index()] = shared[gpu_block_size() - 1 - gpu_thread_index()];
}

TEST(a_barrier_works_or_fails_the_launch) {
    uint32_t found[256], *out = (uint32_t *)device_zeros(sizeof found);
    succeed(gpu_launch(mirror, 1, 1, NULL, out));
    gpu_error error = gpu_launch(mirror, 1, 256, NULL, out);
    fetch_and_free(found, out, sizeof found);
    assert_int_equal(error == gpu_success, GPU_HAS_DEVICES);
    for (uint32_t i = 0; i < 256 && error == gpu_success; i++)
        assert_int_equal(found[i], 255 - i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_to_64_sums_to_2080),
        cmocka_unit_test(sums_are_right_for_every_block_size),
        cmocka_unit_test(every_thread_runs_once_and_no_atomic_add_is_lost),
        cmocka_unit_test(a_barrier_works_or_fails_the_launch),
    };
    return RUN_ON_DEVICE(tests);
}
