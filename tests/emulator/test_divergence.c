/* The emulator fails a launch whose barriers or shuffles diverge, and accepts uniform control flow. */
#include "tests/layer/harness.h"

enum {
    UNIFORM,
    BARRIER_IN_ONE_BRANCH,
    BARRIER_IN_EACH_BRANCH,
    BARRIER_AFTER_RETURN,
    UNEQUAL_TRIP_COUNTS,
    REDUCTION_IN_EACH_BRANCH,
    SHUFFLE_IN_ONE_BRANCH,
    VOTE_IN_32_LANES
};

GPU_KERNEL synchronise(int pattern) {
    const uint32_t thread = gpu_thread_index();
    switch (pattern) {
    case UNIFORM:
        for (uint32_t turn = 0; turn < gpu_block_index(); turn++)
            gpu_sync_block();
        if (thread < 32)
            gpu_group_read(1, 0);
        gpu_block_sum_u32(1);
        break;
    case BARRIER_IN_ONE_BRANCH:
        if (thread == 0)
            gpu_sync_block();
        break;
    case BARRIER_IN_EACH_BRANCH:
        if (thread < 64)
            gpu_sync_block();
        else
            gpu_sync_block();
        break;
    case BARRIER_AFTER_RETURN:
        if (thread == 100)
            return;
        gpu_sync_block();
        break;
    case UNEQUAL_TRIP_COUNTS:
        for (uint32_t index = thread; index < 200; index += gpu_block_size())
            gpu_sync_block();
        break;
    case REDUCTION_IN_EACH_BRANCH:
        if (thread < 64)
            gpu_block_sum_u32(1);
        else
            gpu_block_sum_u32(2);
        break;
    case SHUFFLE_IN_ONE_BRANCH:
        if (thread % 2)
            gpu_shuffle_u32(1, 1);
        break;
    default:
        if (thread < 32)
            gpu_ballot(true);
    }
}

static gpu_error launch_pattern(int pattern) {
    return gpu_launch(synchronise, 3, 128, NULL, pattern);
}

TEST(a_divergent_barrier_fails_the_launch) {
    for (int pattern = BARRIER_IN_ONE_BRANCH; pattern <= REDUCTION_IN_EACH_BRANCH; pattern++) {
        assert_int_equal(launch_pattern(pattern), EMULATOR_DIVERGENT_BARRIER);
        succeed(launch_pattern(UNIFORM));
    }
}

TEST(a_divergent_shuffle_fails_the_launch) {
    assert_int_equal(launch_pattern(SHUFFLE_IN_ONE_BRANCH), EMULATOR_DIVERGENT_SHUFFLE);
}

TEST(assuming_32_lanes_fails_only_with_64) {
    assert_int_equal(launch_pattern(VOTE_IN_32_LANES),
                     warpSize == 32 ? hipSuccess : EMULATOR_DIVERGENT_SHUFFLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_divergent_barrier_fails_the_launch),
        cmocka_unit_test(a_divergent_shuffle_fails_the_launch),
        cmocka_unit_test(assuming_32_lanes_fails_only_with_64),
    };
    return RUN_ON_DEVICE(tests);
}
