"""Simulated local volatility against the quotes that it was fitted to."""

from math import exp, sqrt

import pytest
from command import ROOT, as_json, rows
from desk import NORMAL, RATE, Smile, black, day, european, price_book

DIVIDENDS = [(60, 2), (240, 2.5), (425, 3)]
SMILES = {"yield": Smile(dividend=0.02), "cash": Smile(cash=DIVIDENDS, level=0.25, skew=-0.4)}


def out_of_the_money(smile, days, delta):
    return days, smile.strike_at(days, delta), 1 if delta <= 0.5 else -1


def slope(value, name, at, move):
    return (value(**{name: at + move}) - value(**{name: at - move})) / (2 * move)


def vega_of(smile, option):
    return slope(lambda shift: smile.value(*option, shift=shift), "shift", 0, 1e-4)


@pytest.mark.parametrize(("kind", "days"), [("yield", 7), ("yield", 91), ("yield", 730), ("cash", 365)])
def test_europeans_give_back_their_vols_within_3_basis_points(tmp_path, kind, days):
    smile = SMILES[kind]
    options = [out_of_the_money(smile, days, delta) for delta in (0.1, 0.25, 0.5, 0.75, 0.9)]
    tolerance = 0.7e-4 * min(vega_of(smile, option) for option in options)
    trades = [european("A", *option) for option in options]
    results = price_book(tmp_path, {"A": smile.data()}, trades, "--tol", str(tolerance))["results"]
    misses = [
        (result["price"] - smile.value(*option)) / vega_of(smile, option)
        for option, result in zip(options, results, strict=True)
    ]
    assert max(map(abs, misses)) < 3e-4, misses


def test_few_steps_are_enough_and_euler_needs_more(tmp_path):
    smile = Smile(expiries=[91])
    option = out_of_the_money(smile, 91, 0.5)

    def miss(*more):
        book = [european("A", *option)]
        total = price_book(tmp_path, {"A": smile.data()}, book, "--steps", "16", "--paths", "65536", *more)[
            "total"
        ]
        return abs(total["price"] - smile.value(*option)) / vega_of(smile, option)

    assert miss() < 3e-4 < miss("--scheme", "euler") / 2


@pytest.mark.parametrize(("kind", "days", "delta"), [("yield", 91, 0.3), ("cash", 365, 0.8)])
def test_greeks_keep_each_strikes_vol(tmp_path, kind, days, delta):
    smile = SMILES[kind]
    option = out_of_the_money(smile, days, delta)

    def value(**market):
        return smile.value(*option, **market)

    expected = {
        "delta": slope(value, "spot", 100, 0.01),
        "gamma": (value(spot=100.01) - 2 * value() + value(spot=99.99)) / 1e-4,
        "vega": vega_of(smile, option),
        "rho": slope(value, "rate", RATE, 1e-4),
        "theta": 365 * slope(value, "passed", 0, 0.01),
    }
    book = [european("A", *option)]
    (result,) = price_book(tmp_path, {"A": smile.data()}, book, "--greeks")["results"]
    for name, wanted in expected.items():
        found, error = (x[0] if isinstance(x, list) else x for x in (result[name], result[name + "_se"]))
        share = 0.1 if name in ("gamma", "theta") else 0.005
        assert abs(found - wanted) < min(4 * error, share * abs(wanted)), name


def test_a_european_has_vega_at_its_own_expiry_alone(tmp_path):
    smile = Smile(expiries=[30, 91, 365])
    option = out_of_the_money(smile, 91, 0.6)
    asked = "--extra-greeks", "vega-by-expiry", "--rel-tol", "2e-3"
    (result,) = price_book(tmp_path, {"A": smile.data()}, [european("A", *option)], *asked)["results"]
    vega = vega_of(smile, option)
    assert result["vega_by_expiry"] == pytest.approx([0, vega, 0], abs=0.02 * vega)


def exchange(names):
    return {"payoff": "spread", "type": "call", "underlying": names, "strike": 0, "maturity": day(365)}


def assert_near(result, expected):
    assert abs(result["price"] - expected) < 4 * result["std_error"] + result["bias"] < 0.01 * expected


@pytest.mark.parametrize("sampler", ["sobol", "pseudo"])
def test_a_smile_with_dividends_beside_an_independent_flat_asset(tmp_path, sampler):
    """The other asset's final price is the strike of a European."""
    smile = SMILES["cash"]
    market = {"A": smile.data(), "B": {"spot": 95, "vol": 0.1}}
    scores = [k / 10 for k in range(-50, 51)]
    expected = sum(NORMAL.pdf(z) / 10 * smile.value(365, 95 * exp(RATE - 0.005 + 0.1 * z), 1) for z in scores)
    asked = "--sampler", sampler, "--rel-tol", "1.9e-3"
    assert_near(
        price_book(tmp_path, market, [exchange("A B")], *asked, correlation=[["A", "B", 0]])["total"],
        expected,
    )


def test_correlated_surfaces(tmp_path):
    def flat(spot, vol):
        return {"spot": spot, "vol_surface": [{"date": day(365), "strikes": [spot], "vols": [vol]}]}

    smile = SMILES["yield"]
    market = {"A": flat(100, 0.2), "B": flat(90, 0.3), "C": smile.data(), "TWIN": smile.data()}
    worst = european("C TWIN", 365, 95, -1) | {"payoff": "worst-of"}
    pairs = [["A", "B", 0.6], ["C", "TWIN", 1]]
    margrabe, twins = price_book(tmp_path, market, [exchange("A B"), worst], correlation=pairs)["results"]
    assert_near(margrabe, black(100, 90, sqrt(0.04 + 0.09 - 2 * 0.6 * 0.06), 1, 1))
    assert_near(twins, smile.value(365, 95, -1))


def test_digitals_and_barriers_agree_with_the_pde_in_few_paths():
    data = ROOT / "tests/data/coverage"
    trades = rows((data / "local-vol.csv").read_text())
    columns = [name for name in trades[0] if name not in ("ref_price", "ref_tol", "source")]
    book = "\n".join(",".join(line) for line in [columns, *([t[name] for name in columns] for t in trades)])
    for precision in "single", "double":
        options = "--market", data / "local-vol.json", "--precision", precision
        for trade, result in zip(trades, as_json("price", "-", *options, input=book)["results"], strict=True):
            assert_near(result, float(trade["ref_price"]))
            assert trade["payoff"] != "european" or result["paths"] <= 16384


def test_a_call_at_the_edge_of_arbitrage_converges(tmp_path):
    """Beyond the vols' minimum, the calls have nearly one price."""
    strikes = [80, 85, 90, 94, 97, 100, 102, 104, 106, 107, 108, 110]
    vols = [0.56, 0.49, 0.42, 0.37, 0.335, 0.295, 0.265, 0.235, 0.2, 0.19, 0.2, 0.225]
    market = {"A": {"spot": 100, "vol_surface": [{"date": day(30), "strikes": strikes, "vols": vols}]}}
    book = [european("A", 30, 104, side) for side in (1, -1)]
    time = 30 / 365
    for side, result in zip(
        (1, -1), price_book(tmp_path, market, book, "--budget", "2e8")["results"], strict=True
    ):
        low, high = (
            black(100, 104 * exp(-RATE * time), 0.235 + shift, time, side) for shift in (-5e-3, 5e-3)
        )
        assert low < result["price"] < high
