/* Random numbers and approximate maths, as a kernel sees them. */
#include "harness.h"

#include <gpu_philox.h>
#include <gpu_rand.h>
#include <string.h>

enum { THREADS = 256, WORDS = 8, DRAWS = 4096 };

static const uint64_t seed = 0x0123456789ABCDEF;

/* Thread t starts t words into a subsequence that needs all 64 bits. */
GPU_KERNEL draw_words(uint64_t key, uint32_t *out) {
    uint64_t thread = gpu_thread_index();
    gpu_rand_state random;
    gpu_rand_init(&random, key, thread << 32 | 7, (1ULL << 34) + thread);
    for (int i = 0; i < WORDS; i++)
        out[thread * WORDS + i] = gpu_rand_word(&random);
}

TEST(every_back_end_draws_the_words_of_philox) {
    uint32_t found[THREADS][WORDS], *out = (uint32_t *)device_zeros(sizeof found);
    succeed(gpu_launch(draw_words, 1, THREADS, NULL, seed, out));
    fetch_and_free(found, out, sizeof found);
    for (uint32_t thread = 0; thread < THREADS; thread++) {
        for (uint32_t i = 0; i < WORDS; i++) {
            gpu_words counter = {(thread + i) / 4, 1, 7, thread}, block = gpu_philox(counter, seed);
            const uint32_t words[4] = {block.x, block.y, block.z, block.w};
            assert_int_equal(found[thread][i], words[(thread + i) % 4]);
        }
    }
}

typedef struct {
    gpu_words words;
    gpu_float4 uniform4, normal4;
    float uniform, normals[2];
    double uniform_double, normal_doubles[2];
} conversions;

/* Thread t starts t words in, so that calls for four words start at every position in a block. */
GPU_KERNEL draw_each_kind(uint64_t key, conversions *results) {
    conversions *result = &results[gpu_thread_index()];
    gpu_rand_state random;
    gpu_rand_init(&random, key, 0, gpu_thread_index());
    result->words = gpu_rand_word4(&random);
    result->uniform4 = gpu_rand_uniform4(&random);
    result->normal4 = gpu_rand_normal4(&random);
    result->uniform = gpu_rand_uniform(&random);
    result->uniform_double = gpu_rand_uniform_double(&random);
    for (int index = 0; index < 2; index++) {
        result->normals[index] = gpu_rand_normal(&random);
        result->normal_doubles[index] = gpu_rand_normal_double(&random);
    }
}

static float to_float(uint32_t word) {
    return (float)word * 0x1p-32F + 0x1p-33F;
}

static double to_double(const uint32_t *words) {
    return (double)(words[0] ^ (uint64_t)words[1] << 21) * 0x1p-53 + 0x1p-54;
}

static void assert_box_muller(double first, double second, double uniform, double turns, double tolerance) {
    const double radius = sqrt(-2 * log(uniform)), angle = 2 * acos(-1.0) * turns;
    assert_true(hypot(first - radius * sin(angle), second - radius * cos(angle)) <= tolerance * radius);
}

TEST(every_back_end_converts_words_alike) {
    conversions results[THREADS], *output = (conversions *)device_zeros(sizeof results);
    succeed(gpu_launch(draw_each_kind, 1, THREADS, NULL, seed, output));
    fetch_and_free(results, output, sizeof results);
    uint32_t stream[THREADS + 24];
    for (uint32_t first = 0; first < THREADS + 24; first += 4) {
        const gpu_words block = gpu_philox_block(seed, 0, first / 4);
        memcpy(&stream[first], &block, sizeof block);
    }
    for (int thread = 0; thread < THREADS; thread++) {
        const conversions *result = &results[thread];
        const uint32_t *words = &stream[thread];
        const float uniforms[4] = {to_float(words[4]), to_float(words[5]), to_float(words[6]),
                                   to_float(words[7])};
        const gpu_float4 normals = result->normal4;
        assert_memory_equal(&result->words, words, sizeof result->words);
        assert_memory_equal(&result->uniform4, uniforms, sizeof uniforms);
        assert_box_muller(normals.x, normals.y, to_float(words[8]), words[9] * 0x1p-32, 2e-6);
        assert_box_muller(normals.z, normals.w, to_float(words[10]), words[11] * 0x1p-32, 2e-6);
        assert_true(result->uniform == to_float(words[12]));
        assert_true(result->uniform_double == to_double(&words[13]));
        assert_box_muller(result->normals[0], result->normals[1], to_float(words[15]), words[16] * 0x1p-32,
                          2e-6);
        assert_box_muller(result->normal_doubles[0], result->normal_doubles[1], to_double(&words[17]),
                          to_double(&words[19]), 4e-15);
    }
}

