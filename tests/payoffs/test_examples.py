"""examples/payoffs against closed forms and NumPy's paths."""

from math import exp, log

import numpy as np
import pytest
from trades import GBM, MODELS, assert_near_mean, example, paths, price

MONTHS = np.arange(1, 13) / 12
RUN = {"fixings": 12, "paths": 1 << 16, "precision": "double"}


def present_values(cash, times=MONTHS):
    return np.exp(-GBM["rate"] * times) @ cash


def test_the_accumulator():
    prices = paths(GBM, MONTHS)[:, :, 0]
    alive = np.logical_and.accumulate(prices < 112)
    cash = alive * np.where(prices < 92, 20, 10) * (prices - 92)
    result = price(**example("accumulator"), **GBM, **RUN, strike=92, knock_out=112, shares=10)
    assert_near_mean(result, present_values(cash))


@pytest.mark.parametrize("past", [[], [103, 98, 104]])
def test_the_target_forward(past):
    future = paths(GBM, MONTHS)[:, :, 0]
    prices = np.vstack([np.tile(np.c_[past], future.shape[1]), future])
    gains = np.minimum(np.maximum(prices - 96, 0).cumsum(axis=0), 30)
    before = np.vstack([0 * gains[0], gains[:-1]])
    cash = gains - before - 1.5 * (before < 30) * np.maximum(96 - prices, 0)
    terms = {"strike": 96, "target": 30, "gearing": 1.5, "past_fixings": past or None}
    assert_near_mean(
        price(**example("target_forward"), **GBM, **RUN, **terms), present_values(cash[len(past) :])
    )


SWAP = example("variance_swap") | GBM | RUN | {"notional": 1e4, "vol_strike": "20%", "fixings_a_year": 12}


@pytest.mark.parametrize("model", ["gbm", "merton"])
def test_the_variance_swap(model):
    terms = SWAP | MODELS[model]
    rate, mean, vol = (terms.get(name, 0) for name in ["jump_rate", "jump_mean", "jump_vol"])
    drift = 0.03 - 0.25**2 / 2 + rate * (mean - np.expm1(mean + vol**2 / 2))
    variance = 0.25**2 + rate * (mean**2 + vol**2) + drift**2 / 12
    result = price(**terms, greeks=True)
    assert abs(result["price"] - 1e4 * exp(-0.04) * (variance - 0.04)) < 4 * result["std_error"] < 4
    for name, expected in ("vega", 5000), ("gamma", 2):
        expected *= exp(-0.04) * (1 - drift / 12)
        assert abs(result[name][0] - expected) < min(4 * result[name + "_se"][0], 0.005 * expected)


def test_a_variance_swap_that_has_fixed_is_paid_later():
    result = price(**SWAP | {"fixings": None, "past_fixings": [110, 99], "initial": 100, "maturity": 0.5})
    assert result["price"] == pytest.approx(1e4 * exp(-0.02) * (6 * (log(1.1) ** 2 + log(0.9) ** 2) - 0.04))
    assert result["std_error"] == 0
