"""Trades that formulas.py can price, and how a Greek is held against a reference."""

import numpy as np

STANDARD = ("delta", "gamma", "vega", "rho", "theta")
DAY = 1 / 365
MARKET = {"spot": 100, "maturity": 1, "rate": 0.05, "dividend": 0.01}
CALL = MARKET | {"payoff": "european", "type": "call", "strike": 100, "vol": 0.2}
DIGITAL = CALL | {"payoff": "digital", "strike": 104, "cash": 10}
DOWN_OUT = CALL | {"payoff": "barrier", "barrier": 90, "barrier_type": "down-out"}
UP_OUT = CALL | {"payoff": "barrier", "barrier": 130, "barrier_type": "up-out"}
LOOKBACK = MARKET | {"payoff": "lookback", "type": "put", "vol": 0.3}
MONTHS = {"fixings": [k / 12 for k in range(1, 13)]}
JUMPS = {"jump_rate": 0.8, "jump_mean": -0.1, "jump_vol": 0.15}
VARIANCE = {"model": "heston", "v0": 0.05, "kappa": 1.5, "theta": 0.04, "xi": 0.4, "rho": -0.6}
HESTON = {name: value for name, value in CALL.items() if name != "vol"} | VARIANCE
TWO = CALL | {"spot": [100, 90], "vol": [0.2, 0.3], "dividend": [0.01, 0.03], "correlation": 0.4}
THREE = TWO | {"spot": [100, 90, 105], "vol": [0.2, 0.3, 0.2], "dividend": [0.01, 0.03, 0]}
RANGE = {"payoff": "range", "lower": 80, "upper": 125, "cash": 1}


def without(trade, *names):
    return {name: value for name, value in trade.items() if name not in names}


def many(count):
    """The market of many unlike assets."""
    return CALL | {
        "spot": [90 + 20 * i / count for i in range(count)],
        "vol": [0.15 + 0.05 * (i % 4) for i in range(count)],
        "dividend": [0.01 * (i % 3) for i in range(count)],
        "correlation": 0.5,
    }


EXACT = {
    "call": CALL,
    "put deep in the money": CALL | {"type": "put", "strike": 150},
    "call far out of the money": CALL | {"strike": 220},
    "call of one day": CALL | {"maturity": DAY},
    "call of thirty years": CALL | {"maturity": 30},
    "call with next to no vol": CALL | {"vol": 0.001, "strike": 104.1},
    "digital": DIGITAL,
    "digital put": DIGITAL | {"type": "put", "strike": 80},
    "digital of one day": DIGITAL | {"maturity": DAY, "strike": 100.5},
    "geometric asian": CALL | MONTHS | {"payoff": "geometric-asian"},
    "asian": CALL | {"payoff": "asian", "fixings": [0.3, 1.0]},
    "asian paid late": CALL | {"payoff": "asian", "type": "put", "fixings": [0.25, 0.5]},
    "down-and-out": DOWN_OUT,
    "down-and-in put": DOWN_OUT | {"type": "put", "barrier_type": "down-in"},
    "down-and-out at its barrier": DOWN_OUT | {"barrier": 99.95, "strike": 95},
    "down-and-out at its barrier, with no carry": DOWN_OUT
    | {"barrier": 99.9, "strike": 95, "dividend": 0.05},
    "up-and-out": UP_OUT,
    "up-and-out near its barrier": UP_OUT | {"spot": 129},
    "up-and-out of one day": UP_OUT | {"maturity": DAY, "barrier": 102},
    "monthly down-and-out": DOWN_OUT | MONTHS,
    "monthly down-and-out at its barrier": DOWN_OUT | MONTHS | {"barrier": 99.95},
    "monthly up-and-in": UP_OUT | MONTHS | {"barrier_type": "up-in"},
    "new lookback": LOOKBACK,
    "running lookback": LOOKBACK | {"type": "call", "extreme": 92},
    "merton call": CALL | JUMPS | {"model": "merton"},
    "merton call that drifts fast": CALL | JUMPS | {"model": "merton", "vol": 0.02, "strike": 112},
    "merton put that only jumps reach": CALL
    | {"model": "merton", "type": "put", "maturity": 0.02, "strike": 90.5}
    | {"jump_rate": 1, "jump_mean": -0.5, "jump_vol": 0.05},
    "merton digital": DIGITAL | JUMPS | {"model": "merton"},
    "heston call": HESTON,
    "heston digital": HESTON | without(DIGITAL, "vol"),
    "bates put": HESTON | JUMPS | {"model": "bates", "type": "put"},
    "spread": TWO | {"payoff": "spread", "strike": 5},
    "exchange of close assets": TWO
    | {
        "payoff": "spread",
        "strike": 0,
        "spot": [100, 99.9],
        "vol": [0.02, 0.02],
        "dividend": [0, 0],
        "correlation": 0.95,
    },
    "basket put": TWO | {"payoff": "basket", "type": "put", "weights": [0.7, 0.5], "correlation": -0.5},
    "best of two": TWO | {"payoff": "best-of"},
    "worst of three": THREE | {"payoff": "worst-of", "type": "put"},
    "range of three": without(THREE, "type", "strike") | RANGE,
}


def usual_size(trade, result, name):
    spot = np.asarray(trade["spot"])
    units = {"delta": spot, "gamma": spot**2, "cross_gamma": spot.prod(), "rho": 1 / trade["maturity"]}
    return abs(result["price"]) / (units | {"theta": trade["maturity"]}).get(name, 1)


def assert_agrees(trade, result, expected, widest):
    """Each Greek lies within its error of the reference, and that error is at most `widest` of its size."""
    for name, reference in expected.items():
        value, error = np.array(result[name]), np.array(result[name + "_se"])
        size = np.maximum(np.abs(reference), usual_size(trade, result, name))
        slack = 1e-6 * size  # the reference is a finite difference too
        assert value.shape == np.shape(reference), name
        assert np.all(np.abs(value - reference) <= 4.5 * error + slack), (name, value, error, reference)
        assert np.all(error <= widest * size * (3 if "gamma" in name or name == "theta" else 1)), (
            name,
            error,
        )
