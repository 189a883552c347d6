/* The two-asset job and pi. */
#include "support.h"

static constexpr double EULER_MEAN = 0.41790150;
static constexpr double EXACT_MEAN = 0.41797023376;

/* Of a digital, which pays its discounted cash or nothing. */
static void assert_exact_moments(quote q, double mean) {
    const double error = sqrt(mean * (exp(-0.05) - mean) / (double)q.paths);
    assert_agrees(q, mean, 5e-9);
    assert_near(q.error, error, error * (1e-5 + 2 / sqrt((double)q.paths)));
    assert_true(q.bias < 0.1 * q.error || q.paths > 9600000);
}

TEST(the_job_has_its_exact_mean_and_error) {
    const char *const ways[] = {"precision=single", "precision=double", "precision=single sampler=vendor",
                                "precision=double sampler=vendor"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        const double paths = on_gpu ? 9600000 : i < 2 ? 200003 : 20003;
        const quote q = price(TWO_ASSET_JOB " %s paths=%.0f", ways[i], paths);
        assert_int_equal(q.paths, paths);
        assert_int_equal(q.steps, 100);
        assert_exact_moments(q, EULER_MEAN);
        if (on_gpu)
            assert_near(q.error, 0.00015237, 2e-8);
        assert_exact_moments(price(TWO_ASSET_JOB " scheme=exact steps=1 %s paths=%.0f", ways[i], 20 * paths),
                             EXACT_MEAN);
    }
}

/* The two means differ by 7e-5. */
TEST(the_scheme_is_told_from_the_exact_law) {
    const quote exact =
        price("payoff=range spot=1,1 vol=0.1,0.1 correlation=0.5 rate=0.05 maturity=1 lower=0.9 "
              "upper=1.1 tol=1e-7");
    assert_agrees(exact, EXACT_MEAN, 1e-11);
    if (!on_gpu)
        return;
    assert_exact_moments(price(TWO_ASSET_JOB " precision=single paths=1e10"), EULER_MEAN);
    assert_exact_moments(price(TWO_ASSET_JOB " precision=double paths=4e9"), EULER_MEAN);
}

/* Both the error that is stated, and the one that is made. */
TEST(the_error_falls_as_one_over_root_n) {
    enum { SEEDS = 100 };
    for (int paths = 64; paths <= (on_gpu ? 1 << 22 : 1 << 12); paths *= 4) {
        const double expected = sqrt(EULER_MEAN * (exp(-0.05) - EULER_MEAN) / paths);
        double stated = 0, squared_miss = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            const quote q = price(TWO_ASSET_JOB " precision=single paths=%d seed=%d", paths, paths + seed);
            stated += q.error / SEEDS;
            squared_miss += pow(q.price - EULER_MEAN, 2) / SEEDS;
        }
        assert_near(stated / expected, 1, 0.04);
        assert_near(sqrt(squared_miss) / expected, 1, 4 / sqrt(2 * SEEDS));
    }
}

static gpumc_pi_result pi_by(const char *method, const char *more, uint64_t samples) {
    gpumc_options *options = new_options(written("paths=%.0f %s", (double)samples, more).text);
    gpumc_pi_result result;
    if (gpumc_pi(method, options, &result) != GPUMC_OK)
        fail_msg("%s", gpumc_error());
    gpumc_options_free(options);
    assert_int_equal(result.samples, samples);
    assert_near(result.estimate, M_PI, 4.5 * result.std_error);
    return result;
}

TEST(random_points_find_pi) {
    const char *const ways[] = {"precision=single", "precision=double", "precision=single sampler=vendor",
                                "precision=double sampler=vendor"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        const uint64_t samples = on_gpu ? (1ULL << 34) + 1001 : 10000019;
        const double error = sqrt(M_PI * (4 - M_PI) / (double)samples);
        assert_near(pi_by("random", ways[i], samples).std_error, error, 0.002 * error);
    }
}

TEST(sobol_points_find_it_sooner) {
    const uint64_t samples = 1ULL << (on_gpu ? 34 : 24);
    assert_true(pi_by("sobol", "", samples).std_error < 0.1 * sqrt(M_PI * (4 - M_PI) / (double)samples));
}

TEST(the_midpoint_rule_finds_it_to_the_last_digits) {
    assert_near(pi_by("midpoint", "", on_gpu ? (1ULL << 33) + 7 : 10000019).estimate, M_PI, 1e-14);
    for (uint64_t samples = 3; samples < 300000; samples = 5 * samples + 2) {
        const double width = 1 / (double)samples;
        assert_near(pi_by("midpoint", "", samples).estimate, M_PI + width * width / 12,
                    pow(width, 6) + 1e-14);
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_job_has_its_exact_mean_and_error),
        cmocka_unit_test(the_scheme_is_told_from_the_exact_law),
        cmocka_unit_test(the_error_falls_as_one_over_root_n),
        cmocka_unit_test(random_points_find_pi),
        cmocka_unit_test(sobol_points_find_it_sooner),
        cmocka_unit_test(the_midpoint_rule_finds_it_to_the_last_digits),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
