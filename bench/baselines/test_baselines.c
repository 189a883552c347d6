/* A baseline is worth timing only if it gets the right answer. */
#include "baselines.h"

#include "tests/layer/harness.h"

/* Not a multiple of any tile or grid. */
enum { PATHS = 200003 };

static const double range_mean = 0.41790150;

static void assert_near(baseline found, double exact, double allowed_bias) {
    if (found.failure)
        fail_msg("%s", found.failure);
    assert_true(found.kernel_ms > 0 && found.std_error < 0.01 * exact);
    assert_true(fabs(found.value - exact) <= 4 * found.std_error + allowed_bias);
}

TEST(the_cpu_peer_prices_the_range_job) {
    assert_near(baseline_range_cpu(PATHS), range_mean, 0);
}

#ifdef BASELINES_HAVE_CURAND
TEST(the_gpu_peers_find_their_values) {
    if (lacks_device())
        skip();
    const uint64_t paths = 41ULL * PATHS;
    assert_near(baseline_range_textbook(paths), range_mean, 0);
    assert_near(baseline_range_tuned(paths), range_mean, 0);
    assert_near(baseline_range_tuned_double(paths), range_mean, 0);
    assert_near(baseline_pi_random(1ULL << 32), M_PI, 0);
    assert_near(baseline_pi_midpoint(paths), M_PI, 1e-12);
    assert_near(baseline_asian(paths), 5.8104, 0.002);      /* sampled with a geometric control, +- 0.0004 */
    assert_near(baseline_barrier(paths), 9.04572, 0);       /* date-by-date quadrature */
    assert_near(baseline_heston_qe(paths), 10.05548, 0.01); /* Fourier integral, which has no time steps */
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_peer_prices_the_range_job),
#ifdef BASELINES_HAVE_CURAND
        cmocka_unit_test(the_gpu_peers_find_their_values),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
