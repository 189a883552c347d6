"""Trades with no formula. The standard Greeks come from twins in one walk, and with any extra Greek from
separate scenarios, so each route checks the other."""

import json

import numpy as np
import pytest
from command import as_json, flags
from trades import (
    CALL,
    DOWN_OUT,
    HESTON,
    JUMPS,
    LOOKBACK,
    MONTHS,
    RANGE,
    STANDARD,
    TWO,
    VARIANCE,
    many,
    without,
)

BY_SCENARIOS = ("--extra-greeks", "vega-by-expiry")
ASIAN = CALL | MONTHS | {"payoff": "asian"}
TWO_VARIANCES = {name: [value] * 2 for name, value in VARIANCE.items()} | {"model": "heston"}
TWO_HESTON = without(TWO, "vol") | TWO_VARIANCES
TRADES = {
    "asian": ASIAN,
    "running asian put": ASIAN | {"type": "put", "past_fixings": [96, 103]},
    "asian that fixes today": ASIAN | {"fixings": [0, 0.5, 1]},
    "average strike": without(ASIAN, "strike") | {"payoff": "average-strike"},
    "rebate at the hit": DOWN_OUT | {"rebate": 3},
    "monthly rebate": DOWN_OUT | MONTHS | {"rebate": 3},
    "double barrier": CALL | {"payoff": "double-barrier", "lower": 75, "upper": 140, "barrier_type": "out"},
    "monthly lookback": LOOKBACK | MONTHS | {"extreme": 108},
    "cliquet": without(ASIAN, "type", "strike") | {"payoff": "cliquet", "local_cap": 0.03, "global_floor": 0},
    "autocall": without(ASIAN, "type", "strike")
    | {"payoff": "autocall", "fixings": 4, "coupon": 0.02, "knock_in_level": 0.7, "initial": 105},
    "heston asian": HESTON | MONTHS | {"payoff": "asian"},
    "heston barrier": HESTON | without(DOWN_OUT, "vol"),
    "heston monthly barrier": HESTON | without(DOWN_OUT, "vol") | MONTHS,
    "heston lookback": without(HESTON, "strike") | {"payoff": "lookback"},
    "merton asian": ASIAN | JUMPS | {"model": "merton"},
    "merton barrier": DOWN_OUT | JUMPS | {"model": "merton"},
    "jumps alone": CALL | JUMPS | {"model": "merton", "vol": 0},
    "heston spread": TWO_HESTON | {"payoff": "spread", "strike": 5},
    "heston range": without(TWO_HESTON, "type", "strike") | RANGE,
    "merton basket": TWO
    | {name: [value] * 2 for name, value in JUMPS.items()}
    | {"model": "merton", "payoff": "basket", "weights": [0.5, 0.6]},
    "opposed basket": TWO | {"payoff": "basket", "weights": [0.5, 0.6], "correlation": -1, "strike": 110},
    "basket of twenty": many(20) | {"payoff": "basket", "weights": [0.05] * 20},
}
MARKET = {
    "date": "2027-01-04",
    "curve": {"dates": ["2027-04-05", "2029-01-04"], "zero_rates": [0.02, 0.04]},
    "underlyings": {
        "PAYS": {"spot": 100, "vol": 0.25, "cash_dividends": [{"date": "2027-05-03", "amount": 3}]},
        "SKEW": {
            "spot": 100,
            "vol_surface": [
                {"date": "2027-07-05", "strikes": [80, 100, 120], "vols": [0.26, 0.21, 0.19]},
                {"date": "2028-07-05", "strikes": [70, 100, 130], "vols": [0.27, 0.22, 0.2]},
            ],
        },
    },
}


def assert_routes_agree(greeks, trades, *options):
    for twins, scenarios in zip(
        greeks(trades, *options), greeks(trades, *options, *BY_SCENARIOS), strict=True
    ):
        assert twins["delta"] != scenarios["delta"]
        for name in STANDARD:
            gap = np.abs(np.subtract(twins[name], scenarios[name]))
            error = np.hypot(twins[name + "_se"], scenarios[name + "_se"])
            assert np.all(gap <= 4.5 * error), (name, twins[name], scenarios[name], error)
        assert np.linalg.norm(twins["delta_se"]) < 0.05 * np.linalg.norm(twins["delta"])


@pytest.mark.parametrize("name", TRADES)
def test_routes_agree(greeks, name):
    steps = ["--steps", 24] if name.startswith("heston") else []
    assert_routes_agree(greeks, [TRADES[name]], "--paths", 2**15, *steps)


@pytest.mark.parametrize("underlying", MARKET["underlyings"])
def test_routes_agree_on_a_market(greeks, tmp_path, underlying):
    (tmp_path / "market.json").write_text(json.dumps(MARKET))
    terms = ("spot", "vol", "rate", "dividend")
    trades = [without(trade, *terms) | {"underlying": underlying} for trade in (CALL, ASIAN, DOWN_OUT)]
    options = ("--market", tmp_path / "market.json", "--steps", 24)
    assert_routes_agree(greeks, trades, *options, "--plain", "--paths", 2**17)
    # A call or barrier under local vol has a hedge, which only the scenarios apply.
    assert_routes_agree(greeks, trades[1:2] if underlying == "SKEW" else trades, *options, "--paths", 2**14)


def test_routes_agree_under_eulers_scheme(greeks):
    assert_routes_agree(greeks, [CALL, DOWN_OUT, HESTON], "--scheme", "euler", "--steps", 8, "--paths", 2**15)


def test_threads_and_blocks_change_no_bit(greeks):
    trades = [TRADES[name] for name in ("asian", "heston spread", "basket of twenty")]
    options = ("--paths", 2**14)
    assert greeks(trades, *options, "--threads", 1) == greeks(
        trades, *options, "--threads", 3, "--block-size", 96
    )


def test_greeks_leave_the_price_alone():
    alone, beside = (as_json("price", *flags(), *more)["results"][0] for more in ([], ["--greeks"]))
    assert alone.items() <= beside.items()
