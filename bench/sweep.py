"""Times every model, payoff, sampler, precision, asset count and date count against its arithmetic floor.

Run it where gpumc can be imported. A floor counts the arithmetic that the method needs, with no loads,
addresses or branches, at the chip's peak rate. The default rates are an H100's and one AVX-512 core's.
"""

import argparse
import itertools
import random
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import gpumc
from timing import timed


@dataclass(frozen=True)
class Costs:
    """In single-precision operations. On a GPU a special function counts as the 8 slots that it takes."""

    box_muller: float  # one normal, with its words
    philox: float  # one word, for the vendor's generator
    word: float
    scrambled: float  # one Sobol word
    quantile: float
    exp: float
    cdf: float
    heston: float  # one step, without its normals
    plain: float  # an addition or multiplication


COSTS = {
    ("gpu", "single"): Costs(12, 13, 4, 20, 24, 8, 20, 45, 1),
    ("gpu", "double"): Costs(50, 13, 4, 20, 110, 34, 95, 230, 2),
    ("cpu", "single"): Costs(24, 35, 9, 26, 45, 14, 34, 110, 1),
    ("cpu", "double"): Costs(80, 35, 9, 26, 140, 38, 110, 330, 2),
}
PEAK = {"gpu": 132 * 128 * 1.98e9, "cpu": 2 * 16 * 2.7e9}
FEWEST_PATHS = {"gpu": 2**18, "cpu": 2**6}
AIM_SECONDS = 0.002

MODELS = ("gbm", "heston", "merton", "bates")
SAMPLERS: dict[str, dict[str, Any]] = {
    "sobol": {},
    "pseudo": {"sampler": "pseudo"},
    "plain": {"plain": True},
    "vendor": {"sampler": "vendor"},
}
ONE_ASSET = ("european", "asian", "barrier", "lookback", "autocall")
MANY_ASSETS = ("basket", "best-of", "autocall")


@dataclass(frozen=True)
class Case:
    model: str
    payoff: str
    sampler: str
    precision: str
    assets: int
    dates: int

    def __str__(self) -> str:
        return f"{self.model} {self.payoff}, {self.sampler}, {self.precision}, {self.assets} x {self.dates}"


def cases() -> Iterator[Case]:
    for assets, dates in itertools.product((1, 5, 50), (1, 37, 2000)):
        payoffs = ONE_ASSET if assets == 1 else MANY_ASSETS
        for model, payoff, sampler, precision in itertools.product(
            MODELS, payoffs, SAMPLERS, ("single", "double")
        ):
            yield Case(model, payoff, sampler, precision, assets, dates)


def trade(case: Case, draws: random.Random) -> dict[str, Any]:
    def each(low: float, high: float) -> list[float]:
        return [draws.uniform(low, high) for _ in range(case.assets)]

    terms: dict[str, Any] = {"payoff": case.payoff, "model": case.model, "spot": each(90, 110), "rate": 0.03}
    terms |= {"maturity": draws.uniform(0.5, 2), "correlation": 0.35 if case.assets > 1 else None}
    if case.model in ("heston", "bates"):
        terms |= {"v0": each(0.03, 0.08), "theta": each(0.03, 0.08), "kappa": each(1, 3)}
        terms |= {"xi": each(0.3, 0.7), "rho": each(-0.8, -0.3)}
    else:
        terms["vol"] = each(0.15, 0.35)
    if case.model in ("merton", "bates"):
        terms |= {"jump_rate": each(0.2, 0.8), "jump_mean": each(-0.15, 0), "jump_vol": each(0.05, 0.2)}
    call = {"type": "call", "strike": 104}
    own: dict[str, dict[str, Any]] = {
        "asian": call | {"fixings": case.dates},
        "barrier": call | {"fixings": case.dates, "barrier": 78, "barrier_type": "down-out"},
        "lookback": {"type": "put", "fixings": case.dates},
        "autocall": {"fixings": case.dates, "coupon": 0.08 / case.dates, "knock_in_level": 0.6},
        "basket": call | {"weights": [1 / case.assets] * case.assets},
    }
    return terms | own.get(case.payoff, call) | {"steps": case.dates, "precision": case.precision}


def path_operations(case: Case, c: Costs) -> float:
    bridged = case.sampler in ("sobol", "pseudo")
    heston, jumps = case.model in ("heston", "bates"), case.model in ("merton", "bates")
    watches = case.payoff in ("asian", "barrier", "lookback", "autocall")
    word = {"sobol": c.scrambled, "vendor": c.philox}.get(case.sampler, c.word)
    normal = word + c.quantile + 4 * c.plain if bridged else c.box_muller + word - c.word
    mixing = c.plain * (case.assets if bridged else (case.assets + 1) / 2)
    step = 2 * normal + c.heston + mixing if heston else normal + 2 * c.plain + mixing
    jump = word + 2 * c.plain if jumps else 0
    date = (c.exp if case.payoff == "asian" else 0) + 2 * c.plain + jump
    walk = case.assets * (case.dates * (step + (date if watches else 0)) + jump + c.exp)
    if case.payoff == "autocall":
        walk += case.dates * (c.exp + 22 * c.plain)
    if bridged and case.model == "gbm" and case.payoff == "asian" and case.dates > 1:
        walk *= 2  # the control's second walk
    if (
        bridged
        and not (heston and case.assets > 1)
        and case.payoff in ("european", "barrier", "basket", "best-of")
    ):
        rivals = case.assets**2 * 4 * c.plain if case.payoff == "best-of" else 0
        walk += case.assets * (2 * c.cdf + 3 * c.exp) + rivals
    return walk + (0 if case.sampler == "sobol" else 4 * c.philox) + 30  # seeding and the exact sums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=PEAK)
    parser.add_argument("--peak", type=float, help="single-precision operations a second")
    parser.add_argument("--share", type=float, default=1, help="take this share of the cases, at random")
    parser.add_argument("--longest", type=float, default=0.03, help="leave out floors over this many seconds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", action="store_true", help="print every case")
    arguments = parser.parse_args()
    device, draws = arguments.device, random.Random(arguments.seed)
    gaps: dict[tuple[str, int], list[tuple[float, str]]] = defaultdict(list)
    for case in cases():
        a_path = path_operations(case, COSTS[device, case.precision]) / (arguments.peak or PEAK[device])
        paths = max(2 ** int(AIM_SECONDS / a_path).bit_length() // 2, FEWEST_PATHS[device])
        if draws.random() >= arguments.share or paths * a_path > arguments.longest:
            continue
        inputs = (
            trade(case, draws) | SAMPLERS[case.sampler] | {"paths": paths, "device": device, "threads": 1}
        )
        seconds, _ = timed(partial(gpumc.price, **inputs), 1)
        gap = seconds / (paths * a_path)
        gaps[case.sampler, case.assets].append((gap, str(case)))
        if arguments.each:
            print(f"{gap:6.1f} {1e3 * seconds:8.2f} ms {paths:9} paths  {case}", flush=True)
    print("| Sampler | Assets | Cases | Median gap | Over 3 | Worst | Which |\n|---|---|---|---|---|---|---|")
    for (sampler, assets), found in sorted(gaps.items()):
        median, over, worst = statistics.median(g for g, _ in found), sum(g > 3 for g, _ in found), max(found)
        print(
            f"| {sampler} | {assets} | {len(found)} | {median:.1f} | {over} | {worst[0]:.1f} | {worst[1]} |"
        )


if __name__ == "__main__":
    main()
