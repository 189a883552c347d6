/* What Box-Muller's shortcuts can do to a price: few bits, short polynomials, and the GPU's approximations.
 *
 * Each draw is set beside the exact normal of a point taken at random in the cell that its words stand for.
 */
#include "kernels/random/box_muller.h"
#include "on_device.h"

#include <gpu_philox.h>

enum { PAIRS = 1 << 18, BINS = 96 };
#define BIN_WIDTH 0.125

typedef struct {
    uint32_t radius, angle,
        more; /* the angle's offset in single precision, the radius's low bits in double */
    double z[2];
} pair;

GPU_FUNCTION void transform(pair *p, uint32_t index) {
#if REAL_BITS == 32
    const normal_pair z = gpu_angle_to_normals_float(
        p->radius, grid_angle(p->angle, index & 1, angle_offset(p->more)), index & 2);
#else
    (void)index;
    const normal_pair z = gpu_words_to_normals_double(p->radius, p->more, p->angle);
#endif
    p->z[0] = z.first;
    p->z[1] = z.second;
}
OVER_ARRAY(transform, pair)

static pair pairs[PAIRS];

static void exact_pair(uint32_t index, long double along_radius, long double along_angle, long double *z) {
    const pair *p = &pairs[index];
#if REAL_BITS == 32
    const long double uniform = fabsl(((int32_t)p->radius + along_radius) / 0x1p31L);
    const int cell = index & 1 ? (int)(p->angle & 0xffff) - 0x8000 : (int32_t)p->angle >> 16;
    const long double half_turns = (cell + (p->more + along_angle) / 0x1p32L) / 0x1p16L;
    const int sign = (int32_t)p->radius < 0 ? -1 : 1;
#else
    const long double uniform = ((p->radius >> 12) * 0x1p32L + p->more + along_radius) / 0x1p52L;
    const long double half_turns = ((p->radius & 0x7ff) * 0x1p32L + p->angle + along_angle) / 0x1p43L - 0.5L;
    const int sign = p->radius & 0x800 ? -1 : 1;
#endif
    const long double radius = sign * sqrtl(-2 * logl(uniform));
    z[0] = radius * cosl(acosl(-1) * half_turns);
    z[1] = radius * sinl(acosl(-1) * half_turns);
}

static gpu_words words_of(uint32_t index, uint64_t seed) {
    const gpu_words counter = {index, 0, 0, 0};
    return gpu_philox(counter, seed);
}

/* A payoff of slope 1 moves by at most the mean distance. A digital changes only on the draws that cross its
 * strike, whose chance is the density there times the mean distance there. */
TEST(no_call_or_digital_moves_by_much) {
    for (uint32_t i = 0; i < PAIRS; i++) {
        const gpu_words words = words_of(i, 1);
        pairs[i].radius = words.x, pairs[i].angle = words.y, pairs[i].more = words.z;
    }
    transform_all(pairs, PAIRS);
    double distance = 0, crossings[BINS] = {0}, most_crossings = 0;
    for (uint32_t i = 0; i < PAIRS; i++) {
        const gpu_words within = words_of(i, 2);
        long double exact[2];
        exact_pair(i, (within.x + 0.5L) / 0x1p32L, (within.y + 0.5L) / 0x1p32L, exact);
        for (int k = 0; k < 2; k++) {
            const double share = fabs((double)(pairs[i].z[k] - exact[k])) / (2 * PAIRS);
            distance += share;
            crossings[(int)(exact[k] / BIN_WIDTH + BINS / 2.0)] += share / BIN_WIDTH;
        }
    }
    for (int bin = 0; bin < BINS; bin++)
        most_crossings = worse(most_crossings, crossings[bin]);
    const bool single = REAL_BITS == 32;
    bool right = is_at_most("effect on a payoff of slope 1", distance, single ? 1e-6 : 1e-12);
    right &= is_at_most("effect on a digital", most_crossings, single ? 5e-7 : 1e-12);
    assert_true(right);
}

TEST(the_end_words_give_finite_normals) {
    const uint32_t ends[] = {0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFF80, 0xFFFFFFFF};
    const uint32_t count = 6 * 6 * 6;
    for (uint32_t i = 0; i < count; i++)
        pairs[i].radius = ends[i % 6], pairs[i].angle = ends[i / 6 % 6], pairs[i].more = ends[i / 36];
    transform_all(pairs, count);
    double largest = 0;
    for (uint32_t i = 0; i < count; i++)
        largest = worse(largest, hypot(pairs[i].z[0], pairs[i].z[1]));
    assert_true(fabs(largest - (REAL_BITS == 32 ? 6.555 : 8.572)) < 0.01);
}

#if REAL_BITS == 32
/* A path's angles share the offset of their grid, so they are not quite independent. A digital that wants
 * each of n pairs inside a wedge feels that most, with a wedge of about 1 - 2 / n of the circle. */
TEST(the_shared_offset_hardly_ties_the_pairs_of_a_path) {
    enum { OFFSETS = 128, ANGLES = 1 << 17, WEDGES = 4 };
    const double pair_counts[WEDGES] = {2, 10, 50, 100};
    double cosines[WEDGES], chances[WEDGES] = {0}, joint_chances[WEDGES] = {0};
    for (int w = 0; w < WEDGES; w++)
        cosines[w] = cos(M_PI * (1 - 1.9 / pair_counts[w]));
    for (uint32_t offset = 0; offset < OFFSETS; offset++) {
        for (uint32_t angle = 0; angle < ANGLES; angle++)
            pairs[angle] =
                (pair){angle >> 16 << 31 | 1 << 30, angle << 16 | (angle & 0xffff), offset << 25, {0, 0}};
        transform_all(pairs, ANGLES);
        const double radius = sqrt(2 * M_LN2);
        for (int w = 0; w < WEDGES; w++) {
            int inside = 0;
            for (int angle = 0; angle < ANGLES; angle++)
                inside += pairs[angle].z[0] > radius * cosines[w];
            chances[w] += (double)inside / ANGLES / OFFSETS;
            joint_chances[w] += pow((double)inside / ANGLES, pair_counts[w]) / OFFSETS;
        }
    }
    double worst = 0;
    for (int w = 0; w < WEDGES; w++) {
        assert_true(fabs(chances[w] - (1 - 1.9 / pair_counts[w])) < 1e-5);
        worst = worse(worst, fabs(joint_chances[w] - pow(chances[w], pair_counts[w])));
    }
    assert_true(is_at_most("effect on a digital on up to 200 normals", worst, 2e-7));
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#if REAL_BITS == 32
        cmocka_unit_test(the_shared_offset_hardly_ties_the_pairs_of_a_path),
#endif
        cmocka_unit_test(no_call_or_digital_moves_by_much),
        cmocka_unit_test(the_end_words_give_finite_normals)};
    return RUN_HERE(tests);
}
