/* kernels/maths against the C library's long double functions. */
#include "kernels/maths/normal.h"
#include "on_device.h"

#include <float.h>

#define EPSILON (REAL_BITS == 32 ? FLT_EPSILON : DBL_EPSILON)
#define BY_PRECISION(in_single, in_double) (REAL_BITS == 32 ? (in_single) : (in_double))

enum { POINTS = 100001 };
enum { EXP, LOG, SQRT, RECIPROCAL, DENSITY, CDF, MASS_ABOVE, EXPONENTIAL, UNIFORM, QUANTILE };

typedef struct {
    int function;
    double x, y;
} point;

GPU_FUNCTION real value_of(int function, double argument) {
    const real x = (real)argument;
    switch (function) {
    case EXP:
        return real_exp(x);
    case LOG:
        return real_log(x);
    case SQRT:
        return real_sqrt(x);
    case RECIPROCAL:
        return real_reciprocal(x);
    case DENSITY:
        return normal_density(x);
    case CDF:
        return normal_cdf(x);
    case MASS_ABOVE:
        return normal_mass(x, FAR);
    case EXPONENTIAL:
        return normal_to_exponential(x);
    case UNIFORM:
        return word_to_uniform((uint32_t)argument);
    default:
        return word_to_normal((uint32_t)argument);
    }
}

GPU_FUNCTION void evaluate(point *p, uint32_t index) {
    (void)index;
    p->y = value_of(p->function, p->x);
}
OVER_ARRAY(evaluate, point)

static point points[POINTS];

static double at(int function, double x) {
    point one = {function, x, 0};
    evaluate_all(&one, 1);
    return one.y;
}

/* The worst of miss(x, y), on an even grid of x or of its logarithm. */
static double worst_miss(int function, double low, double high, bool by_logs,
                         long double (*miss)(long double, long double)) {
    for (int i = 0; i < POINTS; i++) {
        const double x = low + (high - low) * i / (POINTS - 1), spaced = by_logs ? exp(x) : x;
        points[i].function = function;
        points[i].x = function >= UNIFORM ? floor(spaced) : (real)spaced;
    }
    evaluate_all(points, POINTS);
    double worst = 0;
    for (int i = 0; i < POINTS; i++)
        worst = worse(worst, fabs((double)miss(points[i].x, points[i].y)));
    return worst;
}

/* Each is relative to what rounding the argument would do. */
#define MISS(name, expression)                                                                               \
    static long double name##_miss(long double x, long double y) {                                           \
        return expression;                                                                                   \
    }
MISS(exp, (y / expl(x) - 1) / (1 + fabsl(x)))
MISS(log, (y - logl(x)) / (1 + fabsl(logl(x))))
MISS(sqrt, y / sqrtl(x) - 1)
MISS(reciprocal, (y * x) - 1)
MISS(density, (y / exact_density(x) - 1) / (1 + x * x))
MISS(cdf, (y / exact_cdf(x) - 1) / (1 + x * x))
MISS(mass, (y / exact_cdf(-x) - 1) / (1 + x * x))
MISS(exponential, (y + logl(exact_cdf(-x))) / (1 + x * x))
MISS(uniform, y - (x + 0.5L) / 0x1p32L)

static long double quantile_miss(long double word, long double z) {
    const long double below = (word + 0.5L) / 0x1p32L;
    const long double gap = below < 0.5L ? exact_cdf(z) - below : 1 - below - exact_cdf(-z);
    return gap / exact_density(z) / (1 + fabsl(z));
}

TEST(elementary_functions_are_good_to_a_few_places) {
    const double reach = BY_PRECISION(79, 600);
    bool right = is_at_most("exp", worst_miss(EXP, -reach, reach, false, exp_miss), 3 * EPSILON);
    right &= is_at_most("exp near 0", worst_miss(EXP, -1, 1, false, exp_miss), 3 * EPSILON);
    right &= is_at_most("log", worst_miss(LOG, -reach, reach, true, log_miss), 4 * EPSILON);
    right &= is_at_most("log near 1", worst_miss(LOG, 0.5, 2, false, log_miss), 4 * EPSILON);
    right &= is_at_most("sqrt", worst_miss(SQRT, -reach, reach, true, sqrt_miss), 2 * EPSILON);
    right &= is_at_most("1 / x", worst_miss(RECIPROCAL, -reach, reach, true, reciprocal_miss), 2 * EPSILON);
    assert_true(right);
}

TEST(the_normal_law_keeps_its_relative_accuracy_in_the_tails) {
    const double reach = BY_PRECISION(12, 36), limit = BY_PRECISION(1e-6, 1e-14);
    bool right = is_at_most("density", worst_miss(DENSITY, -reach, reach, false, density_miss), limit);
    right &= is_at_most("cdf", worst_miss(CDF, -reach, reach, false, cdf_miss), limit);
    right &= is_at_most("mass", worst_miss(MASS_ABOVE, -reach, reach, false, mass_miss), limit);
    right &= is_at_most("exponential", worst_miss(EXPONENTIAL, -0.45, 6.5, false, exponential_miss),
                        BY_PRECISION(2e-6, 1e-11));
    assert_true(right);
}

TEST(words_become_their_quantiles) {
    const double last = 0x1p32 - 1, limit = BY_PRECISION(1e-6, 1e-11);
    bool right = is_at_most("uniform", worst_miss(UNIFORM, 0, last, false, uniform_miss),
                            BY_PRECISION(FLT_EPSILON, 0x1p-32));
    right &= is_at_most("quantile", worst_miss(QUANTILE, 0, last, false, quantile_miss), limit);
    right &= is_at_most("its lower tail", worst_miss(QUANTILE, -1, 22, true, quantile_miss), limit);
    right &=
        is_at_most("its upper tail", worst_miss(QUANTILE, last - 1e5, last, false, quantile_miss), limit);
    assert_true(right);
}

TEST(the_ends_are_finite_and_on_the_right_side) {
    assert_true(at(UNIFORM, 0) > 0 && at(QUANTILE, 0) < -6 && at(QUANTILE, 0) > -7);
    assert_true(at(UNIFORM, 0xFFFFFF80) < 1 && at(QUANTILE, 0xFFFFFF80) > 5 && at(QUANTILE, 0xFFFFFF80) < 6);
    assert_true(at(UNIFORM, 0xFFFFFFFF) < 1 && at(QUANTILE, 0xFFFFFFFF) == -at(QUANTILE, 0));
    assert_true(at(EXP, -FAR) == 0 && at(EXP, 0) == 1 && at(SQRT, 0) == 0);
    assert_true(at(CDF, -FAR) == 0 && at(CDF, FAR) == 1 && at(DENSITY, FAR) == 0 && at(MASS_ABOVE, FAR) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_are_good_to_a_few_places),
        cmocka_unit_test(the_normal_law_keeps_its_relative_accuracy_in_the_tails),
        cmocka_unit_test(words_become_their_quantiles),
        cmocka_unit_test(the_ends_are_finite_and_on_the_right_side)};
    return RUN_HERE(tests);
}
