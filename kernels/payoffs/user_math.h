/* What a payoff file may take from <math.h>, for the GPUs' run-time compilers, which have no headers. Their
 * functions are C++ overloads, which are ambiguous for integer or mixed arguments. */
#ifndef GPUMC_USER_MATH_H
#define GPUMC_USER_MATH_H

typedef float float_t;
typedef double double_t;

/* Constant expressions, so that they can initialize a static variable. */
#undef INFINITY
#undef HUGE_VAL
#undef HUGE_VALF
#define INFINITY __builtin_bit_cast(float, 0x7F800000U)
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALF INFINITY
#define HUGE_VALL HUGE_VAL
#define MAXFLOAT 3.40282347e+38F
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_Ef ((float)M_E)
#define M_LOG2Ef ((float)M_LOG2E)
#define M_LOG10Ef ((float)M_LOG10E)
#define M_LN2f ((float)M_LN2)
#define M_LN10f ((float)M_LN10)
#define M_PIf ((float)M_PI)
#define M_PI_2f ((float)M_PI_2)
#define M_PI_4f ((float)M_PI_4)
#define M_1_PIf ((float)M_1_PI)
#define M_2_PIf ((float)M_2_PI)
#define M_2_SQRTPIf ((float)M_2_SQRTPI)
#define M_SQRT2f ((float)M_SQRT2)
#define M_SQRT1_2f ((float)M_SQRT1_2)
#define M_El M_E
#define M_LOG2El M_LOG2E
#define M_LOG10El M_LOG10E
#define M_LN2l M_LN2
#define M_LN10l M_LN10
#define M_PIl M_PI
#define M_PI_2l M_PI_2
#define M_PI_4l M_PI_4
#define M_1_PIl M_1_PI
#define M_2_PIl M_2_PI
#define M_2_SQRTPIl M_2_SQRTPI
#define M_SQRT2l M_SQRT2
#define M_SQRT1_2l M_SQRT1_2

/* Integers become reals, and a double among the arguments makes all of them doubles. */
#define USER_FLOATING(x) ((real)1 * (x))
#define USER_CALL_2(function, x, y)                                                                          \
    function((decltype((real)1 * (x) * (y)))(x), (decltype((real)1 * (x) * (y)))(y))

#define acos(x) acos(USER_FLOATING(x))
#define acosh(x) acosh(USER_FLOATING(x))
#define asin(x) asin(USER_FLOATING(x))
#define asinh(x) asinh(USER_FLOATING(x))
#define atan(x) atan(USER_FLOATING(x))
#define atanh(x) atanh(USER_FLOATING(x))
#define cbrt(x) cbrt(USER_FLOATING(x))
#define ceil(x) ceil(USER_FLOATING(x))
#define cos(x) cos(USER_FLOATING(x))
#define cosh(x) cosh(USER_FLOATING(x))
#define erf(x) erf(USER_FLOATING(x))
#define erfc(x) erfc(USER_FLOATING(x))
#define exp10(x) exp10(USER_FLOATING(x))
#define exp2(x) exp2(USER_FLOATING(x))
#define expm1(x) expm1(USER_FLOATING(x))
#define floor(x) floor(USER_FLOATING(x))
#define ilogb(x) ilogb(USER_FLOATING(x))
#define j0(x) j0(USER_FLOATING(x))
#define j1(x) j1(USER_FLOATING(x))
#define lgamma(x) lgamma(USER_FLOATING(x))
#define llrint(x) llrint(USER_FLOATING(x))
#define llround(x) llround(USER_FLOATING(x))
#define log10(x) log10(USER_FLOATING(x))
#define log1p(x) log1p(USER_FLOATING(x))
#define log2(x) log2(USER_FLOATING(x))
#define logb(x) logb(USER_FLOATING(x))
#define lrint(x) lrint(USER_FLOATING(x))
#define lround(x) lround(USER_FLOATING(x))
#define nearbyint(x) nearbyint(USER_FLOATING(x))
#define rint(x) rint(USER_FLOATING(x))
#define round(x) round(USER_FLOATING(x))
#define sin(x) sin(USER_FLOATING(x))
#define sinh(x) sinh(USER_FLOATING(x))
#define tan(x) tan(USER_FLOATING(x))
#define tanh(x) tanh(USER_FLOATING(x))
#define tgamma(x) tgamma(USER_FLOATING(x))
#define trunc(x) trunc(USER_FLOATING(x))
#define y0(x) y0(USER_FLOATING(x))
#define y1(x) y1(USER_FLOATING(x))
#define atan2(x, y) USER_CALL_2(atan2, x, y)
#define copysign(x, y) USER_CALL_2(copysign, x, y)
#define fdim(x, y) USER_CALL_2(fdim, x, y)
#define fmod(x, y) USER_CALL_2(fmod, x, y)
#define hypot(x, y) USER_CALL_2(hypot, x, y)
#define nextafter(x, y) USER_CALL_2(nextafter, x, y)
#define remainder(x, y) USER_CALL_2(remainder, x, y)
#define fma(x, y, z) fma((double)(x), (double)(y), (double)(z))
#define frexp(x, exponent) frexp((double)(x), exponent)
#define ldexp(x, exponent) ldexp(USER_FLOATING(x), (int)(exponent))
#define scalbn(x, exponent) ldexp(x, exponent)
#define scalbln(x, exponent) ldexp(x, exponent)
#define modf(x, whole) modf((double)(x), whole)
#define remquo(x, y, quotient) remquo((double)(x), (double)(y), quotient)
#define sincos(x, sine, cosine) sincos((double)(x), sine, cosine)
#define jn(order, x) jn((int)(order), (double)(x))
#define yn(order, x) yn((int)(order), (double)(x))
#define nexttoward(x, y) nextafter((double)(x), (double)(y))
#define roundeven(x) rint(x)
#define drem(x, y) remainder(x, y)
#define gamma(x) lgamma(x)
#define finite(x) isfinite((double)(x))

enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };

template <class T> GPU_FUNCTION int user_classify(T x) {
    const double smallest_normal = sizeof x == sizeof(float) ? 0x1p-126 : 0x1p-1022;
    const double size = x < 0 ? -x : x;
    return x != x                   ? FP_NAN
           : size == HUGE_VAL       ? FP_INFINITE
           : size == 0              ? FP_ZERO
           : size < smallest_normal ? FP_SUBNORMAL
                                    : FP_NORMAL;
}

GPU_FUNCTION int user_compare(double x, double y) {
    return x < y ? -1 : x > y ? 1 : x == y ? 0 : 2;
}

#define fpclassify(x) user_classify(x)
#define isnormal(x) (user_classify(x) == FP_NORMAL)
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define islessgreater(x, y) (user_compare(x, y) % 2 != 0)
#define isunordered(x, y) (user_compare(x, y) == 2)

/* A GPU's long double is a double. */
#define acosl(x) acos((double)(x))
#define acoshl(x) acosh((double)(x))
#define asinl(x) asin((double)(x))
#define asinhl(x) asinh((double)(x))
#define atanl(x) atan((double)(x))
#define atanhl(x) atanh((double)(x))
#define cbrtl(x) cbrt((double)(x))
#define ceill(x) ceil((double)(x))
#define cosl(x) cos((double)(x))
#define coshl(x) cosh((double)(x))
#define erfl(x) erf((double)(x))
#define erfcl(x) erfc((double)(x))
#define exp2l(x) exp2((double)(x))
#define expm1l(x) expm1((double)(x))
#define floorl(x) floor((double)(x))
#define ilogbl(x) ilogb((double)(x))
#define lgammal(x) lgamma((double)(x))
#define llrintl(x) llrint((double)(x))
#define llroundl(x) llround((double)(x))
#define log10l(x) log10((double)(x))
#define log1pl(x) log1p((double)(x))
#define log2l(x) log2((double)(x))
#define logbl(x) logb((double)(x))
#define lrintl(x) lrint((double)(x))
#define lroundl(x) lround((double)(x))
#define nearbyintl(x) nearbyint((double)(x))
#define rintl(x) rint((double)(x))
#define roundl(x) round((double)(x))
#define sinl(x) sin((double)(x))
#define sinhl(x) sinh((double)(x))
#define tanl(x) tan((double)(x))
#define tanhl(x) tanh((double)(x))
#define tgammal(x) tgamma((double)(x))
#define truncl(x) trunc((double)(x))
#define expl(x) exp((double)(x))
#define fabsl(x) fabs((double)(x))
#define logl(x) log((double)(x))
#define sqrtl(x) sqrt((double)(x))
#define atan2l(x, y) atan2((double)(x), (double)(y))
#define copysignl(x, y) copysign((double)(x), (double)(y))
#define fdiml(x, y) fdim((double)(x), (double)(y))
#define fmodl(x, y) fmod((double)(x), (double)(y))
#define hypotl(x, y) hypot((double)(x), (double)(y))
#define nextafterl(x, y) nextafter((double)(x), (double)(y))
#define remainderl(x, y) remainder((double)(x), (double)(y))
#define fmaxl(x, y) fmax((double)(x), (double)(y))
#define fminl(x, y) fmin((double)(x), (double)(y))
#define powl(x, y) pow((double)(x), (double)(y))
#define fmal fma
#define frexpl frexp
#define ldexpl ldexp
#define scalbnl scalbn

#endif
