"""Times early exercise, lower bound only, beside PyTorch on a GPU and QuantLib on the CPU.

Run it where gpumc can be imported. A peer that is not installed is left out.
"""

import argparse
import math
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import gpumc
from timing import timed

SPOT, STRIKE, RATE, VOL, DATES, ERROR = 36.0, 40.0, 0.06, 0.2, 50, 1e-3
PUT = {
    "type": "put",
    "spot": SPOT,
    "strike": STRIKE,
    "rate": RATE,
    "vol": VOL,
    "fixings": DATES,
    "tol": ERROR,
}
HESTON = {"spot": 100, "dividend": 0.1, "v0": 0.04, "theta": 0.04, "kappa": 1.5, "xi": 0.5, "rho": -0.7}
BEST_OF_FIVE = {name: [value] * 5 for name, value in HESTON.items()} | {
    "type": "call",
    "model": "heston",
    "strike": 100,
    "rate": 0.05,
    "correlation": 0.5,
    "fixings": 252,
    "paths": 25_000,
    "greeks": True,
}

Estimate = tuple[float, float]


def report(name: str, job: Callable[[], Estimate], repeats: int) -> None:
    seconds, (price, error) = timed(job, repeats, warm_up=repeats > 1)
    print(f"{name:52}{1e3 * seconds:10.2f} ms   {price:.5f} ± {error:.5f}", flush=True)


def with_gpumc(**terms: Any) -> Callable[[], Estimate]:
    def job() -> Estimate:
        result = gpumc.price(payoff="bermudan", maturity=1, no_upper_bound=True, **terms)
        return result.price, result.std_error

    return job


def with_torch(paths: int) -> Estimate:
    """A cubic regression and separate pricing paths, with the European at exercise as the control."""
    import torch

    times = torch.arange(1, DATES + 1, device="cuda")[:, None] / DATES

    def european(prices: Any, left: Any) -> Any:
        deviation = VOL * left.sqrt() + 1e-9
        high = (torch.log(prices / STRIKE) + RATE * left) / deviation + deviation / 2
        cash = STRIKE * torch.exp(-RATE * left)
        return cash * torch.special.ndtr(deviation - high) - prices * torch.special.ndtr(-high)

    def walk(count: int) -> tuple[Any, Any]:
        motion = torch.randn(DATES, count, device="cuda").cumsum(0) / math.sqrt(DATES)
        prices = SPOT * torch.exp((RATE - VOL**2 / 2) * times + VOL * motion)
        surplus = torch.exp(-RATE * times) * ((STRIKE - prices).relu() - european(prices, 1 - times))
        return (prices / STRIKE - 0.8)[..., None] ** torch.arange(4, device="cuda"), surplus

    terms, surplus = walk(paths)
    terms = terms * (surplus > 0)[..., None]
    inverses = torch.linalg.inv(terms.double().mT @ terms.double() + 1e-9 * torch.eye(4, device="cuda"))
    rule, value = torch.zeros(DATES, 4, 1, device="cuda"), torch.zeros(paths, device="cuda")
    for date in reversed(range(DATES - 1)):
        rule[date, :, 0] = inverses[date] @ (value @ terms[date]).double()
        value = torch.where(surplus[date] > (terms[date] @ rule[date, :, 0]).relu(), surplus[date], value)

    terms, surplus = walk(paths)
    stops = surplus > (terms @ rule)[..., 0].relu()
    value = (surplus * (stops & (stops.cumsum(0) == 1))).sum(0)
    control = european(torch.tensor(SPOT), torch.tensor(1.0))
    return float(control) + float(value.mean()), float(value.std()) / math.sqrt(paths)


def with_quantlib(error: float) -> Estimate:
    """Its Monte Carlo engine exercises at each step. It runs on one core."""
    import QuantLib as ql

    today, days = ql.Settings.instance().evaluationDate, ql.Actual365Fixed()
    process = ql.BlackScholesProcess(
        ql.QuoteHandle(ql.SimpleQuote(SPOT)),
        ql.YieldTermStructureHandle(ql.FlatForward(today, RATE, days)),
        ql.BlackVolTermStructureHandle(ql.BlackConstantVol(today, ql.NullCalendar(), VOL, days)),
    )
    option = ql.VanillaOption(
        ql.PlainVanillaPayoff(ql.Option.Put, STRIKE), ql.AmericanExercise(today, today + 365)
    )
    settings = {"antitheticVariate": True, "polynomOrder": 3, "nCalibrationSamples": 16384, "seed": 1}
    option.setPricingEngine(
        ql.MCAmericanEngine(process, "pseudorandom", timeSteps=DATES, requiredTolerance=error, **settings)
    )
    return option.NPV(), option.errorEstimate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=11)
    parser.add_argument("--quantlib-error", type=float, default=ERROR, help="a larger one saves minutes")
    arguments = parser.parse_args()
    repeats = arguments.repeats
    if len(gpumc.devices()) > 1:
        report("put: gpumc, GPU", with_gpumc(**PUT, device="gpu"), repeats)
        if find_spec("torch"):
            paths = math.ceil(32768 * (with_torch(32768)[1] / ERROR) ** 2)
            report(f"put: PyTorch, GPU, {paths} paths", lambda: with_torch(paths), repeats)
        report(
            "best of five: gpumc, GPU, a step a date",
            with_gpumc(**BEST_OF_FIVE, steps=252, device="gpu"),
            repeats,
        )
        report(
            "best of five: gpumc, GPU, step bias measured", with_gpumc(**BEST_OF_FIVE, device="gpu"), repeats
        )
    report("put: gpumc, one core", with_gpumc(**PUT, device="cpu", threads=1), repeats)
    if find_spec("QuantLib"):
        report("put: QuantLib, one core", lambda: with_quantlib(arguments.quantlib_error), 1)


if __name__ == "__main__":
    main()