enum { UNIFORM, UNIFORM_DOUBLE, NORMAL, NORMAL_DOUBLE, LAWS };

GPU_FUNCTION double draw(gpu_rand_state *random, int law) {
    switch (law) {
    case UNIFORM:
        return gpu_rand_uniform(random);
    case UNIFORM_DOUBLE:
        return gpu_rand_uniform_double(random);
    case NORMAL:
        return gpu_rand_normal(random);
    default:
        return gpu_rand_normal_double(random);
    }
}

/* The means of x, its square, its fourth power, and its product with the draw before. */
GPU_KERNEL measure_moments(uint64_t key, int law, double *means) {
    gpu_rand_state random;
    gpu_rand_init(&random, key, gpu_thread_index(), 0);
    double sums[4] = {0, 0, 0, 0}, before = draw(&random, law);
    for (int i = 0; i < DRAWS; i++) {
        double x = draw(&random, law);
        sums[0] += x;
        sums[1] += x * x;
        sums[2] += x * x * x * x;
        sums[3] += x * before;
        before = x;
    }
    for (int i = 0; i < 4; i++) {
        double sum = gpu_block_sum_double(sums[i]);
        if (gpu_thread_index() == 0)
            means[i] = sum / (THREADS * DRAWS);
    }
}

TEST(uniforms_and_normals_have_their_moments) {
    const double exact[2][4] = {{0.5, 1.0 / 3, 0.2, 0.25}, {0, 1, 3, 0}};
    const double variance[2][4] = {{1.0 / 12, 4.0 / 45, 16.0 / 225, 13.0 / 144}, {1, 2, 96, 1}};
    for (int law = 0; law < LAWS; law++) {
        double means[4], *out = (double *)device_zeros(sizeof means);
        succeed(gpu_launch(measure_moments, 1, THREADS, NULL, seed, law, out));
        fetch_and_free(means, out, sizeof means);
        for (int i = 0, row = law >= NORMAL; i < 4; i++)
            assert_true(fabs(means[i] - exact[row][i]) < 5 * sqrt(variance[row][i] / (THREADS * DRAWS)));
    }
}

typedef struct {
    float x, log2, exp2, sqrt, rsqrt, reciprocal, sine, cosine;
    uint32_t reversed;
    double rough_rsqrt, rough_reciprocal;
} values;

GPU_KERNEL evaluate(values *out) {
    values *v = &out[gpu_thread_index()];
    float x = (float)(gpu_thread_index() + 1) / 32;
    v->x = x;
    v->log2 = gpu_fast_log2(x);
    v->exp2 = gpu_fast_exp2(x);
    v->sqrt = gpu_fast_sqrt(x);
    v->rsqrt = gpu_fast_rsqrt(x);
    v->reciprocal = gpu_fast_reciprocal(x);
    v->sine = gpu_fast_sin(0.75F * x - 3);
    v->cosine = gpu_fast_cos(0.75F * x - 3);
    v->rough_rsqrt = gpu_rough_rsqrt(x);
    v->rough_reciprocal = gpu_rough_reciprocal(x);
    v->reversed = gpu_reverse_bits(gpu_float_bits(x));
}

TEST(the_approximations_are_as_close_as_stated) {
    values found[THREADS], *out = (values *)device_zeros(sizeof found);
    succeed(gpu_launch(evaluate, 1, THREADS, NULL, out));
    fetch_and_free(found, out, sizeof found);
    for (const values *v = found; v < found + THREADS; v++) {
        double x = v->x;
        assert_true(fabs(v->log2 - log2(x)) < 0x1p-21 * fmax(1, fabs(log2(x))));
        assert_true(fabs(v->exp2 / exp2(x) - 1) < 0x1p-21);
        assert_true(fabs(v->sqrt / sqrt(x) - 1) < 0x1p-21);
        assert_true(fabs(v->rsqrt * sqrt(x) - 1) < 0x1p-21);
        assert_true(fabs(v->reciprocal * x - 1) < 0x1p-21);
        assert_true(fabs(v->sine - sin(0.75 * x - 3)) < 0x1p-20);
        assert_true(fabs(v->cosine - cos(0.75 * x - 3)) < 0x1p-20);
        assert_true(fabs(v->rough_rsqrt * sqrt(x) - 1) < 0x1p-19);
        assert_true(fabs(v->rough_reciprocal * x - 1) < 0x1p-19);
        assert_int_equal(gpu_reverse_bits(v->reversed), gpu_float_bits(v->x));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_draws_the_words_of_philox),
        cmocka_unit_test(every_back_end_converts_words_alike),
        cmocka_unit_test(uniforms_and_normals_have_their_moments),
        cmocka_unit_test(the_approximations_are_as_close_as_stated),
    };
    return RUN_ON_DEVICE(tests);
}
