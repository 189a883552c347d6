/* The API's frames of points. */
#include <gpumc/points.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* The frame is exactly as long as it should be, so that a sanitizer sees any write past it. */
static uint64_t make(const char *device, size_t count, const char *seed, const char *threads, uint64_t frame,
                     gpumc_point *into) {
    char paths[24];
    snprintf(paths, sizeof paths, "%zu", count);
    const char *settings[][2] = {{"paths", paths}, {"seed", seed}, {"threads", threads}, {"device", device}};
    gpumc_options *options = gpumc_options_new();
    for (int i = 0; i < 4; i++)
        assert_int_equal(gpumc_options_set(options, settings[i][0], settings[i][1]), GPUMC_OK);
    gpumc_points *points;
    assert_int_equal(gpumc_points_new(options, &points), GPUMC_OK);
    gpumc_options_free(options);
    uint64_t inside = 0;
    assert_int_equal(gpumc_points_make(points, frame, into, &inside), GPUMC_OK);
    gpumc_points_free(points);
    return inside;
}

static void check_marks_and_counts(const char *device) {
    const size_t counts[] = {1, 31, 33, 257, 4096, 4097, 100003};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        gpumc_point *points = calloc(counts[c], sizeof *points);
        uint64_t inside = make(device, counts[c], "3", "2", c, points), marked = 0;
        for (size_t i = 0; i < counts[c]; i++) {
            double radius = hypot(points[i].x, points[i].y) / 0x1p31;
            assert_true(radius > 0);
            assert_true(points[i].y & 1 ? radius < 1 + 1e-6 : radius > 1 - 1e-6);
            marked += points[i].y & 1;
        }
        assert_int_equal(marked, inside);
        assert_true(fabs((double)inside - M_PI / 4 * (double)counts[c]) < 2 * sqrt((double)counts[c]));
        free(points);
    }
}

static void marks_and_counts_are_right_at_any_size(void **state) {
    (void)state;
    check_marks_and_counts("cpu");
    if (gpumc_gpu_count() > 0)
        check_marks_and_counts("gpu");
}

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(gpumc_point));
}

static void no_point_comes_twice(void **state) {
    (void)state;
    enum { COUNT = 10000, FRAMES = 4 };
    static gpumc_point all[2 * FRAMES * COUNT];
    const uint64_t frames[FRAMES] = {0, 1, 2, UINT64_C(1) << 32};
    for (int i = 0; i < 2 * FRAMES; i++)
        make("cpu", COUNT, i < FRAMES ? "0" : "1", "1", frames[i % FRAMES], all + i * COUNT);
    qsort(all, sizeof all / sizeof *all, sizeof *all, by_bytes);
    for (size_t i = 1; i < sizeof all / sizeof *all; i++)
        assert_int_not_equal(by_bytes(&all[i - 1], &all[i]), 0);
}

static void threads_change_nothing(void **state) {
    (void)state;
    enum { COUNT = 30000 };
    static gpumc_point one[COUNT], three[COUNT];
    assert_int_equal(make("cpu", COUNT, "1", "1", 5, one), make("cpu", COUNT, "1", "3", 5, three));
    assert_memory_equal(one, three, sizeof one);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(marks_and_counts_are_right_at_any_size),
                                       cmocka_unit_test(no_point_comes_twice),
                                       cmocka_unit_test(threads_change_nothing)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
