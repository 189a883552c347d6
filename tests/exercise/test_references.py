"""Prices and Greeks against quadrature, and against QuantLib's finite differences."""

import pytest
from options import DATA, MARKET, assert_brackets, price, table

QUADRATURE = table(DATA / "reference-prices.csv")
QUANTLIB = table(DATA / "quantlib" / "early-exercise.csv")


@pytest.mark.parametrize("case", QUADRATURE)
def test_bounds_and_greeks(case):
    terms, reference = QUADRATURE[case]
    result = price("--greeks", rel_tol=2e-3, **terms)
    assert_brackets(result, reference["price"], reference["tol"])
    assert result["std_error"] <= 2e-3 * result["price"]
    assert 0 <= result["bias"] <= 1e-3 * result["price"]
    for name in reference.keys() & {"delta", "gamma", "vega", "rho"}:
        value, error = (result[key][0] if name != "rho" else result[key] for key in (name, name + "_se"))
        assert abs(value - reference[name]) <= 4 * error + 0.005 * abs(reference[name]), name
        assert 0 < error <= (0.1 if name == "gamma" else 0.02) * abs(reference[name]), name


@pytest.mark.parametrize("case", QUANTLIB)
def test_quantlib(case):
    terms, reference = QUANTLIB[case]
    result = price(rel_tol=2e-3, market=MARKET if "underlying" in terms else None, **terms)
    assert_brackets(result, reference["price"], reference["tol"], steps="model" in terms)
    assert result["bias"] <= 8e-3 * result["price"]


def test_theta_meets_the_pricing_equation():
    terms, reference = QUADRATURE["bermudan-ls-40-vol-0.2-1y"]
    rate, spot, vol = (float(terms[name]) for name in ("rate", "spot", "vol"))
    theta = (
        rate * (reference["price"] - spot * reference["delta"]) - (vol * spot) ** 2 * reference["gamma"] / 2
    )
    result = price("--greeks", "--no-upper-bound", paths=32768, **terms)
    assert abs(result["theta"] - theta) <= 4 * result["theta_se"] <= 0.2 * abs(theta)
