"""The two bounds hold the true value between them, under each model and way of sampling."""

import math
import random
import statistics

import pytest
from options import HESTON, JUMPS, MARKET, NO_TERMS, PUT, assert_brackets, price, several, tree

VALUE = tree(-1, 36, 40, 0.06, 0, 0.2, 1, dates=10, steps=1000)
ON_MARKET = NO_TERMS | {"market": MARKET, "strike": 100, "maturity": "2028-01-04"}


@pytest.mark.parametrize("seed", range(12))
def test_random_trades_against_a_tree(seed):
    draw = random.Random(seed).uniform
    side, dates = (-1, 1)[seed % 2], (None, 3, 12)[seed % 3]
    terms = {"spot": draw(80, 125), "strike": 100, "rate": draw(-0.03, 0.1), "dividend": draw(-0.02, 0.1)}
    terms |= {"vol": draw(0.1, 0.6), "maturity": draw(0.2, 3)}
    kind = {"payoff": "bermudan" if dates else "american", "type": "call" if side > 0 else "put"}
    result = price(rel_tol=3e-3, seed=seed, fixings=dates, **kind, **terms)
    value = tree(side, dates=dates, **terms)
    assert_brackets(result, value, 4e-3 * terms["vol"] * math.sqrt(terms["maturity"]) * 5)
    assert result["bias"] < 0.01 * value


@pytest.mark.parametrize(
    "words", ["--plain", "--sampler sobol", "--sampler pseudo", "--sampler vendor", "--precision double"]
)
def test_every_way_of_sampling(words):
    assert_brackets(price(*words.split(), paths=32768, **PUT), VALUE, 1e-3)


def test_the_control_and_the_hedges_cut_the_noise():
    assert price(paths=8192, **PUT)["std_error"] < price("--plain", paths=8192, **PUT)["std_error"] / 10


def test_the_stated_error_is_the_spread_over_seeds():
    results = [price("--no-upper-bound", paths=4096, seed=seed, **PUT) for seed in range(24)]
    spread = statistics.stdev(result["price"] for result in results)
    assert 0.6 < spread / statistics.mean(result["std_error"] for result in results) < 1.6


def test_an_american_bias_covers_its_dates():
    result = price(**PUT | {"payoff": "american", "fixings": None, "steps": 8, "tol": 1e-3})
    assert result["price"] < 4.45
    assert_brackets(result, 4.48667)


def test_the_lower_bound_alone():
    alone, both = price("--no-upper-bound", **PUT), price(**PUT)
    assert alone["bias"] is None
    assert both | {"bias": None} == alone


@pytest.mark.parametrize(
    "model",
    [
        HESTON,
        HESTON | {"scheme": "euler", "steps": 24},
        {"scheme": "euler", "steps": 24},
        JUMPS | {"model": "merton"},
        HESTON | JUMPS | {"model": "bates"},
    ],
)
def test_a_call_with_no_dividend_is_european(model):
    european, bermudan = (
        price(rel_tol=3e-3, **model | kind) for kind in ({}, {"payoff": "bermudan", "fixings": 6})
    )
    assert_brackets(bermudan, european["price"], 4 * european["std_error"] + european["bias"], steps=True)


@pytest.mark.parametrize("underlying", ["YIELD", "TERM", "SMILE", "CASH-SMILE", "BATES"])
def test_a_put_on_market_data(underlying):
    terms = ON_MARKET | {"underlying": underlying, "type": "put", "rel_tol": 3e-3}
    european = price(**terms | {"payoff": "european"})
    once, often = (price(**terms | {"payoff": "bermudan", "fixings": dates}) for dates in (1, 6))
    assert_brackets(once, european["price"], 4 * european["std_error"] + european["bias"], steps=True)
    assert european["price"] < often["price"] + 3 * often["std_error"] < 1.1 * european["price"]
    assert often["bias"] < 8e-3 * often["price"]


def test_an_american_call_is_exercised_on_the_eve_of_a_dividend():
    terms = ON_MARKET | {"underlying": "CASH", "type": "call", "strike": 60, "tol": 5e-3}
    american = price(**terms | {"payoff": "american"})
    eves = price(**terms | {"payoff": "bermudan", "fixings": f"{60 / 365 - 1e-6} {240 / 365 - 1e-6} 1"})
    assert american["price"] > price(**terms | {"payoff": "european"})["price"] + 1
    assert_brackets(american, eves["price"], 4 * eves["std_error"] + eves["bias"])


@pytest.mark.parametrize("terms", [HESTON, JUMPS | {"model": "merton"}])
def test_theta_with_dense_dates(terms):
    terms = terms | {"payoff": "american", "type": "put", "steps": 50, "paths": 16384}
    shorter, longer = (price("--no-upper-bound", maturity=life, **terms)["price"] for life in (0.8, 1.2))
    result = price("--no-upper-bound", "--greeks", **terms)
    assert abs(result["theta"] - (shorter - longer) / 0.4) < 5 * result["theta_se"] < 0.4 * -result["theta"]


def test_five_assets_against_published_bounds():
    """Becker, Cheridito and Jentzen, Deep optimal stopping (2019), give 26.156 and 26.162."""
    assets = several(5, spot=100, vol=0.2, dividend=0.1)
    result = price(payoff="bermudan", maturity=3, fixings=9, correlation=0, **assets)
    assert_brackets(result, 26.159, 0.015)
    assert result["bias"] < 2e-3 * result["price"]


@pytest.mark.parametrize("count", [2, 3, 9])
def test_assets_that_move_as_one(count):
    terms = PUT | several(count, spot=36, vol=0.2) | {"correlation": 1, "paths": 16384}
    assert_brackets(price(**terms), VALUE, 1e-3)


def test_few_outer_paths_still_give_a_close_bound():
    """Its 512 dates leave a budget for few of them. A tree of 5,000 steps gives 3.7224."""
    result = price(payoff="american", type="put", rate=0.1, vol=0.15, maturity=3)
    assert_brackets(result, 3.7224, 1e-3)
    assert result["bias"] < 0.007 * result["price"]
