/* A launch's scratch memory stays within its share of the device, and every item keeps a block. */
#include "run/launch_limits.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static constexpr size_t GIB = 1 << 30;
static constexpr size_t BLOCK_SCRATCH_BYTES = (size_t)256 * 12288;

static void max_blocks_follows_the_memory(void **unused) {
    (void)unused;
    assert_int_equal(mc_get_max_blocks(64 * GIB, BLOCK_SCRATCH_BYTES, 220), 660);
    assert_int_equal(mc_get_max_blocks(8 * GIB, BLOCK_SCRATCH_BYTES, 220), 85);
    assert_int_equal(mc_get_max_blocks(GIB / 64, BLOCK_SCRATCH_BYTES, 220), 1);
    assert_int_equal(mc_get_max_blocks(8 * GIB, 0, 220), INT32_MAX);
}

static void launches_are_contiguous_and_within_max_blocks(void **unused) {
    (void)unused;
    enum { ITEM_COUNT = 40 };
    unsigned seed = 1;
    for (uint32_t max_blocks = 1; max_blocks < 3000; max_blocks++) {
        work_item items[ITEM_COUNT] = {};
        uint32_t requested[ITEM_COUNT];
        for (int i = 0; i < ITEM_COUNT; i++)
            items[i].blocks = requested[i] = 1 + (uint32_t)rand_r(&seed) % 100;
        mc_split_launches(items, ITEM_COUNT, max_blocks);
        uint32_t end_block = 0;
        for (int i = 0; i < ITEM_COUNT; i++) {
            assert_int_equal(items[i].blocks, requested[i] < max_blocks ? requested[i] : max_blocks);
            assert_int_equal(items[i].first_block, end_block + items[i].blocks <= max_blocks ? end_block : 0);
            end_block = items[i].first_block + items[i].blocks;
            assert_true(end_block <= max_blocks);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(max_blocks_follows_the_memory),
                                       cmocka_unit_test(launches_are_contiguous_and_within_max_blocks)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
