/* Factors of a correlation matrix are exact, and do not depend on rounding where eigenvalues repeat. */
#include "eigensolver.h"
#include "plan/correlation.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_SIZE = 64, MAX_CELLS = MAX_SIZE * MAX_SIZE, KIND_COUNT = 7 };
static const int sizes[] = {1, 2, 3, 4, 6, 9, 16, 33, MAX_SIZE};

/* All kinds but the last two have repeated eigenvalues. */
static void fill_correlation(int size, int kind, double *matrix) {
    double angles[MAX_SIZE];
    for (int i = 0; i < size; i++)
        angles[i] = 3 * drand48();
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            const double by_kind[KIND_COUNT] = {0,
                                                0.5,
                                                1,
                                                -1 / fmax(size - 1, 1),
                                                i % 2 == j % 2 ? 0.7 : 0.2,
                                                pow(0.8, abs(i - j)),
                                                cos(angles[i] - angles[j])};
            matrix[i * size + j] = i == j ? 1 : by_kind[kind];
        }
}

static void assert_close(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.17g is not %.17g", actual, expected);
}

static void check_eigensystem(int size, const double *matrix, arena *pool) {
    eigensystem system;
    assert_int_equal(mc_compute_eigensystem(size, matrix, pool, &system), GPUMC_OK);
    mc_canonicalize_eigenvectors(&system);
    for (int i = 0; i < size; i++) {
        assert_true(i == 0 || system.values[i] <= system.values[i - 1]);
        for (int j = 0; j < size; j++) {
            double identity = 0, entry = 0;
            for (int k = 0; k < size; k++) {
                const double product = system.vectors[k * size + i] * system.vectors[k * size + j];
                identity += product;
                entry += system.values[k] * product;
            }
            assert_close(identity, i == j, 1e-13);
            assert_close(entry, matrix[i * size + j], 1e-12);
        }
    }
}

static void compute_rotation(int size, const double *matrix, double noise, arena *pool, double *rotation) {
    static double noisy[MAX_CELLS], exposures[MAX_SIZE];
    for (int i = 0; i < size; i++) {
        exposures[i] = 0.2 * (1 + noise * drand48());
        for (int j = 0; j <= i; j++)
            noisy[i * size + j] = noisy[j * size + i] = matrix[i * size + j] + (i != j) * noise * drand48();
    }
    assert_int_equal(mc_sign_by_first_component(size, noisy, pool, exposures), GPUMC_OK);
    assert_int_equal(mc_choose_rotation(size, noisy, exposures, pool, rotation), GPUMC_OK);
}

static void check_rotation_is_stable(int size, const double *matrix, arena *pool) {
    static double expected[MAX_CELLS], actual[MAX_CELLS];
    compute_rotation(size, matrix, 0, pool, expected);
    compute_rotation(size, matrix, 1e-15, pool, actual);
    for (int i = 0; i < size * size; i++)
        assert_close(actual[i], expected[i], 1e-8);
}

static void check_each_matrix(void (*check)(int size, const double *matrix, arena *pool)) {
    static double matrix[MAX_CELLS];
    srand48(1);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int kind = 0; kind < KIND_COUNT; kind++) {
            arena pool = {};
            fill_correlation(sizes[i], kind, matrix);
            check(sizes[i], matrix, &pool);
            mc_arena_free(&pool);
        }
}

static void eigensystems_reproduce_the_matrix(void **) {
    check_each_matrix(check_eigensystem);
}

static void rounding_does_not_change_the_factors(void **) {
    check_each_matrix(check_rotation_is_stable);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(eigensystems_reproduce_the_matrix),
                                       cmocka_unit_test(rounding_does_not_change_the_factors)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
