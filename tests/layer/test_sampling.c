/* Sobol points, fast normals and exact sums, through the layer's own headers. */
#include "harness.h"

#include <gpu_exact_sum.h>
#include <gpu_normal.h>
#include <gpu_sobol_table.h>

enum { POINTS = 256, DIMENSIONS = 5 };

static double compute_normal_cdf(double z) {
    return erfc(-z / sqrt(2.0)) / 2;
}

typedef struct {
    uint32_t unscrambled, word, other_replicate;
} coordinate;

GPU_KERNEL draw_points(const gpu_sobol_dimension *table, coordinate *coordinates) {
    const uint32_t index = gpu_thread_index();
    const gpu_sobol_point point = gpu_sobol_find_point(table, index);
    for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
        coordinate *output = &coordinates[index * DIMENSIONS + dimension];
        output->unscrambled = gpu_reverse_bits(gpu_sobol_get_reversed(&point, dimension));
        output->word = gpu_sobol_get_word(&point, dimension, gpu_sobol_make_key(7, 0, index));
        output->other_replicate = gpu_sobol_get_word(&point, dimension, gpu_sobol_make_key(7, 1, index));
    }
}

TEST(sobol_points_stratify_every_dimension) {
    gpu_sobol_dimension table[DIMENSIONS], *device_table;
    assert_true(gpu_sobol_fill_table(table, 0, 2) && gpu_sobol_fill_table(table, 2, DIMENSIONS));
    assert_false(gpu_sobol_fill_table(table, 0, GPU_SOBOL_MAX_DIMENSIONS + 1));
    succeed(gpu_malloc(&device_table, sizeof table));
    succeed(gpu_copy_to_device(device_table, table, sizeof table));
    coordinate points[POINTS][DIMENSIONS], *output = (coordinate *)device_zeros(sizeof points);
    succeed(gpu_launch(draw_points, 1, POINTS, NULL, device_table, output));
    fetch_and_free(points, output, sizeof points);
    succeed(gpu_free(device_table));

    /* SciPy's point 100, whose index is its Gray code. */
    const uint32_t expected[] = {0x6a000000, 0x42000000, 0xc6000000};
    for (int dimension = 0; dimension < 3; dimension++)
        assert_int_equal(points[100 ^ 50][dimension].unscrambled, expected[dimension]);
    for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
        int counts[POINTS] = {0};
        for (int index = 0; index < POINTS; index++) {
            assert_int_equal(counts[points[index][dimension].word >> 24]++, 0);
            assert_int_not_equal(points[index][dimension].word, points[index][dimension].other_replicate);
        }
    }
}

typedef struct {
    double uniforms[2], quantiles[2]; /* in single, then in double */
    gpu_normal_pair_double double_pair;
    gpu_normal_pair_float float_pair;
} conversions;

GPU_KERNEL convert_words(conversions *results) {
    const gpu_words words = gpu_philox_block(3, gpu_thread_index(), 0);
    conversions *result = &results[gpu_thread_index()];
    result->uniforms[0] = gpu_word_to_uniform_float(words.x);
    result->uniforms[1] = gpu_word_to_uniform_double(words.x);
    result->quantiles[0] = gpu_word_to_normal_float(words.x);
    result->quantiles[1] = gpu_word_to_normal_double(words.x);
    result->float_pair = gpu_words_to_normals_float(words.x, words.y);
    result->double_pair = gpu_words_to_normals_double(words.x, words.y, words.z);
}

static void assert_polar(double first, double second, double uniform, double half_turns, double tolerance) {
    const double radius = copysign(sqrt(-2 * log(fabs(uniform))), uniform), angle = acos(-1.0) * half_turns;
    assert_true(hypot(first - radius * cos(angle), second - radius * sin(angle)) < tolerance);
}

