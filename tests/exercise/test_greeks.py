"""Greeks hold within their errors where the choice of date is delicate."""

import math
import statistics

import pytest
from options import PUT, price

NAMES = ("delta", "gamma", "vega", "rho", "theta")
STILL = {"type": "put", "spot": 90, "strike": 100, "rate": 0.05, "dividend": 0.1, "vol": 0, "maturity": 20}

# From a binomial tree of 5,000 steps.
NEAR_THE_BOUNDARY = {
    33.05: (-0.9849, 0.1084, 0.683, -0.729, -0.02),
    33.4: (-0.9473, 0.1065, 2.359, -2.551, -0.081),
    33.8: (-0.9053, 0.1032, 4.107, -4.349, -0.147),
}


def greek(result, name):
    return [cell[0] if isinstance(cell, list) else cell for cell in (result[name], result[name + "_se"])]


def american(spot, **terms):
    terms |= {"payoff": "american", "fixings": None, "spot": spot}
    return price("--greeks", "--no-upper-bound", **PUT | terms)


@pytest.mark.parametrize("steps", [None, 32])
@pytest.mark.parametrize("spot", NEAR_THE_BOUNDARY)
def test_errors_cover_both_sides_of_the_boundary(spot, steps):
    result = american(spot, steps=steps)
    for name, exact in zip(NAMES, NEAR_THE_BOUNDARY[spot], strict=True):
        value, error = greek(result, name)
        assert abs(value - exact) <= 3 * error, name


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("spot", [33.4, 33.8])
def test_theta_near_the_boundary_has_its_sign(spot, seed):
    value, error = greek(american(spot, seed=seed), "theta")
    assert error < 0.025
    assert value == pytest.approx(NEAR_THE_BOUNDARY[spot][-1], abs=0.03)


def test_rho_allows_for_missing_dates_at_a_low_rate():
    """The reference is from a lattice of 12,000 steps."""
    terms = {"type": "put", "strike": 140.877, "rate": 0.012, "vol": 0.24, "maturity": 2.06}
    result = price("--greeks", payoff="american", **terms)
    value, error = greek(result, "rho")
    assert abs(value - -109.08) < 2.5 * error < 5


def test_a_spot_near_the_boundary_gets_more_dates():
    assert american(33.4)["price"] == pytest.approx(6.6129, abs=0.005)


def test_exercise_well_past_the_boundary_is_in_no_doubt():
    result = american(30)
    assert greek(result, "delta") == pytest.approx([-1, 0], abs=1e-4)
    assert greek(result, "vega") == greek(result, "rho") == [0, 0]


def test_an_american_with_no_volatility():
    """The best date is where the dividends on the price equal the interest on the strike."""
    time = math.log(0.1 * 90 / (0.05 * 100)) / (0.1 - 0.05)
    share, cash = math.exp(-0.1 * time), 100 * math.exp(-0.05 * time)
    result = price("--greeks", payoff="american", **STILL)
    assert result["price"] == pytest.approx(cash - 90 * share, rel=1e-12)
    exact = [-share, 0.1 * share / (90 * 0.05), 0, -time * cash, 0]
    assert [greek(result, name)[0] for name in NAMES] == pytest.approx(exact, rel=1e-4, abs=1e-6)


def test_a_bermudan_with_no_volatility():
    dates = [k / 10 for k in range(1, 201)]
    time = max(dates, key=lambda t: 100 * math.exp(-0.05 * t) - 90 * math.exp(-0.1 * t))
    share, cash = math.exp(-0.1 * time), 100 * math.exp(-0.05 * time)
    result = price("--greeks", payoff="bermudan", fixings=200, **STILL)
    exact = [-share, 0, 0, -time * cash, 0.05 * cash - 0.1 * 90 * share]
    assert [greek(result, name)[0] for name in NAMES] == pytest.approx(exact, rel=1e-4, abs=1e-6)


def test_greeks_near_zero_do_not_take_all_the_paths_there_are():
    """With next to no volatility, gamma and vega are noise at any count."""
    result = price("--greeks", payoff="bermudan", fixings=200, **STILL | {"vol": 1e-4})
    still = price("--greeks", payoff="american", **STILL)
    for name in "delta", "rho":
        assert greek(result, name)[0] == pytest.approx(greek(still, name)[0], rel=5e-3)


def test_a_move_does_not_cross_the_strike_of_an_option_exercised_today():
    result = american(100, strike=100.003, vol=3e-4, rate=0.2, maturity=0.0035)
    assert [*result["delta"], *result["gamma"]] == pytest.approx([-1, 0], abs=1e-3)


def test_errors_cover_a_dip_too_brief_for_the_dates():
    """The price drifts off so fast that the put is the perpetual one."""
    vol, rate = 6e-4, 0.05
    power = 2 * rate / vol**2
    spot, boundary = 100 * (1 + 0.3 / power), 100 * power / (1 + power)
    delta = -((spot / boundary) ** (-power - 1))
    result = american(spot, strike=100, vol=vol, rate=rate, maturity=1)
    for name, exact in ("delta", delta), ("gamma", -delta * (power + 1) / spot):
        value, error = greek(result, name)
        assert abs(value - exact) < 2 * error < 4 * abs(exact), name


def test_a_fast_drift_leaves_only_the_first_date():
    """The put is exercised then or never, so it is the European on that date."""
    terms = {"type": "put", "strike": 100.284, "vol": 0.0042, "rate": 0.185, "dividend": 0.075}
    result = price("--greeks", payoff="bermudan", fixings=80, maturity=1.2, **terms)
    european = price("--greeks", maturity=1.2 / 80, **terms)
    for name in "delta", "gamma":
        (value, error), (exact, slack) = greek(result, name), greek(european, name)
        assert abs(value - exact) < 4 * (error + slack), name


def test_errors_cover_what_another_fit_would_give():
    terms = {"spot": 100, "strike": 140, "rate": 0.031, "dividend": 0.015, "rel_tol": 2e-3}
    heston = {"model": "heston", "vol": None, "v0": 0.06, "kappa": 2, "theta": 0.05, "xi": 0.4, "rho": -0.6}
    results = [price("--greeks", seed=seed, **PUT | terms | heston) for seed in range(1, 9)]
    for name in NAMES:
        values, errors = zip(*(greek(result, name) for result in results), strict=True)
        assert statistics.stdev(values) < 1.6 * statistics.mean(errors), name
    assert max(result["rho_se"] for result in results) < 0.4


def test_a_bump_leaves_the_european_control_at_the_maturity():
    """Here a higher rate would shorten the regression's European. The values are a tree's of 3,000 steps."""
    result = american(100, strike=100, rate=0.1, vol=0.1, maturity=3)
    for name, exact in (("rho", -16.2), ("vega", 33.5)):
        value, error = greek(result, name)
        assert abs(value - exact) <= 4 * error, name
