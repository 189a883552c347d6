/* The moments and tails of the normals that a path draws, by Box-Muller and by the quantile. */
#define DRAW DRAW_IN_ORDER
#define ASSET_CAPACITY 1
#include "kernels/random/sampler.h"
#include "on_device.h"

/* 1e11 draws on a GPU, and 1.2e7 on a CPU. A batch is a thread's or a tile's paths. */
#if GPU_DEVICE_CODE
enum { BATCHES = 1 << 17, ROUNDS = 16, PATHS_A_LANE = 480 };
#else
enum { BATCHES = 64, ROUNDS = 1, PATHS_A_LANE = 60 };
#endif
enum { STEPS = 100, POWERS = 6, EDGES = 6, LAGS = 3 };

typedef struct {
    bool by_quantile;
    uint32_t round;
    double powers[POWERS];
    double above[EDGES], below[EDGES], near_zero; /* counts past 1, 2 ... and past -1, -2 ... */
    double products[LAGS], square_products[LAGS]; /* with the draws just before, which may share words */
} batch;

#define NEAR_ZERO 0x1p-10

GPU_FUNCTION void add_draw(batch *sums, double z, double *earlier) {
    double power = 1;
    GPU_UNROLL
    for (int k = 0; k < POWERS; k++)
        sums->powers[k] += power *= z;
    GPU_UNROLL
    for (int k = 0; k < EDGES; k++) {
        sums->above[k] += z > k + 1;
        sums->below[k] += z < -k - 1;
    }
    sums->near_zero += fabs(z) < NEAR_ZERO;
    GPU_UNROLL
    for (int k = LAGS - 1; k >= 0; k--) {
        sums->products[k] += z * earlier[k];
        sums->square_products[k] += (z * z - 1) * (earlier[k] * earlier[k] - 1);
        earlier[k] = k ? earlier[k - 1] : z;
    }
}

GPU_FUNCTION void draw(batch *out, uint32_t index) {
    batch sums = *out;
    job header;
    header.seed = 0;
    tile t;
    t.job = &header;
    t.assets = 1;
    double earlier[LANES][LAGS] = {{0}};
    for (int path = 0; path < PATHS_A_LANE; path++) {
        source from;
        from.first_path = (((uint64_t)sums.round * BATCHES + index) * PATHS_A_LANE + path) * LANES;
        sampler s;
        sampler_start(&s, &from, &t);
        for (int step = 0; step < STEPS; step++) {
            step_normals z;
            lane_reals weight;
            if (sums.by_quantile)
                sampler_normal(&s, &from, 0, z.of[0]);
            else
                sampler_step(&s, &from, &t, 1, step % 4, &z, weight);
            for (int l = 0; l < LANES; l++)
                add_draw(&sums, z.of[0][l], earlier[l]);
        }
    }
    *out = sums;
}
OVER_ARRAY(draw, batch)

static batch batches[BATCHES];
static const double draws = (double)BATCHES * ROUNDS * PATHS_A_LANE * LANES * STEPS;

/* `first` is a field of batch 0. The 2 allows for counts too small to be normal. */
static bool has_mean(const char *what, int k, const double *first, double mean, double variance) {
    long double sum = 0;
    for (size_t i = 0; i < BATCHES; i++)
        sum += *(const double *)((const char *)first + i * sizeof(batch));
    char name[64];
    snprintf(name, sizeof name, "%s %d: miss of the mean", what, k);
    return is_at_most(name, fabs((double)(sum / draws - mean)), 4.5 * sqrt(variance / draws) + 2 / draws);
}

static bool has_chance(const char *what, int k, const double *first, double chance) {
    return has_mean(what, k, first, chance, chance * (1 - chance));
}

static double normal_moment(int power) {
    double moment = power % 2 == 0;
    for (int factor = power - 1; factor > 1; factor -= 2)
        moment *= factor;
    return moment;
}

static void check_law(bool by_quantile) {
    memset(batches, 0, sizeof batches);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < BATCHES; i++) {
            batches[i].by_quantile = by_quantile;
            batches[i].round = round;
        }
        draw_all(batches, BATCHES);
    }
    print_message("%.3g draws\n", draws);
    bool right = has_chance("near", 0, &batches->near_zero, (double)(1 - 2 * exact_cdf(-NEAR_ZERO)));
    for (int k = 1; k <= POWERS; k++)
        right &= has_mean("power", k, &batches->powers[k - 1], normal_moment(k),
                          normal_moment(2 * k) - normal_moment(k) * normal_moment(k));
    for (int k = 1; k <= EDGES; k++) {
        right &= has_chance("above", k, &batches->above[k - 1], (double)exact_cdf(-k));
        right &= has_chance("below", -k, &batches->below[k - 1], (double)exact_cdf(-k));
    }
    for (int k = 1; k <= LAGS; k++) {
        right &= has_mean("product at lag", k, &batches->products[k - 1], 0, 1);
        right &= has_mean("product of squares at lag", k, &batches->square_products[k - 1], 0, 4);
    }
    assert_true(right);
}

TEST(box_muller_gives_independent_normals) {
    check_law(false);
}

TEST(the_quantile_gives_independent_normals) {
    check_law(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(box_muller_gives_independent_normals),
                                       cmocka_unit_test(the_quantile_gives_independent_normals)};
    return RUN_HERE(tests);
}
