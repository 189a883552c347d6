/* Grids of several dimensions, dynamic shared memory and atomics. */
#include "harness.h"

typedef struct {
    gpu_dim3 thread, block, block_size, grid_size;
    uint32_t visit_count;
} thread_record;

GPU_KERNEL record_indices(thread_record *records) {
    const gpu_dim3 block = gpu_get_block_index_3d(), grid_size = gpu_get_grid_size_3d();
    const uint32_t block_rank = block.x + grid_size.x * (block.y + grid_size.y * block.z);
    thread_record *record = &records[block_rank * gpu_get_thread_count() + gpu_get_thread_rank()];
    record->thread = gpu_get_thread_index_3d();
    record->block = block;
    record->block_size = gpu_get_block_size_3d();
    record->grid_size = grid_size;
    gpu_atomic_add_u32(&record->visit_count, 1);
}

TEST(each_thread_of_a_3d_grid_runs_once) {
    enum { THREADS = 5 * 3 * 2, BLOCKS = 2 * 4 * 3 };
    const gpu_dim3 block_size = {5, 3, 2}, grid_size = {2, 4, 3};
    thread_record records[BLOCKS * THREADS], *output = (thread_record *)device_zeros(sizeof records);
    succeed(gpu_launch_3d(record_indices, grid_size, block_size, 0, NULL, output));
    fetch_and_free(records, output, sizeof records);
    for (uint32_t index = 0; index < BLOCKS * THREADS; index++) {
        const uint32_t thread = index % THREADS, block = index / THREADS;
        const thread_record expected = {{thread % 5, thread / 5 % 3, thread / 15},
                                        {block % 2, block / 2 % 4, block / 8},
                                        block_size,
                                        grid_size,
                                        1};
        assert_memory_equal(&records[index], &expected, sizeof expected);
    }
}

TEST(an_empty_or_oversized_dimension_fails_the_launch) {
    const gpu_dim3 one = {1, 1, 1}, empty = {1, 0, 1}, oversized = {32, 32, 2};
    thread_record *output = NULL;
    assert_int_not_equal(gpu_launch_3d(record_indices, empty, one, 0, NULL, output), gpu_success);
    assert_int_not_equal(gpu_launch_3d(record_indices, one, empty, 0, NULL, output), gpu_success);
    assert_int_not_equal(gpu_launch_3d(record_indices, one, oversized, 0, NULL, output), gpu_success);
}

GPU_KERNEL reverse_rows(double *rows, uint32_t row_length) {
    double *shared = (double *)gpu_get_dynamic_shared(), *row = rows + (size_t)gpu_block_index() * row_length;
    for (uint32_t index = gpu_thread_index(); index < row_length; index += gpu_block_size())
        shared[index] = row[index];
    gpu_sync_block();
    for (uint32_t index = gpu_thread_index(); index < row_length; index += gpu_block_size())
        row[index] = shared[row_length - 1 - index];
}

TEST(dynamic_shared_memory_may_exceed_48_kib) {
    enum { ROWS = 2, ROW_LENGTH = 7000 };
    static double rows[ROWS * ROW_LENGTH];
    for (int index = 0; index < ROWS * ROW_LENGTH; index++)
        rows[index] = index;
    double *device_rows;
    succeed(gpu_malloc(&device_rows, sizeof rows));
    succeed(gpu_copy_to_device(device_rows, rows, sizeof rows));
    succeed(gpu_set_max_dynamic_shared(reverse_rows, sizeof rows / ROWS));
    succeed(gpu_launch_3d(reverse_rows, gpu_make_dim3(ROWS, 1, 1),
                          gpu_make_dim3(GPU_HAS_DEVICES ? 128 : 1, 1, 1), sizeof rows / ROWS, NULL,
                          device_rows, ROW_LENGTH));
    fetch_and_free(rows, device_rows, sizeof rows);
    for (int row = 0; row < ROWS; row++)
        for (int index = 0; index < ROW_LENGTH; index++)
            assert_true(rows[row * ROW_LENGTH + index] == (row + 1) * ROW_LENGTH - 1 - index);
}

enum { ATOMIC_BLOCKS = 3, ATOMIC_THREADS = 70, ATOMIC_COUNT = ATOMIC_BLOCKS * ATOMIC_THREADS };

typedef struct {
    double double_sum, double_min, double_max;
    float float_sum, float_min, float_max;
    uint32_t owner, winner_count;
    uint32_t float_returns[ATOMIC_COUNT], double_returns[ATOMIC_COUNT]; /* how often each old sum came back */
} atomic_result;

GPU_KERNEL update_atomically(atomic_result *result) {
    const uint32_t index = gpu_block_index() * gpu_block_size() + gpu_thread_index();
    const float value = index == 9 ? NAN : (float)(index * 11 % ATOMIC_COUNT) - 50;
    gpu_atomic_add_u32(&result->float_returns[(int)(2 * gpu_atomic_add_float(&result->float_sum, 0.5F))], 1);
    gpu_atomic_add_u32(&result->double_returns[(int)gpu_atomic_add_double(&result->double_sum, 1 + 0x1p-40)],
                       1);
    gpu_atomic_min_float(&result->float_min, value);
    gpu_atomic_max_float(&result->float_max, value);
    gpu_atomic_min_double(&result->double_min, value - 0x1p-40);
    gpu_atomic_max_double(&result->double_max, value + 0x1p-40);
    gpu_memory_fence();
    if (gpu_atomic_compare_exchange_u32(&result->owner, 0, index + 1) == 0)
        gpu_atomic_add_u32(&result->winner_count, gpu_atomic_load_u32(&result->owner) == index + 1);
}

TEST(atomics_lose_no_update_and_return_the_old_value) {
    atomic_result result, *output = (atomic_result *)device_zeros(sizeof result);
    succeed(gpu_launch(update_atomically, ATOMIC_BLOCKS, ATOMIC_THREADS, NULL, output));
    fetch_and_free(&result, output, sizeof result);
    assert_true(result.float_sum == 0.5F * ATOMIC_COUNT);
    assert_true(result.double_sum == (1 + 0x1p-40) * ATOMIC_COUNT);
    assert_true(result.float_min == -50 && result.float_max == ATOMIC_COUNT - 51);
    assert_true(result.double_min == -50 - 0x1p-40 && result.double_max == ATOMIC_COUNT - 51 + 0x1p-40);
    assert_int_equal(result.winner_count, 1);
    for (int index = 0; index < ATOMIC_COUNT; index++)
        assert_true(result.float_returns[index] == 1 && result.double_returns[index] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_of_a_3d_grid_runs_once),
        cmocka_unit_test(an_empty_or_oversized_dimension_fails_the_launch),
        cmocka_unit_test(dynamic_shared_memory_may_exceed_48_kib),
        cmocka_unit_test(atomics_lose_no_update_and_return_the_old_value),
    };
    return RUN_ON_DEVICE(tests);
}
