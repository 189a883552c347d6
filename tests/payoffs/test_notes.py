"""Autocalls and cliquets against NumPy's paths, and against integrals."""

from math import erfc, exp, log, sqrt

import numpy as np
import pytest
from trades import GBM, MODELS, assert_near_mean, paths, price

QUARTERS = [0.25, 0.5, 0.75, 1]
AUTOCALL = GBM | {
    "payoff": "autocall",
    "fixings": QUARTERS,
    "coupon": 0.03,
    "coupon_level": 0.85,
    "knock_in_level": 0.8,
}
CLIQUET = GBM | {"payoff": "cliquet", "fixings": QUARTERS, "local_floor": -0.04, "local_cap": 0.06}
THREE = {"spot": [100, 40, 4000], "vol": [0.2, 0.3, 0.15], "dividend": [0, 0.02, 0.01], "correlation": 0.5}


def performances(terms):
    """The worst asset's, by date and path, past dates included."""
    future = paths(terms, [time for time in terms["fixings"] if time > 0])
    past = np.reshape(terms.get("past_fixings", []), (-1, 1, future.shape[2]))
    prices = np.concatenate([np.repeat(past, future.shape[1], axis=1), future])
    return (prices / terms.get("initial", terms["spot"])).min(axis=2)


def autocall_values(terms):
    worsts = performances(terms)
    value, missed = np.zeros((2, worsts.shape[1]))
    alive, knocked = np.ones_like(value, bool), np.zeros_like(value, bool)
    for time, worst in zip(terms["fixings"], worsts, strict=True):
        last = time == terms["fixings"][-1]
        earns, called = worst >= terms["coupon_level"], worst >= terms.get("autocall_level", 1)
        cash = earns * terms["coupon"] * (1 + missed * (terms.get("memory") != "no"))
        missed = np.where(earns, 0, missed + 1)
        if last or terms.get("knock_in_early"):
            knocked |= worst < terms["knock_in_level"]
        kept = np.where(knocked & ~called, np.minimum(worst / terms.get("put_strike", 1), 1), 1)
        paid = terms["maturity"] if last else time
        value += (paid >= 0) * alive * (cash + (kept if last else called)) * exp(-terms["rate"] * paid)
        alive &= ~called
    return terms.get("cash", 100) * value


def cliquet_values(terms):
    levels = performances(terms)
    returns = levels / np.vstack([np.ones(levels.shape[1]), levels[:-1]]) - 1
    total = returns.clip(terms["local_floor"], terms["local_cap"]).sum(axis=0)
    return (
        100 * exp(-terms["rate"] * terms["maturity"]) * total.clip(terms["global_floor"], terms["global_cap"])
    )


@pytest.mark.parametrize(
    "changes",
    [
        *MODELS.values(),
        THREE,
        THREE | {"plain": True, "precision": "single"},
        {"memory": "no", "put_strike": 0.9, "cash": 1e6, "maturity": 1.5},
        {"knock_in_early": "yes", "knock_in_level": 0.9, "autocall_level": 1.1},
        {"coupon_level": 1.1, "autocall_level": 0.95, "put_strike": 1.2},
        THREE
        | {
            "fixings": [-0.5, -0.25, 0.25, 1],
            "initial": [105, 42, 4100],
            "past_fixings": [90, 40, 3900, 99, 30, 4000],
        },
        {"fixings": [-0.25, 0, 1], "initial": 110, "past_fixings": [80, 100], "knock_in_early": "yes"},
    ],
)
def test_an_autocall_matches_numpy(changes):
    terms = AUTOCALL | changes
    assert_near_mean(price(**terms, rel_tol=3e-4), autocall_values(terms))


@pytest.mark.parametrize(
    "changes",
    [*MODELS.values(), {"fixings": [-0.5, -0.1, 0.4, 0.9], "initial": 90, "past_fixings": [99, 97]}],
)
def test_a_cliquet_matches_numpy(changes):
    terms = CLIQUET | {"global_floor": 0, "global_cap": 0.15} | changes
    assert_near_mean(price(**terms, rel_tol=2e-3), cliquet_values(terms))


