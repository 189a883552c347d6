"""Trades with little or nothing to regress on, and limits on memory."""

import json
import math
import resource
import subprocess

import pytest
from command import GPUMC, flags, run
from options import DEVICE, HESTON, JUMPS, PUT, assert_brackets, price, several

AMERICAN = PUT | {"payoff": "american", "fixings": None}
LARGE = PUT | several(2, spot=36, vol=0.2) | {"correlation": 0.5, "fixings": 20000, "device": "cpu"}


def test_a_negative_rate_makes_a_call_worth_exercising():
    result = price("--greeks", payoff="american", strike=80, rate=-0.05, vol=0.03, maturity=3)
    assert result["price"] == pytest.approx(20, abs=1e-12)
    assert result["std_error"] == 0
    assert result["bias"] < 0.02
    assert [*result["delta"], *result["gamma"], result["theta"]] == pytest.approx([1, 0, 0], abs=1e-6)


def test_no_path_is_in_the_money():
    result = price(**PUT | {"spot": 322, "strike": 10, "rate": 0.01, "vol": 0.25})
    assert result["price"] == pytest.approx(0, abs=1e-12)
    assert result["bias"] < 1e-6 * 322


def test_a_worthless_option_is_not_clamped_at_zero():
    terms = PUT | JUMPS | {"model": "merton", "spot": 200, "paths": 4096}
    results = [price("--no-upper-bound", seed=seed, **terms) for seed in range(8)]
    assert min(result["price"] for result in results) < 0
    assert all(result["price"] > -3 * result["std_error"] for result in results)


def test_the_error_of_unmet_outcomes_takes_no_more_paths_than_it_needs():
    result = price("--no-upper-bound", **PUT | {"spot": 120, "fixings": 70, "tol": 1e-4})
    assert 2e-5 < result["std_error"] <= 1e-4


@pytest.mark.parametrize("seed", range(4))
def test_the_control_does_not_hide_a_rare_exercise(seed):
    """The European is 0.326931, and the reference is from a lattice of 50,000 steps."""
    terms = {"strike": 119.752, "vol": 0.192, "maturity": 0.377, "rate": 0.045, "dividend": 0.053}
    assert_brackets(price(payoff="bermudan", fixings=2, seed=seed, **terms), 0.326947)


def test_a_worthless_american_gets_the_fewest_dates():
    terms = AMERICAN | {"spot": 100, "rate": 0.2, "maturity": 3, "vol": 0.13, "paths": 1024}
    assert price("--no-upper-bound", **terms) == price("--no-upper-bound", steps=32, **terms)


def missed(**terms):
    done = run("price", *flags(device=DEVICE, **terms), "--format", "json", status=1)
    assert "out of reach" in done.stderr
    return json.loads(done.stdout)["results"][0]


@pytest.mark.parametrize("terms", [{}, HESTON, AMERICAN])
def test_a_hopeless_tolerance_is_refused_after_the_pilot(terms):
    result, usual = missed(tol=1e-12, **terms), price(**terms)
    assert result["paths"] <= 16384
    assert_brackets(result, usual["price"], 4 * usual["std_error"] + usual["bias"])


def test_a_very_fine_tolerance_within_reach_is_met():
    assert price(**AMERICAN | {"spot": 20, "steps": 4, "rel_tol": 5e-7})["price"] == pytest.approx(20)


def test_a_small_budget_gets_the_smallest_fit_whatever_the_tolerance():
    fine, finer = (
        missed(**AMERICAN | {"budget": 1e6, "tol": tol, "precision": "single"}) for tol in (1e-4, 1e-5)
    )
    assert (fine["price"], fine["bias"]) == (finer["price"], finer["bias"])
    assert_brackets(fine, 4.4866)


def test_a_fit_far_past_the_budget_is_refused_with_its_cost():
    message = run("price", *flags(**LARGE | {"budget": 1e6}), status=1).stderr
    assert "20000 dates needs" in message
    assert "--budget is 1e+06" in message


def test_an_upper_bound_far_past_the_budget_is_left_out():
    assert price(**PUT | {"fixings": 1000, "paths": 1024, "budget": 1e8})["bias"] is None


