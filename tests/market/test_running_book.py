"""A book of trades that are already running, and its total."""

from math import exp, hypot
from statistics import stdev

import pytest
from desk import RATE, black, day, european, price_book

MARKET = {"A": {"spot": 100, "vol": 0.2}, "B": {"spot": 50, "vol": 0.3}}
CALL = european("A", 365, 100, 1)


def dates(*days):
    return " ".join(map(day, days))


def call(spot, strike, vol=0.2, time=1.0):
    return exp(-RATE * time) * black(spot * exp(RATE * time), strike, vol, time, 1)


# Each running trade, and its value as a function of the two spots.
BOOK = [
    (
        CALL | {"payoff": "asian", "fixings": dates(-60, -30, 365), "past_fixings": "96 110", "quantity": 3},
        lambda a, b: call(a, 94),
    ),
    (
        CALL | {"payoff": "asian", "fixings": dates(-60, 0), "past_fixings": 110, "quantity": -1},
        lambda a, b: -exp(-RATE) * ((110 + a) / 2 - 100),
    ),
    (
        CALL | {"payoff": "asian", "fixings": dates(-60, 73), "past_fixings": 104, "quantity": 2},
        lambda a, b: exp(-0.8 * RATE) * call(a, 96, time=0.2),
    ),
    (
        european("B", 365, 55, 1)
        | {"payoff": "barrier", "barrier": 40, "barrier_type": "down-in", "touched": "yes", "quantity": -4},
        lambda a, b: -4 * call(b, 55, 0.3),
    ),
    (
        CALL | {"payoff": "barrier", "barrier": 80, "barrier_type": "down-out", "touched": "yes"},
        lambda a, b: 0,
    ),
    (european("B", 0, 45, 1), lambda a, b: b - 45),
    (european("B", -1, 45, 1), lambda a, b: 0),
    (
        european("B A", 365, 0, 1) | {"payoff": "spread", "quantity": 10},
        lambda a, b: 10 * black(b, a, (0.04 + 0.09 + 0.06) ** 0.5, 1, 1),
    ),
]


def test_the_total_has_greeks_by_underlying(tmp_path):
    def value(a=100, b=50):
        return sum(worth(a, b) for _, worth in BOOK)

    trades = [trade for trade, _ in BOOK]
    priced = price_book(
        tmp_path, MARKET, trades, "--greeks", "--rel-tol", "3e-4", correlation=[["A", "B", -0.5]]
    )
    for result, (_, worth) in zip(priced["results"], BOOK, strict=True):
        assert abs(result["price"] - worth(100, 50)) <= 4 * result["std_error"] + result["bias"] + 1e-12
    total = priced["total"]
    assert abs(total["price"] - value()) < 4 * total["std_error"] + total["bias"] < 0.2
    moved = {"A": (value(a=100.01), value(a=99.99)), "B": (value(b=50.01), value(b=49.99))}
    for name, (up, down) in moved.items():
        for greek, expected in ("delta", (up - down) / 0.02), ("gamma", (up + down - 2 * value()) / 1e-4):
            error = total[greek + "_se"][name]
            assert abs(total[greek][name] - expected) < 4 * error < 0.1 * abs(expected)


def test_the_totals_error_allows_for_shared_paths(tmp_path):
    spread = [CALL, CALL | {"strike": 102, "quantity": -1}]
    runs = [
        price_book(tmp_path, MARKET, spread, "--plain", "--paths", "4096", "--seed", str(seed))
        for seed in range(40)
    ]
    stated = hypot(*(run["total"]["std_error"] for run in runs)) / len(runs) ** 0.5
    assert stated == pytest.approx(stdev(run["total"]["price"] for run in runs), rel=0.35)
    assert stated < 0.2 * runs[0]["results"][0]["std_error"]
