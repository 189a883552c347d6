"""Every Greek against formulas and quadrature."""

import json

import formulas
import pytest
from trades import CALL, EXACT, HESTON, RANGE, STANDARD, THREE, TWO, assert_agrees, many, without

WIDE_RANGE = RANGE | {"lower": 60, "upper": 160}


@pytest.fixture(scope="module")
def by_default(greeks):
    return dict(zip(EXACT, greeks(list(EXACT.values())), strict=True))


@pytest.mark.parametrize("name", EXACT)
def test_default_settings(by_default, name):
    assert_agrees(EXACT[name], by_default[name], formulas.standard_greeks(EXACT[name]), 0.03)


@pytest.mark.parametrize("name", ["call", "digital of one day", "asian", "spread", "best of two"])
def test_errors_shrink_with_the_tolerance(greeks, name):
    [result] = greeks([EXACT[name]], "--rel-tol", 1e-5)
    assert_agrees(EXACT[name], result, formulas.standard_greeks(EXACT[name]), 3e-4)


@pytest.mark.parametrize(
    "options",
    [
        ["--plain"],
        ["--sampler", "pseudo"],
        ["--sampler", "vendor"],
        ["--precision", "single"],
        ["--plain", "--extra-greeks", "vega-by-expiry"],
    ],
    ids=" ".join,
)
def test_other_methods(greeks, options):
    trades = [EXACT[name] for name in ("call", "geometric asian", "running lookback", "spread")]
    for trade, result in zip(trades, greeks(trades, "--paths", 2**17, *options), strict=True):
        assert_agrees(trade, result, formulas.standard_greeks(trade), 0.05)


@pytest.mark.parametrize("terms", [{"payoff": "best-of"}, {"payoff": "worst-of", "type": "put"}, WIDE_RANGE])
def test_twenty_assets(greeks, terms):
    trade = without(many(20), "type", "strike") | terms if terms is WIDE_RANGE else many(20) | terms
    [result] = greeks([trade], "--paths", 2**17)
    chosen = [0, 7, 19]
    picked = {
        name: [values[i] for i in chosen] for name, values in result.items() if isinstance(values, list)
    }
    expected = {
        "delta": [formulas.slope(trade, "spot", 1e-3, i) for i in chosen],
        "gamma": [formulas.second_slope(trade, i, i) for i in chosen],
        "vega": [formulas.slope(trade, "vol", asset=i) for i in chosen],
        "rho": formulas.slope(trade, "rate"),
        "theta": formulas.slope(trade, "time"),
    }
    assert_agrees(trade | {"spot": [trade["spot"][i] for i in chosen]}, result | picked, expected, 0.1)


@pytest.mark.parametrize("name", ["spread", "basket put", "best of two"])
def test_cross_gamma_and_correlation(greeks, name):
    trade = EXACT[name]
    [result] = greeks([trade], "--extra-greeks", "cross-gamma,correlation")
    expected = {
        "cross_gamma": [formulas.second_slope(trade, 0, 1)],
        "d_correlation": [formulas.slope(trade, "correlation")],
    }
    assert_agrees(trade, result, expected | formulas.standard_greeks(trade), 0.03)


def test_pairs_come_in_the_order_of_the_correlation_column(greeks):
    trade = THREE | {"payoff": "best-of"}
    [result] = greeks([trade], "--extra-greeks", "cross-gamma,correlation", "--rel-tol", 2e-4)
    pairs = [(0, 1), (0, 2), (1, 2)]
    crosses = [formulas.second_slope(trade, i, j) for i, j in pairs]
    # Under lognormal laws a correlation acts as its cross-gamma does.
    sizes = [spot * vol for spot, vol in zip(trade["spot"], trade["vol"], strict=True)]
    by_correlation = [sizes[i] * sizes[j] * cross for (i, j), cross in zip(pairs, crosses, strict=True)]
    assert_agrees(trade, result, {"cross_gamma": crosses, "d_correlation": by_correlation}, 0.03)


def test_a_correlation_of_one_moves_inwards(greeks):
    trade = TWO | {"payoff": "spread", "strike": 5, "correlation": 1}
    [result] = greeks([trade], "--extra-greeks", "correlation")
    assert result["d_correlation"][0] < -10 * result["d_correlation_se"][0] < 0


@pytest.mark.parametrize("name", ["heston call", "bates put"])
def test_heston_parameters(greeks, name):
    trade = EXACT[name]
    [result] = greeks([trade], "--extra-greeks", "heston")
    expected = {"d_" + term: [formulas.slope(trade, term)] for term in ("kappa", "theta", "xi", "rho")}
    assert_agrees(trade, result, expected | formulas.standard_greeks(trade), 0.03)


def test_heston_with_a_correlation_of_minus_one(greeks):
    trade = HESTON | {"rho": -1, "xi": 0.2}
    [result] = greeks([trade])
    assert_agrees(trade, result, formulas.standard_greeks(trade), 0.03)


def test_a_flat_surface_gives_black_scholes(greeks, tmp_path):
    quotes = [
        {"date": date, "strikes": [80, 100, 125], "vols": [0.2] * 3} for date in ("2027-07-05", "2028-07-05")
    ]
    market = {
        "date": "2027-01-04",
        "curve": {"dates": ["2030-01-04"], "zero_rates": [CALL["rate"]]},
        "underlyings": {"A": {"spot": 100, "dividend": CALL["dividend"], "vol_surface": quotes}},
    }
    (tmp_path / "market.json").write_text(json.dumps(market))
    row = without(CALL, "spot", "vol", "rate", "dividend") | {"underlying": "A"}
    [result] = greeks([row], "--market", tmp_path / "market.json")
    assert_agrees(CALL, result, formulas.standard_greeks(CALL), 0.03)


def test_no_volatility(greeks):
    trade = CALL | {"vol": 0, "strike": 95, "maturity": 2}
    [result] = greeks([trade])
    expected = formulas.standard_greeks(trade | {"vol": 1e-3})
    assert_agrees(trade, result, expected | {"gamma": [0], "vega": [0]}, 1e-3)


def test_a_dead_trade_has_no_greeks(greeks):
    [result] = greeks([EXACT["down-and-out"] | {"spot": 88}])
    assert [result[name] for name in STANDARD] == [[0], [0], [0], 0, 0]


def test_quantity_scales_greeks_and_errors(greeks):
    one, short = greeks([CALL, CALL | {"quantity": -4}])
    assert (short["rho"], short["rho_se"]) == (-4 * one["rho"], 4 * one["rho_se"])
    assert short["gamma"] == [-4 * one["gamma"][0]]
