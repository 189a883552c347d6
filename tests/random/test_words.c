/* Known answers for the generators, and what the engine relies on in their streams. */
#include "kernels/random/vendor_stream.h"
#include "run/sobol_table.h"
#include "tests/layer/harness.h"

static uint32_t first_word(uint64_t seed, uint64_t path) {
    streams tile;
    streams_start(&tile, seed, path);
    return next_word(&tile, 0);
}

TEST(philox_gives_the_answers_of_random123) {
    const gpu_words zeros = gpu_philox((gpu_words){0}, 0);
    assert_memory_equal(&zeros, ((uint32_t[]){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}), sizeof zeros);
    const gpu_words pi =
        gpu_philox((gpu_words){0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822);
    assert_memory_equal(&pi, ((uint32_t[]){0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}), sizeof pi);
}

/* MWC64X is the multiplicative generator modulo A 2^32 - 1, whose state's halves are combined. */
TEST(a_stream_is_mwc64x_from_a_philox_state) {
    const uint64_t multiplier = 4294883355, modulus = (multiplier << 32) - 1;
    uint64_t number = (uint64_t)((0xe169c58d >> 1) + 1) << 32 | 0x6627e8d5;
    streams tile;
    streams_start(&tile, 0, 0);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(next_word(&tile, 0), (uint32_t)(number ^ number >> 32));
        number = (uint64_t)((__uint128_t)number * multiplier % modulus);
    }
}

TEST(a_stream_belongs_to_its_path_and_uses_all_64_bits) {
    streams tile;
    streams_start(&tile, 7, 64);
    for (uint64_t l = 0; l < LANES; l++) {
        const uint32_t word = next_word(&tile, (int)l);
        assert_int_equal(word, first_word(7, 64 + l));
        assert_int_not_equal(word, first_word(7, 64 + l + (1ULL << 32)));
        assert_int_not_equal(word, first_word(7 + (1ULL << 32), 64 + l));
    }
}

TEST(a_vendor_stream_is_the_subsequence_of_its_path) {
    const uint64_t seed = 0x0123456789ABCDEF, first_path = (1ULL << 32) - 5;
    vendor_stream stream;
    start_vendor_stream(&stream, seed, first_path);
    for (uint64_t offset = 0; offset < 10; offset++) {
        lane_words words;
        draw_vendor_words(&stream, words);
        for (uint64_t l = 0; l < LANES; l++) {
            gpu_rand_state expected;
            gpu_rand_init(&expected, seed, first_path + l, offset);
            assert_int_equal(words[l], gpu_rand_word(&expected));
        }
    }
}

static uint32_t sobol_word(uint64_t seed, uint32_t dimension, uint32_t point) {
    scrambles keys;
    scrambles_start(&keys, seed, 0, point);
    const sobol_dimension *table = mc_sobol_table((int)dimension + 1);
    return sobol_scrambled(sobol_reversed(table + dimension, point), dimension, &keys, 0);
}

TEST(every_bit_is_fair_over_nearby_seeds) {
    int streams_set[32] = {0}, points_set[32] = {0};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        const uint32_t word = first_word(seed, 0), point = sobol_word(seed, 0, 0);
        for (int bit = 0; bit < 32; bit++) {
            streams_set[bit] += word >> bit & 1;
            points_set[bit] += point >> bit & 1;
        }
    }
    for (int bit = 0; bit < 32; bit++) {
        assert_in_range(streams_set[bit], 420, 580);
        assert_in_range(points_set[bit], 420, 580);
    }
}

/* From SciPy 1.17's qmc.Sobol(21201, scramble=False, bits=32), whose point n has the index n ^ n >> 1. The
 * hash is of its first 24 direction numbers in every dimension. */
TEST(sobol_points_are_scipys) {
    const sobol_dimension *table = mc_sobol_table(SOBOL_DIMENSIONS);
    const int dimensions[] = {0, 1, 2, 39, 1110, 21200};
    const uint32_t point_100[] = {0x6a000000, 0x42000000, 0xc6000000, 0x22000000, 0x76000000, 0x92000000};
    for (int i = 0; i < 6; i++)
        assert_int_equal(gpu_reverse_bits(sobol_reversed(table + dimensions[i], 100 ^ 50)), point_100[i]);
    uint64_t hash = 0;
    for (int dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++)
        for (int bit = 0; bit < 24; bit++)
            hash = hash * 1000003 + gpu_reverse_bits(sobol_reversed(table + dimension, 1U << bit));
    assert_int_equal(hash, 0xb432f64c76cc3100);
}

TEST(scrambled_points_still_fill_every_box_once) {
    enum { BITS = 10, POINTS = 1 << BITS };
    for (uint64_t seed = 0; seed < 4; seed++) {
        for (int x_bits = 0; x_bits <= BITS; x_bits++) {
            bool filled[POINTS] = {false};
            for (uint32_t point = 0; point < POINTS; point++) {
                const uint64_t x = sobol_word(seed, 0, point), y = sobol_word(seed, 1, point);
                const uint64_t box = x >> (32 - x_bits) << (BITS - x_bits) | y >> (32 - BITS + x_bits);
                assert_false(filled[box]);
                filled[box] = true;
            }
        }
    }
}

/* Else a price would be biased, and the replicates' spread would not show it. */
TEST(a_scrambled_point_is_uniform_in_each_pair_of_dimensions) {
    enum { SEEDS = 4096, SIDE = 8, CELLS = SIDE * SIDE };
    const uint32_t pairs[][2] = {{0, 1}, {1, 2}, {0, 2}, {5, 37}, {3, 4099}};
    for (uint32_t k = 0; k < sizeof pairs / sizeof *pairs; k++) {
        double counts[CELLS] = {0}, chi_square = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++)
            counts[(sobol_word(seed, pairs[k][0], k) >> 29) * SIDE +
                   (sobol_word(seed, pairs[k][1], k) >> 29)]++;
        for (int cell = 0; cell < CELLS; cell++)
            chi_square += pow(counts[cell] - (double)SEEDS / CELLS, 2) * CELLS / SEEDS;
        assert_in_range(chi_square, 25, 120); /* 63 degrees of freedom; each tail is under 2e-5 */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_answers_of_random123),
        cmocka_unit_test(a_stream_is_mwc64x_from_a_philox_state),
        cmocka_unit_test(a_stream_belongs_to_its_path_and_uses_all_64_bits),
        cmocka_unit_test(a_vendor_stream_is_the_subsequence_of_its_path),
        cmocka_unit_test(every_bit_is_fair_over_nearby_seeds),
        cmocka_unit_test(sobol_points_are_scipys),
        cmocka_unit_test(scrambled_points_still_fill_every_box_once),
        cmocka_unit_test(a_scrambled_point_is_uniform_in_each_pair_of_dimensions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
