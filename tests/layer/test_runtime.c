/* Devices, memory, constants, streams, events and errors. */
#include "harness.h"

enum { COUNT = 512 };

static GPU_CONSTANT int factors[2];

GPU_KERNEL GPU_LAUNCH_BOUNDS(128) scale(int *values) {
    for (uint32_t i = gpu_thread_index(); i < COUNT; i += gpu_block_size())
        values[i] = values[i] * factors[0] + factors[1];
}

TEST(the_device_describes_itself) {
    int index = -1;
    size_t free_bytes, total_bytes;
    gpu_device_info info;
    succeed(gpu_set_device(0));
    succeed(gpu_get_device(&index));
    succeed(gpu_device_describe(index, &info));
    succeed(gpu_memory_info(&free_bytes, &total_bytes));
    assert_int_equal(index, 0);
    assert_true(info.name[0] && info.architecture[0] && info.processors > 0);
    assert_true(GPU_HAS_DEVICES ? info.warp_size == 32 || info.warp_size == 64 : info.warp_size == 1);
    assert_int_equal(info.max_threads_per_processor % info.warp_size, 0);
    assert_in_range(free_bytes, 1, total_bytes);
    assert_in_range(info.memory_bytes, total_bytes / 2, total_bytes * 2);
    assert_int_not_equal(gpu_device_describe(1000, &info), gpu_success);
}

TEST(work_on_a_stream_happens_in_order) {
    const int first[2] = {3, 1}, second[2] = {2, -5};
    const size_t bytes = COUNT * sizeof(int);
    int *pinned, *values;
    float ms = -1;
    gpu_stream stream;
    gpu_event start, stop;
    succeed(gpu_malloc_host(&pinned, bytes));
    succeed(gpu_malloc(&values, bytes));
    succeed(gpu_stream_create(&stream));
    succeed(gpu_event_create(&start));
    succeed(gpu_event_create(&stop));
    for (int i = 0; i < COUNT; i++)
        pinned[i] = i;

    succeed(gpu_copy_to_constant(factors, first, sizeof first));
    succeed(gpu_event_record(start, stream));
    succeed(gpu_copy_to_device_async(values, pinned, bytes, stream));
    succeed(gpu_launch(scale, 1, 128, stream, values));
    succeed(gpu_copy_to_constant_async(factors, second, sizeof second, stream));
    succeed(gpu_launch(scale, 1, 128, stream, values));
    succeed(gpu_copy_to_host_async(pinned, values, bytes, stream));
    succeed(gpu_event_record(stop, stream));
    succeed(gpu_event_sync(stop));
    succeed(gpu_event_elapsed_ms(&ms, start, stop));
    assert_true(ms >= 0);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(pinned[i], (3 * i + 1) * 2 - 5);

    succeed(gpu_stream_sync(stream));
    succeed(gpu_event_destroy(start));
    succeed(gpu_event_destroy(stop));
    succeed(gpu_stream_destroy(stream));
    succeed(gpu_free(values));
    succeed(gpu_free_host(pinned));
}

TEST(a_stream_waits_for_an_event_before_a_device_copy) {
    enum { LAUNCHES = 50 };
    const int increment[2] = {1, 1};
    int found[2][COUNT];
    const size_t bytes = sizeof found[0];
    int *values = (int *)device_zeros(bytes), *copies = (int *)device_zeros(sizeof found);
    gpu_stream producer, consumer;
    gpu_event produced;
    succeed(gpu_stream_create(&producer));
    succeed(gpu_stream_create(&consumer));
    succeed(gpu_event_create(&produced));
    succeed(gpu_copy_to_constant(factors, increment, sizeof increment));

    for (int launch = 0; launch < LAUNCHES; launch++)
        succeed(gpu_launch(scale, 1, 32, producer, values));
    succeed(gpu_event_record(produced, producer));
    succeed(gpu_stream_wait_event(consumer, produced));
    succeed(gpu_copy_on_device_async(copies, values, bytes, consumer));
    succeed(gpu_stream_sync(consumer));
    succeed(gpu_copy_on_device(copies + COUNT, copies, bytes));
    fetch_and_free(found, copies, sizeof found);
    for (int index = 0; index < COUNT; index++)
        assert_true(found[0][index] == LAUNCHES && found[1][index] == LAUNCHES);

    succeed(gpu_event_destroy(produced));
    succeed(gpu_stream_destroy(producer));
    succeed(gpu_stream_destroy(consumer));
    succeed(gpu_free(values));
}

TEST(the_suggested_block_size_keeps_to_the_launch_bounds) {
    int threads = 0, blocks = 0;
    succeed(gpu_suggest_block_size(&threads, scale));
    succeed(gpu_occupancy(&blocks, scale, threads));
    assert_in_range(threads, 1, 128);
    assert_true(blocks >= 1);
}

TEST(a_failure_is_reported_once_and_the_next_launch_works) {
    int *values = (int *)device_zeros(COUNT * sizeof(int));
    gpu_error error = gpu_launch(scale, 1, 4096, NULL, values);
    assert_int_not_equal(error, gpu_success);
    assert_string_not_equal(gpu_error_text(error), gpu_error_text(gpu_success));
    assert_int_not_equal(gpu_set_device(1000), gpu_success);
    succeed(gpu_launch(scale, 1, 64, NULL, values));
    succeed(gpu_last_error());
    succeed(gpu_free(values));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_describes_itself),
        cmocka_unit_test(work_on_a_stream_happens_in_order),
        cmocka_unit_test(a_stream_waits_for_an_event_before_a_device_copy),
        cmocka_unit_test(the_suggested_block_size_keeps_to_the_launch_bounds),
        cmocka_unit_test(a_failure_is_reported_once_and_the_next_launch_works),
    };
    return RUN_ON_DEVICE(tests);
}
