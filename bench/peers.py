"""Times the two-asset range job in Triton and JAX, and an Asian call in QuantLib, each beside gpumc.

Run it where gpumc can be imported. A peer that is not installed is left out.
"""

import math
import os
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import gpumc
from timing import timed

PATHS, STEPS = 9_600_000, 100
RATE, VOL, CORRELATION, LOWER, UPPER = 0.05, 0.1, 0.5, 0.9, 1.1
GROWTH, DEVIATION, OWN = 1 + RATE / STEPS, VOL / math.sqrt(STEPS), math.sqrt(1 - CORRELATION**2)
RANGE = {
    "payoff": "range",
    "spot": [1, 1],
    "vol": [VOL, VOL],
    "correlation": CORRELATION,
    "rate": RATE,
    "maturity": 1,
}
RANGE |= {
    "lower": LOWER,
    "upper": UPPER,
    "cash": 1,
    "scheme": "euler",
    "steps": STEPS,
    "plain": True,
    "paths": PATHS,
}
ASIAN = {
    "payoff": "asian",
    "type": "call",
    "spot": 100,
    "strike": 100,
    "rate": RATE,
    "vol": 0.2,
    "maturity": 1,
}
FIXINGS, ASIAN_PATHS, ASIAN_ERROR = 73, 100_000, 1e-3

Job = Callable[[], float]


def with_gpumc(**inputs: Any) -> Job:
    return lambda: gpumc.price(**inputs).price


def range_in_triton() -> Job:
    import torch
    from triton_range import count_inside

    def job() -> float:
        count, block = torch.zeros(1, dtype=torch.int32, device="cuda"), 512
        count_inside[(PATHS // block,)](
            count, 1, GROWTH, DEVIATION, CORRELATION, OWN, LOWER, UPPER, STEPS, block
        )
        return math.exp(-RATE) * int(count.item()) / PATHS

    return job


def range_in_jax() -> Job:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    def step(prices: Any, key: Any) -> tuple[Any, None]:
        first, second = jax.random.normal(key, (2, PATHS))
        moves = (first, CORRELATION * first + OWN * second)
        return [price * (GROWTH + DEVIATION * move) for price, move in zip(prices, moves, strict=True)], None

    def chance(key: Any) -> Any:
        (a, b), _ = jax.lax.scan(step, [jax.numpy.ones(PATHS)] * 2, jax.random.split(key, STEPS), unroll=10)
        return ((a > LOWER) & (a < UPPER) & (b > LOWER) & (b < UPPER)).mean()

    compiled = jax.jit(chance)
    return lambda: math.exp(-RATE) * float(compiled(jax.random.key(1)))


def asian_in_quantlib(**settings: Any) -> Job:
    import QuantLib as ql

    today, days = ql.Settings.instance().evaluationDate, ql.Actual365Fixed()
    process = ql.BlackScholesProcess(
        ql.QuoteHandle(ql.SimpleQuote(ASIAN["spot"])),
        ql.YieldTermStructureHandle(ql.FlatForward(today, RATE, days)),
        ql.BlackVolTermStructureHandle(ql.BlackConstantVol(today, ql.NullCalendar(), ASIAN["vol"], days)),
    )
    dates = [today + k * 365 // FIXINGS for k in range(1, FIXINGS + 1)]
    payoff = ql.PlainVanillaPayoff(ql.Option.Call, ASIAN["strike"])
    option = ql.DiscreteAveragingAsianOption(
        ql.Average.Arithmetic, 0, 0, dates, payoff, ql.EuropeanExercise(dates[-1])
    )

    def job() -> float:
        option.setPricingEngine(ql.MCDiscreteArithmeticAPEngine(process, "pseudorandom", seed=1, **settings))
        return float(option.NPV())

    return job


def report(title: str, job: Job, repeats: int) -> None:
    seconds, price = timed(job, repeats)
    print(f"| {title} | {1e3 * seconds:.3g} | {price:.5f} |", flush=True)


def main() -> None:
    print("| Job | ms | Price |\n|---|---|---|")
    if len(gpumc.devices()) > 1:
        report("Range, gpumc", with_gpumc(**RANGE, precision="single", device="gpu"), 7)
        for module, peer in (("triton", range_in_triton), ("jax", range_in_jax)):
            if find_spec(module):
                report(f"Range, {module}", peer(), 7)
    one_core = partial(with_gpumc, **ASIAN, fixings=FIXINGS, device="cpu", threads=1)
    report(
        "Asian, 1e5 plain paths in double, gpumc",
        one_core(plain=True, paths=ASIAN_PATHS, precision="double"),
        7,
    )
    report("Asian to 1e-3, gpumc", one_core(tol=ASIAN_ERROR), 7)
    if find_spec("QuantLib"):
        report("Asian, 1e5 plain paths, QuantLib", asian_in_quantlib(requiredSamples=ASIAN_PATHS), 1)
        controlled = asian_in_quantlib(
            requiredTolerance=ASIAN_ERROR, controlVariate=True, antitheticVariate=True
        )
        report("Asian to 1e-3, QuantLib with its control", controlled, 1)


if __name__ == "__main__":
    main()
