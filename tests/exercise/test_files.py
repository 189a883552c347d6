"""Users' payoffs with exercise dates."""

import math

import pytest
from command import ROOT, flags, run
from options import DEVICE, HESTON, PUT, assert_brackets, price, several

# A call or put on the highest price, with a coupon for each date that the holder has reached.
OPTION = """
PARAMETERS(type, strike, income = 0, size = 1, root = 1)
real on_date(parameters p, state *s, fixing now) { return p.size * p.income; }
real on_exercise(parameters p, state *s, fixing now) {
    real highest = now.price[0];
    for (int i = 1; i < now.assets; i++)
        highest = max(highest, now.price[i]);
    real gain = p.type * (highest - p.strike);
    return gain > 0 ? sqrt(p.root) * p.size * gain : NO_EXERCISE;
}
"""
SETTINGS = {"paths": 32768, "sampler": "pseudo", "precision": "single"}


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    path = tmp_path_factory.mktemp("payoffs") / "mine.c"
    path.write_text(OPTION)
    return SETTINGS | {"payoff_file": path, "payoff": "mine"}


def assert_agree(result, built_in, gap):
    assert_brackets(result, built_in["price"], 4 * built_in["std_error"] + built_in["bias"])
    assert 0 <= result["bias"] < gap * result["price"]


def test_a_put_and_its_greeks_are_the_built_in_ones(mine):
    result, built_in = price("--greeks", **PUT | mine), price("--greeks", **PUT)
    assert_agree(result, built_in, 2e-3)
    for name in "delta", "gamma", "vega":
        assert result[name][0] == pytest.approx(built_in[name][0], abs=4 * result[name + "_se"][0], rel=0.01)


@pytest.mark.parametrize("dates", [{"fixings": 100}, {"fixings": 4, "maturity": 1}])
def test_with_no_volatility_greeks_keep_the_best_date(mine, dates):
    terms = PUT | {"spot": 36, "dividend": 0.12, "vol": 0, "maturity": 20} | dates
    result = price("--greeks", **terms | mine | dict.fromkeys(SETTINGS))
    exact = price("--greeks", **terms)
    assert result["price"] == pytest.approx(exact["price"], rel=1e-12)
    for name in "delta", "gamma", "rho", "theta":
        assert result[name] == pytest.approx(exact[name], rel=1e-4, abs=1e-4), name
    assert result["gamma_se"][0] < 1e-3
    assert abs(result["vega"][0]) < 4 * result["vega_se"][0] < 1


def test_with_next_to_no_volatility_too(mine):
    terms = PUT | {"dividend": 0.12, "vol": 1e-5, "maturity": 20, "fixings": 50}
    assert price("--greeks", **terms | mine)["rho"] == pytest.approx(
        price("--greeks", **terms)["rho"], rel=2e-3
    )


def test_two_assets_under_heston(mine):
    assets = several(2, spot=100, dividend=0.1, **{name: HESTON[name] for name in list(HESTON)[2:]})
    terms = HESTON | assets | {"payoff": "bermudan", "correlation": 0.3, "fixings": 6, "steps": 12}
    assert_agree(price(**terms | mine), price(**terms | SETTINGS), 0.02)


@pytest.mark.parametrize("size", [1e-9, 1e9])
def test_any_size_of_cash(mine, size):
    assert_brackets(price(**PUT | mine), price(size=size, **PUT | mine)["price"] / size)


def test_coupons_keep_the_holder_waiting(mine):
    coupons = sum(2 * math.exp(-0.06 * date / 10) for date in range(1, 11))
    european = price(**PUT | {"payoff": "european", "fixings": None, "tol": 1e-3})["price"]
    assert_brackets(price(income=2, **PUT | mine), coupons + european, 4e-3)


@pytest.mark.parametrize("dates", [{"fixings": "-1 0", "past_fixings": 30}, {"fixings": "0 0.5 1"}])
def test_exercise_today(mine, dates):
    assert price(**PUT | mine | dates | {"spot": 20})["price"] == pytest.approx(20)


def test_an_offer_that_is_not_a_number_fails(mine):
    terms = PUT | mine | {"root": -1, "device": DEVICE}
    assert "NaN" in run("price", *flags(**terms), status=1).stderr


def test_an_average_is_a_state_to_regress_on():
    example = {"payoff_file": ROOT / "examples" / "payoffs" / "bermudan_asian.c", "payoff": "bermudan_asian"}
    terms = SETTINGS | example | {"type": None, "fixings": 12}
    asian, at_the_end, early = price(payoff="asian", fixings=12), price(first=12, **terms), price(**terms)
    assert_agree(at_the_end, asian, 1e-4)
    assert early["price"] > 1.05 * asian["price"]
    assert early["bias"] < 5e-3 * early["price"]