TEST(fast_normals_match_their_formulas_in_both_precisions) {
    conversions results[POINTS], *output = (conversions *)device_zeros(sizeof results);
    succeed(gpu_launch(convert_words, 1, POINTS, NULL, output));
    fetch_and_free(results, output, sizeof results);
    for (uint32_t index = 0; index < POINTS; index++) {
        const conversions *result = &results[index];
        const gpu_words words = gpu_philox_block(3, index, 0);
        const double uniform = (words.x + 0.5) * 0x1p-32;
        assert_true(fabs(result->uniforms[0] - uniform) < 0x1p-23);
        assert_true(fabs(result->uniforms[1] - uniform) < 0x1p-32);
        assert_true(fabs(compute_normal_cdf(result->quantiles[0]) - uniform) < 1e-6);
        assert_true(fabs(compute_normal_cdf(result->quantiles[1]) - uniform) < 1e-11);
        assert_polar(result->float_pair.first, result->float_pair.second, (int32_t)(words.x | 1) * 0x1p-31,
                     (int32_t)words.y * 0x1p-32, 1e-4);
        const double magnitude = ((words.x >> 12) * 0x1p32 + words.y + 0.5) * 0x1p-52;
        assert_polar(result->double_pair.first, result->double_pair.second,
                     words.x & 0x800 ? -magnitude : magnitude,
                     ((words.x & 0x7ff) * 0x1p32 + words.z) * 0x1p-43 - 0.5, 1e-11);
    }
}

enum { TERMS = 1200 };

/* Large terms of both signs cancel in pairs, and leave TERMS / 3 terms of 2^-60. */
GPU_HOST_FUNCTION double make_term(uint32_t index) {
    const uint32_t word = gpu_philox_block(5, index / 3, 0).x;
    const double large = word * 0.4999;
    return index % 3 == 0 ? large : index % 3 == 1 ? 0x1p-60 : -large;
}

GPU_KERNEL sum_terms(gpu_exact_sum *total) {
    gpu_exact_sum partial = {{0}};
    for (uint32_t index = gpu_block_index() * gpu_block_size() + gpu_thread_index(); index < TERMS;
         index += gpu_grid_size() * gpu_block_size())
        gpu_exact_sum_add(&partial, make_term(index));
    gpu_exact_sum_merge_block(total, &partial);
}

TEST(an_exact_sum_does_not_depend_on_the_grid) {
    const int grids[][2] = {{1, 1}, {3, 50}, {2, 128}};
    gpu_exact_sum merged = {{0}};
    for (int index = 0; index < 3; index++) {
        gpu_exact_sum total, *output = (gpu_exact_sum *)device_zeros(sizeof total);
        succeed(gpu_launch(sum_terms, grids[index][0], grids[index][1], NULL, output));
        fetch_and_free(&total, output, sizeof total);
        assert_true(gpu_exact_sum_to_double(&total) == TERMS / 3.0 * 0x1p-60);
        gpu_exact_sum_merge(&merged, &total);
    }
    gpu_exact_sum_add(&merged, -0x1p-40);
    assert_true(gpu_exact_sum_to_double(&merged) == TERMS * 0x1p-60 - 0x1p-40);
}

TEST(a_term_out_of_range_makes_an_exact_sum_nan) {
    const double terms[] = {0x1p31, -1e300, INFINITY, NAN};
    for (int index = 0; index < 4; index++) {
        gpu_exact_sum sum = {{0}};
        gpu_exact_sum_add(&sum, 0x1p31 - 0.25);
        assert_true(gpu_exact_sum_to_double(&sum) == 0x1p31 - 0.25);
        gpu_exact_sum_add(&sum, terms[index]);
        assert_true(isnan(gpu_exact_sum_to_double(&sum)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sobol_points_stratify_every_dimension),
        cmocka_unit_test(fast_normals_match_their_formulas_in_both_precisions),
        cmocka_unit_test(an_exact_sum_does_not_depend_on_the_grid),
        cmocka_unit_test(a_term_out_of_range_makes_an_exact_sum_nan),
    };
    return RUN_ON_DEVICE(tests);
}
