"""Trades with early exercise, and a tree to check them against."""

import csv
import itertools
import math
import os

from command import ROOT, as_json, flags

DEVICE = os.environ.get("GPUMC_DEVICE", "cpu")
DATA = ROOT / "tests" / "data"
MARKET = DATA / "quantlib" / "market.json"
PUT = {"payoff": "bermudan", "type": "put", "spot": 36, "strike": 40, "rate": 0.06, "fixings": 10}
HESTON = {"model": "heston", "vol": None, "v0": 0.04, "kappa": 1.5, "theta": 0.04, "xi": 0.5, "rho": -0.7}
JUMPS = {"jump_rate": 0.5, "jump_mean": -0.1, "jump_vol": 0.15}
NO_TERMS = dict.fromkeys(["payoff", "type", "spot", "strike", "maturity", "rate", "vol"])


def several(count, **terms):
    return {name: " ".join([str(value)] * count) for name, value in terms.items()}


def price(*words, **terms):
    return as_json("price", *flags(**{"device": DEVICE} | terms), *words)["results"][0]


def table(path):
    """The terms and the references of each row with early exercise, by its id."""
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["payoff"] in ("bermudan", "american")]
    return {
        row["id"]: (
            NO_TERMS
            | {name: cell for name, cell in row.items() if cell and not name.startswith(("ref_", "source"))},
            {name[4:]: float(cell) for name, cell in row.items() if cell and name.startswith("ref_")},
        )
        for row in rows
    }


def assert_brackets(result, value, slack=0.0, steps=False):
    """The price is a lower bound, and with its bias an upper one. Time steps may err either way."""
    noise = 4 * result["std_error"] + slack
    assert (
        result["price"] - noise - steps * result["bias"] <= value <= result["price"] + result["bias"] + noise
    )


def tree(side, spot, strike, rate, dividend, vol, maturity, dates=None, steps=600):
    """A binomial tree with exercise on `dates` even dates, or else always. It is good to about 0.1%."""
    dt = maturity / steps
    up, discount = math.exp(vol * math.sqrt(dt)), math.exp(-rate * dt)
    chance = (math.exp((rate - dividend) * dt) - 1 / up) / (up - 1 / up)
    offers = [max(side * (spot * up**level - strike), 0) for level in range(-steps, steps + 1)]
    values = offers[::2]
    for step in reversed(range(steps)):
        values = [discount * (low + chance * (high - low)) for low, high in itertools.pairwise(values)]
        if dates is None or (step and step * dates % steps == 0):
            values = list(map(max, values, offers[steps - step :: 2]))
    return values[0]
