"""Every model and payoff in each engine, on so few paths that sanitizers can watch the kernels."""

import math

import pytest
from command import as_json, book

HESTON = {"model": "heston", "vol": "", "v0": 0.04, "kappa": 1.5, "theta": 0.04, "xi": 0.5, "rho": -0.7}
JUMPS = {"jump_rate": 0.5, "jump_mean": -0.1, "jump_vol": 0.15}
MODELS = [{}, HESTON, JUMPS | {"model": "merton"}, HESTON | JUMPS | {"model": "bates"}]
BARRIER = {"payoff": "barrier", "barrier": 90, "barrier_type": "down-out", "rebate": 1}
ON_ONE_ASSET = [
    {},
    {"payoff": "digital", "cash": 1},
    {"payoff": "asian", "fixings": 7},
    {"payoff": "geometric-asian", "fixings": 7},
    BARRIER,
    BARRIER | {"fixings": 7},
    {"payoff": "lookback", "strike": ""},
    {"payoff": "lookback", "strike": "", "fixings": 7},
]
THREE = {"spot": "100 90 110", "vol": "0.2 0.3 0.25", "correlation": 0.4}
ON_THREE_ASSETS = [
    {"payoff": "basket", "weights": "0.5 0.3 0.2"},
    {"payoff": "worst-of"},
    {"payoff": "range", "type": "", "strike": "", "lower": 70, "upper": 140, "cash": 1},
]
TRADES = [model | payoff for model in MODELS for payoff in ON_ONE_ASSET]
TRADES += [THREE | payoff for payoff in ON_THREE_ASSETS]
EARLY = {"payoff": "bermudan", "type": "put", "fixings": 3}


def price(trades, *words):
    results = as_json("price", "-", "--device", "cpu", *words, input=book(*trades))["results"]
    assert len(results) == len(trades)
    return results


@pytest.mark.parametrize("extra", [["--greeks"], ["--scheme", "euler"]], ids=["greeks", "euler"])
@pytest.mark.parametrize("sampler", ["sobol", "pseudo", "vendor"])
def test_the_precisions_agree(sampler, extra):
    single, double = (
        price(TRADES, "--paths", "250", "--steps", "7", "--sampler", sampler, "--precision", each, *extra)
        for each in ("single", "double")
    )
    for one, other in zip(single, double, strict=True):
        assert one["price"] > 0
        error = math.hypot(one["std_error"], other["std_error"])
        assert one["price"] == pytest.approx(other["price"], abs=6 * error + 1e-3)


@pytest.mark.parametrize(("sampler", "precision"), [("sobol", "single"), ("pseudo", "double")])
def test_early_exercise_is_worth_about_its_european(sampler, precision):
    words = ["--paths", "1000", "--sampler", sampler, "--precision", precision]
    early, plain = price([EARLY, {"type": "put"}], *words)
    assert plain["price"] - 6 * early["std_error"] < early["price"] < 1.3 * plain["price"]
