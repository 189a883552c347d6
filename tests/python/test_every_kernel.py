"""A few paths through each kernel, on the GPU and the CPU. Under compute-sanitizer it checks them all."""

import csv
import itertools
import json
import math
from pathlib import Path

import gpumc
import pytest

NAMES = "ABCDEF"
HAS_GPU = len(gpumc.devices()) > 1
CALL = {"type": "call", "strike": 100}
BARRIER = CALL | {"payoff": "barrier", "barrier": 85, "barrier_type": "down-out"}
ONE_ASSET = [
    CALL | {"payoff": "european"},
    CALL | {"payoff": "asian", "fixings": 17},
    {"payoff": "average-strike", "type": "call", "fixings": 17},
    CALL | {"payoff": "geometric-asian", "fixings": 17},
    BARRIER,
    BARRIER | {"fixings": 17},
    {"payoff": "lookback", "type": "put"},
    {"payoff": "lookback", "type": "put", "fixings": 17},
    {"payoff": "cliquet", "fixings": 17, "local_cap": 0.05},
]
ANY_ASSETS = [
    CALL | {"payoff": "best-of"},
    CALL | {"payoff": "bermudan", "fixings": 3},
    {"payoff": "range", "lower": 60, "upper": 150},
    {"payoff": "autocall", "fixings": 17, "coupon": 0.01, "knock_in_level": 0.7},
]
DRAWS = [{}, {"plain": True}, {"sampler": "vendor"}]
MODELS = {
    "gbm": {"vol": 0.2},
    "heston": {"v0": 0.04, "theta": 0.04, "kappa": 1.5, "xi": 0.5, "rho": -0.7},
    "merton": {"vol": 0.2, "jump_rate": 1, "jump_mean": -0.1, "jump_vol": 0.1},
}


def flat_trades():
    for (model, terms), assets in itertools.product(MODELS.items(), (1, 2, 3, 4, 5, 6, 8, 9)):
        market = {name: " ".join([str(value)] * assets) for name, value in (terms | {"spot": 100}).items()}
        market |= {"model": model, "rate": 0.03, "correlation": 0.3 if assets > 1 else ""}
        yield from (market | payoff for payoff in ANY_ASSETS + ONE_ASSET * (assets == 1))
        yield market | CALL | {"payoff": "basket", "weights": " ".join([str(1 / assets)] * assets)}


def trades_on_surfaces():
    put = {"underlying": NAMES[0], "type": "put"}
    yield from (put | {"payoff": "european", "strike": 100}, put | {"payoff": "lookback", "fixings": 17})
    for assets in range(3, len(NAMES) + 1):
        yield CALL | {"payoff": "best-of", "underlying": " ".join(NAMES[:assets])}


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    data = json.loads((Path(__file__).parents[1] / "data/small-market.json").read_text())
    data["underlyings"] = dict.fromkeys(NAMES, data["underlyings"]["SMILE"])
    data["correlation"] = [[*pair, 0.3] for pair in itertools.combinations(NAMES, 2)]
    path = tmp_path_factory.mktemp("kernels") / "market.json"
    path.write_text(json.dumps(data))
    return path


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    rows = [row | {"maturity": 1} for row in [*flat_trades(), *trades_on_surfaces()]]
    path = tmp_path_factory.mktemp("kernels") / "book.csv"
    with path.open("w") as file:
        writer = csv.DictWriter(file, sorted({name for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize(
    "method", [draw | scheme for draw in DRAWS for scheme in ({}, {"scheme": "euler"})], ids=str
)
def test_prices_agree(book, market, method, precision):
    options = method | {"precision": precision, "paths": 256, "steps": 17, "no_upper_bound": True}
    options["market"] = market
    on_cpu = gpumc.price_book(book, device="cpu", **options)
    here = gpumc.price_book(book, device="gpu" if HAS_GPU else "cpu", greeks=True, **options)
    payoffs = [row["payoff"] for row in csv.DictReader(book.open())]
    for payoff, got, expected in zip(payoffs, here, on_cpu, strict=True):
        # Rounding can change a fitted exercise rule.
        same_paths = payoff != "bermudan"
        share = 6 if not same_paths else 1e-5 if precision == "double" else 0.3
        assert abs(got.price - expected.price) <= share * math.hypot(got.std_error, expected.std_error), (
            payoff
        )
        assert all(map(math.isfinite, got.delta + got.gamma + got.vega))


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize(
    ("method", "sampler"), [("random", None), ("random", "vendor"), ("sobol", None), ("midpoint", None)]
)
def test_pi_agrees(method, sampler, precision):
    found = gpumc.pi(method, 2**14, sampler=sampler, precision=precision, device="gpu" if HAS_GPU else "cpu")
    assert abs(found.estimate - math.pi) <= 5 * found.std_error
