/* The layer as the plain C compiler sees it, on any back end and with or without a GPU. */
#include "harness.h"

#include <gpu_philox.h>
#include <gpu_rand.h>

/* The known answers published with Random123. */
TEST(philox_gives_the_published_words) {
    const struct {
        gpu_words counter;
        uint64_t key;
        gpu_words words;
    } known[] = {
        {{0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{~0U, ~0U, ~0U, ~0U}, ~0ULL, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         0x299f31d0a4093822,
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        gpu_words words = gpu_philox(known[i].counter, known[i].key);
        assert_memory_equal(&words, &known[i].words, sizeof words);
    }
}

TEST(bit_casts_follow_ieee_754) {
    assert_int_equal(gpu_float_bits(-1.5F), 0xBFC00000);
    assert_int_equal(gpu_double_bits(-1.5), 0xBFF8000000000000);
    assert_true(gpu_bits_float(0x3E800000) == 0.25F);
    assert_true(gpu_bits_double(0x3FD0000000000000) == 0.25);
}

TEST(reversal_mirrors_each_bit) {
    gpu_rand_state random;
    gpu_rand_init(&random, 1, 0, 0);
    for (int i = 0; i < 1000; i++) {
        uint32_t word = gpu_rand_word(&random), reversed = gpu_reverse_bits(word);
        for (int bit = 0; bit < 32; bit++)
            assert_int_equal(word >> bit & 1, reversed >> (31 - bit) & 1);
    }
}

TEST(counting_devices_needs_no_driver) {
    int count = -1;
    succeed(gpu_device_count(&count));
    assert_in_range(count, 0, GPU_HAS_DEVICES ? 1024 : 0);
}

TEST(outside_a_launch_there_is_one_thread) {
    assert_int_equal(GPU_DEVICE_CODE, 0);
    assert_int_equal(gpu_block_index() + gpu_thread_index(), 0);
    assert_int_equal(gpu_grid_size() * gpu_block_size(), 1);
    assert_int_equal(gpu_block_sum_u64(5), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_published_words),
        cmocka_unit_test(bit_casts_follow_ieee_754),
        cmocka_unit_test(reversal_mirrors_each_bit),
        cmocka_unit_test(counting_devices_needs_no_driver),
        cmocka_unit_test(outside_a_launch_there_is_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