def test_notes_whose_fate_is_known():
    running = {"fixings": [-0.5, -0.25, 1], "initial": 100, "past_fixings": [101, 70], "greeks": True}
    called = price(**AUTOCALL | running)
    assert (called["price"], called["std_error"], called["delta"]) == (0, 0, [0])
    fixed = price(**AUTOCALL | running | {"fixings": [-0.5, -0.25], "past_fixings": [90, 70]})
    assert (fixed["price"], fixed["std_error"]) == (pytest.approx(70 * exp(-0.04)), 0)
    today = price(**AUTOCALL | {"fixings": [-0.25, 0, 1], "initial": 100, "past_fixings": 80})
    assert today["price"] == pytest.approx(106)


def above(spot, level, vol, rate, time, in_shares=False):
    """The chance of ending above a level, or with `in_shares` the mean price there."""
    growth = (rate - GBM["dividend"]) * time
    d = (log(spot / level) + growth) / (vol * sqrt(time)) + (0.5 if in_shares else -0.5) * vol * sqrt(time)
    return erfc(-d / sqrt(2)) / 2 * (spot * exp(growth) if in_shares else 1)


def autocall_of_two_dates(first, spot, vol, rate, passed):
    """Gauss's rule over the first fixing, between its levels; the second is in closed form."""
    time, rest = first - passed, 1 - first
    mean, deviation = log(spot) + (rate - GBM["dividend"] - vol**2 / 2) * time, vol * sqrt(time)
    value = 103 * above(spot, 100, vol, rate, time)
    nodes, weights = np.polynomial.legendre.leggauss(64)
    for low, high, paid, owed in (1, 85, 0, 6), (85, 100, 3, 3):
        start, end = (max((log(level) - mean) / deviation, -8) for level in (low, high))
        for z, weight in zip(
            start + (end - start) * (nodes + 1) / 2, weights * (end - start) / 2, strict=True
        ):
            then = exp(mean + deviation * z)
            shares = above(then, 1e-9, vol, rate, rest, True) - above(then, 80, vol, rate, rest, True)
            final = owed * above(then, 85, vol, rate, rest) + 100 * above(then, 80, vol, rate, rest) + shares
            value += weight * exp(-z * z / 2) / sqrt(2 * np.pi) * (paid + exp(-rate * rest) * final)
    return exp(-rate * time) * value


def cliquet_of_four_dates(spot, vol, rate, passed):
    def call(start, strike, time):
        return above(start, strike, vol, rate, time, True) - strike * above(start, strike, vol, rate, time)

    periods = [(spot, 0.25 - passed)] + 3 * [(100, 0.25)]
    return exp(-rate * (1 - passed)) * sum(call(s, 100, time) - call(s, 125, time) for s, time in periods)


def assert_greeks(result, value, precision):
    """`value` takes the spot, vol, rate and time passed."""
    base = np.array([100, GBM["vol"], GBM["rate"], 0])
    moves = np.diag([0.01, 1e-4, 1e-4, 1e-5])
    expected = {
        name: (value(*base + move) - value(*base - move)) / (2 * move.sum())
        for name, move in zip(["delta", "vega", "rho", "theta"], moves, strict=True)
    }
    expected["gamma"] = (value(*base + moves[0]) + value(*base - moves[0]) - 2 * value(*base)) / 1e-4
    assert abs(result["price"] - value(*base)) < 4 * result["std_error"] + result["bias"]
    for name, wanted in expected.items():
        found, error = np.ravel(result[name])[0], np.ravel(result[name + "_se"])[0]
        assert abs(found - wanted) < 4 * error, name
        assert error < precision * abs(wanted), name


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("first", [0.5, 0.01])
def test_an_autocalls_greeks_are_steady_even_at_its_level(first, seed):
    result = price(**AUTOCALL | {"fixings": [first, 1]}, greeks=True, paths=1 << 20, seed=seed)
    assert_greeks(result, lambda *market: autocall_of_two_dates(first, *market), 0.03)


def test_a_cliquets_greeks():
    terms = CLIQUET | {"local_floor": 0, "local_cap": 0.25}
    assert_greeks(price(**terms, greeks=True, paths=1 << 20), cliquet_of_four_dates, 0.03)
