/* Memory does not grow with the path count. A program of its own, so that the peak is this job's. */
#include "support.h"

#include <sys/resource.h>

static constexpr double MOST_BYTES = 64e6;

static double peak_host_bytes(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return 1024.0 * (double)usage.ru_maxrss;
}

static double free_device_bytes(void) {
    size_t free_bytes = 0, total_bytes = 0;
    if (on_gpu)
        succeed(gpu_memory_info(&free_bytes, &total_bytes));
    return (double)free_bytes;
}

/* What the vendor's runtime takes just to start is not the engine's. */
TEST(the_two_asset_job_holds_under_64_megabytes) {
    const double device_before = free_device_bytes(), host_before = peak_host_bytes();
    price(TWO_ASSET_JOB " precision=single threads=2 paths=%g", on_gpu ? 2e9 : 2e5);
    price(TWO_ASSET_JOB " precision=single threads=2 steps=1 paths=%g", on_gpu ? 1e11 : 2e7);
    const double host = peak_host_bytes() - host_before, device = device_before - free_device_bytes();
    print_message("%.1f MB on the host, %.1f MB on the device\n", host / 1e6, device / 1e6);
    assert_true(host < MOST_BYTES && device < MOST_BYTES);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_asset_job_holds_under_64_megabytes),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
