#!/usr/bin/env python3
"""Fit the layer's polynomials: fit_polynomials.py | clang-format > gpu_real_polynomials.h"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath as mp

Number = Any  # mpmath has no type hints
mp.mp.dps = 50


@dataclass
class Fit:
    name: str
    meaning: str
    function: Callable[[Number], Number]
    low: float
    high: float
    single_error: float = 3e-8
    double_error: float = 2e-15


def mills(x: Number) -> Number:
    a = 4 * (1 + x) / (1 - x)
    return mp.ncdf(-a) * mp.exp(a * a / 2) * (a + 4)


def quantile(x: Number) -> Number:
    y = mp.sqrt(-mp.expm1(10 - 30 / (x + 2)))
    return mp.re(mp.sqrt(2) * mp.erfinv(y) / y) if abs(y) > 1e-20 else mp.sqrt(mp.pi / 2)


def exponential(x: Number) -> Number:
    return -mp.log(mp.ncdf(mp.mpf("0.45") - 7 * x))


def sine(x: Number) -> Number:
    return mp.sqrt(2) * mp.sinpi(mp.sqrt(x)) / mp.sqrt(x)


def cosine(x: Number) -> Number:
    return mp.sqrt(2) * mp.cospi(mp.sqrt(x))


FITS = [
    Fit("exp", "(exp(x) - 1) / x", lambda x: mp.expm1(x) / x if x else 1, -0.3467, 0.3467, 5e-8, 1e-16),
    Fit("log", "2 atanh(s) / s at x = s^2", lambda x: 2 * mp.atanh(mp.sqrt(x)) / mp.sqrt(x), 0, 0.02944),
    Fit("log1p", "log(1 + x) / x", lambda x: mp.log1p(x) / x if x else 1, -0.293, 0.4143, 5e-8, 5e-8),
    Fit("sin", "sin(t) / t at x = t^2", lambda x: mp.sinc(mp.sqrt(x)), 0, 2.4675),
    Fit("cos", "cos(t) at x = t^2", lambda x: mp.cos(mp.sqrt(x)), 0, 2.4675, 6e-8),
    Fit("near_sin", "sqrt(2) sin(pi t) / t at x = t^2", sine, 0, 1 / 16, 3e-8, 3e-14),
    Fit("near_cos", "sqrt(2) cos(pi t) at x = t^2", cosine, 0, 1 / 16, 3e-8, 9e-14),
    Fit("mills", "N(-a) exp(a^2 / 2) (a + 4) at x = (a - 4) / (a + 4)", mills, -1, 0.82),
    Fit(
        "quantile",
        "sqrt(2) erfinv(y) / y at x = 30 / (10 - log(1 - y^2)) - 2",
        quantile,
        -1.048,
        1,
        1e-7,
        1e-12,
    ),
    Fit("exponential", "-log N(-z) at x = (z + 0.45) / 7", exponential, 0, 1, 2e-6, 1e-12),
]


HEAD = """/* Written by fit_polynomials.py. gpu_real.h includes this once for each precision. */

/* A GPU spends two instructions on a double that is written in the code, and at most one on one in
 * constant memory. */
#if GPU_DEVICE_CODE && GPU_REAL_BITS == 64
#define GPU_TERMS static GPU_CONSTANT __attribute__((used)) GPU_REAL
#else
#define GPU_TERMS const GPU_REAL
#endif
"""


def terms_within(fit: Fit, allowed: float) -> list[Number]:
    for count in range(2, 60):
        terms, error = mp.chebyfit(fit.function, [fit.low, fit.high], count, error=True)
        if error <= allowed:
            return list(terms)
    raise ValueError(f"{fit.name} does not converge")


def function(fit: Fit) -> str:
    single, double = terms_within(fit, fit.single_error), terms_within(fit, fit.double_error)
    return f"""
/* {fit.meaning}, on [{fit.low}, {fit.high}].
 * Within {fit.single_error:.0e} in single and {fit.double_error:.0e} in double. */
GPU_FUNCTION GPU_REAL GPU_REAL_NAME({fit.name}_polynomial)(GPU_REAL x) {{
#if GPU_REAL_BITS == 32
GPU_TERMS terms[] = {{{", ".join(mp.nstr(term, 10) + "F" for term in single)}}};
#else
GPU_TERMS terms[] = {{{", ".join(mp.nstr(term, 18) for term in double)}}};
#endif
return GPU_REAL_NAME(evaluate_polynomial)(terms, sizeof terms / sizeof *terms, x);
}}"""


HORNER = """GPU_FUNCTION GPU_REAL GPU_REAL_NAME(evaluate_polynomial)(
const GPU_REAL *terms, int count, GPU_REAL x) {
/* A CPU would wait on one long chain, so it takes the even and the odd terms side by side. */
const int chains = !GPU_DEVICE_CODE && GPU_REAL_BITS == 64 && count > 8 ? 2 : 1;
const GPU_REAL power = chains == 2 ? x * x : x;
GPU_REAL first = terms[0], second = terms[1];
GPU_UNROLL_FOR_SIMD
for (int k = chains; k < count; k++) {
if (k % chains == 0)
first = first * power + terms[k];
else
second = second * power + terms[k];
}
return chains == 1 ? first : count % 2 ? second * x + first : first * x + second;
}"""


def main() -> None:
    print(HEAD, HORNER, *map(function, FITS), "\n#undef GPU_TERMS", sep="\n")


if __name__ == "__main__":
    main()
