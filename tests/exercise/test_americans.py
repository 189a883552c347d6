"""An American is priced for continuous exercise, and its interval holds for any position."""

import json
import math
import random
import statistics
from datetime import date, timedelta

import pytest
from command import as_json, book
from options import DATA, DEVICE, NO_TERMS, price, table

COVERAGE = table(DATA / "coverage" / "early-exercise.csv")
AMERICANS = [name for name, (terms, _) in COVERAGE.items() if terms["payoff"] == "american" and terms["vol"]]
TODAY = date(2027, 1, 4)


def assert_covers(result, expected, slack=0.0):
    assert abs(result["price"] - expected) <= 4 * result["std_error"] + result["bias"] + slack


def compute_perpetual(side, spot, strike, rate, dividend, vol):
    drift = rate - dividend - vol**2 / 2
    power = (side * math.sqrt(drift**2 + 2 * rate * vol**2) - drift) / vol**2
    boundary = strike * power / (power - 1)
    return side * (boundary - strike) * (spot / boundary) ** power


def write_market(directory, vol_key, days):
    """An underlying that pays 5 after `days`. Returns the terms of a trade on it."""
    dividends = [{"date": str(TODAY + timedelta(days)), "amount": 5}]
    underlyings = {"A": {"spot": 100, vol_key: 0.25, "cash_dividends": dividends}}
    path = directory / "market.json"
    path.write_text(json.dumps({"date": str(TODAY), "rate": 0.03, "underlyings": underlyings}))
    return NO_TERMS | {"market": path, "underlying": "A"}


@pytest.mark.parametrize("name", AMERICANS)
def test_the_mean_over_seeds_is_the_value_of_continuous_exercise(name):
    """Exercise on the dates alone is 3 to 20 standard errors lower."""
    terms, reference = COVERAGE[name]
    results = [price("--no-upper-bound", seed=seed, **terms) for seed in range(6)]
    error = statistics.mean(result["std_error"] for result in results)
    mean = statistics.mean(result["price"] for result in results)
    assert mean == pytest.approx(reference["price"], abs=2 * error)


def test_the_interval_holds_for_short_positions_and_totals():
    terms, reference = COVERAGE["american-put-short"]
    quantities = (-3, 1)
    rows = book(*(terms | {"quantity": quantity} for quantity in quantities))
    output = as_json("price", "-", "--device", DEVICE, input=rows)
    for result, quantity in zip([*output["results"], output["total"]], [*quantities, -2], strict=True):
        assert_covers(result, quantity * reference["price"])
        assert result["bias"] < 2e-4 * reference["price"] * 4


def test_a_low_vol_is_priced_to_the_tolerance():
    result = price(payoff="american", type="put", vol=0.001, dividend=0.02, maturity=180 / 365)
    assert result["price"] == pytest.approx(compute_perpetual(-1, 100, 100, 0.05, 0.02, 0.001), abs=2e-5)
    assert result["bias"] < 1e-5


@pytest.mark.parametrize("seed", range(6))
def test_a_fast_outward_drift_gives_the_perpetual_value(seed):
    draw, side = random.Random(seed).uniform, (-1, 1)[seed % 2]
    low, high, vol = draw(0.005, 0.02), draw(0.05, 0.1), 10 ** draw(-2.7, -1.7)
    terms = {"rate": low, "dividend": high} if side > 0 else {"rate": high, "dividend": low}
    terms |= {"spot": 100 * math.exp(draw(-0.2, 0.2) * vol**2 / (high - low)), "strike": 100, "vol": vol}
    kind = {"payoff": "american", "type": "call" if side > 0 else "put", "maturity": 5}
    result = price("--no-upper-bound", rel_tol=5e-3, seed=seed, **kind, **terms)
    assert result["price"] == pytest.approx(compute_perpetual(side, **terms), rel=0.02, abs=3e-5)


@pytest.mark.parametrize(
    ("side", "strike", "ex_days", "expected"),
    [
        ("call", 90, 182, 13.78100),
        ("call", 90, 181, 13.7613),
        ("call", 90, 1, 10.2304),
        ("put", 100, 182, 9.0057),
        ("put", 100, 181, 9.00869),
    ],
)
def test_an_ex_date_at_or_near_either_end(tmp_path, side, strike, ex_days, expected):
    """The values are from tests/data/coverage/make_early_exercise.py's induction."""
    terms = write_market(tmp_path, "spot_vol", ex_days) | {"type": side, "strike": strike}
    result = price(**terms | {"payoff": "american", "maturity": "2027-07-05"})
    assert_covers(result, expected, 1e-4)
    assert result["bias"] < 5e-3


@pytest.mark.parametrize("offset", [-1e-15, 1e-15])
def test_an_ex_date_within_rounding_of_an_exercise_date(tmp_path, offset):
    terms = write_market(tmp_path, "spot_vol", 73) | {"type": "put", "strike": 100, "maturity": 1}
    assert_covers(
        price(**terms | {"payoff": "bermudan", "fixings": f"{0.2 + offset!r} 0.6 1"}), 10.9354, 1e-4
    )