def test_few_paths_are_in_the_money():
    terms = PUT | {"spot": 75, "rel_tol": 0.01}
    european = price(**terms | {"payoff": "european", "fixings": None})["price"]
    assert european <= price(**terms)["price"] * 1.03 <= 1.2 * european


@pytest.mark.parametrize("seed", range(8))
def test_hedges_do_not_hide_a_payoff_that_no_path_met(seed):
    terms = {"type": "put", "strike": 30, "model": "merton"} | JUMPS
    european = price(tol=2e-5, **terms)["price"]
    result = price(payoff="bermudan", fixings=6, paths=4096, seed=seed, **terms)
    assert result["price"] + result["bias"] + 4 * result["std_error"] > european


def test_with_no_volatility_the_best_date_is_found():
    terms = {"spot": 100, "strike": 100, "rate": 0.1, "dividend": 0.05, "vol": 0, "maturity": 20}
    best = max(100 * (math.exp(-0.05 * year) - math.exp(-0.1 * year)) for year in range(1, 21))
    result = price(payoff="bermudan", fixings=20, **terms)
    assert (result["price"], result["std_error"]) == (pytest.approx(best, rel=1e-6), 0)


@pytest.mark.parametrize(
    ("changes", "value"),
    [
        ({"fixings": "-0.5 -0.25"}, 0),
        ({"fixings": "-0.5 0"}, 4),
        ({"fixings": "0 0.5 1", "spot": 20}, 20),
        (AMERICAN | {"maturity": 0}, 4),
        (AMERICAN | several(2, spot=20, vol=0.05) | {"correlation": 0.9, "steps": 8}, 20),
    ],
)
def test_exercise_today_or_never(changes, value):
    result = price(**PUT | changes)
    assert (result["price"], result["std_error"]) == (pytest.approx(value, abs=1e-12), 0)


def test_the_option_ends_on_its_last_date():
    assert price(**PUT | {"fixings": "0.25 0.5"}) == price(**PUT | {"fixings": "0.25 0.5", "maturity": 0.5})


@pytest.mark.parametrize("unit", [1e-6, 1e9])
def test_the_unit_of_money_does_not_matter(unit):
    usual, scaled = price(**PUT), price(**PUT | {"spot": 36 * unit, "strike": 40 * unit})
    assert_brackets(usual, scaled["price"] / unit)


def test_growth_by_many_powers_of_ten():
    terms = {"rate": 0.5, "maturity": 40, "fixings": 4, "model": "merton", "paths": 4096} | JUMPS
    assert_brackets(price(payoff="bermudan", **terms), 100)


def test_a_variance_that_reaches_zero():
    terms = PUT | HESTON | {"spot": 40, "kappa": 0.5, "xi": 1, "rho": 0.1, "steps": 40, "paths": 16384}
    result = price(**terms)
    assert result["price"] > price(**terms | {"payoff": "european", "fixings": None})["price"]
    assert result["bias"] < 0.02 * result["price"]


def test_an_upper_bound_that_would_take_hours_is_left_out():
    result = price(**PUT | {"fixings": 6000, "paths": 1024})
    assert result["bias"] is None
    assert result["price"] == pytest.approx(4.4866, abs=0.02)


def within(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    if (
        DEVICE != "cpu"
        or subprocess.run([GPUMC, "--version"], preexec_fn=limit, capture_output=True).returncode
    ):
        pytest.skip("GPU drivers and sanitizers need a large address space")
    return {"preexec_fn": limit}


def test_a_fit_that_cannot_be_held_is_refused_with_its_size():
    message = run("price", *flags(**LARGE), "--threads", "1", status=1, **within(1000)).stderr
    assert "20000 dates needs 5" in message
    assert " MB" in message


def test_memory_does_not_grow_with_the_paths():
    """A call with no dividend is never exercised, so all 4 million paths take all their steps."""
    terms = flags(payoff="bermudan", fixings=25, paths=4e6, device="cpu", threads=2)
    assert "10.45058" in run("price", *terms, "--no-upper-bound", **within(400)).stdout
