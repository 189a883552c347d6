"""The GPU drivers, on the emulated device, give the CPU engine's results on the same paths."""

import math

import pytest
from command import as_json, book

HESTON = {"model": "heston", "vol": "", "v0": 0.04, "theta": 0.04, "kappa": 1.5, "xi": 0.5, "rho": -0.7}
MERTON = {"model": "merton", "jump_rate": 1, "jump_mean": -0.1, "jump_vol": 0.1}
BARRIER = {"payoff": "barrier", "barrier": 85, "barrier_type": "down-out"}
RANGE = {"payoff": "range", "type": "", "strike": "", "lower": 70, "upper": 140}


def on_assets(count, **terms):
    spots = " ".join(str(95 + 2 * index) for index in range(count))
    return {"spot": spots, "vol": " ".join(["0.2"] * count), "correlation": 0.3} | terms


TRADES = [
    {},
    HESTON,
    MERTON,
    {"payoff": "asian", "fixings": 13},
    BARRIER,
    BARRIER | {"fixings": 5},
    on_assets(2, **RANGE),
    *(on_assets(count, payoff="best-of") for count in (2, 3, 4, 5, 6, 7, 9)),
]
BERMUDAN = {"payoff": "bermudan", "type": "put", "fixings": 3}
METHODS = [["--sampler", "sobol"], ["--plain"], ["--sampler", "vendor", "--scheme", "euler", "--steps", "13"]]


def price_on_both(trades, *words):
    """Returns each trade's results on the emulated GPU and on the CPU."""
    results = [
        as_json("price", "-", "--device", device, "--threads", "1", *words, input=book(*trades))["results"]
        for device in ("gpu", "cpu")
    ]
    assert len(results[0]) == len(trades)
    return list(zip(*results, strict=True))


def test_the_device_is_the_emulator():
    assert "emulator" in str(as_json("devices"))


@pytest.mark.parametrize(("precision", "tolerance"), [("single", 1e-4), ("double", 1e-10)])
@pytest.mark.parametrize("method", METHODS, ids=" ".join)
def test_prices_agree(method, precision, tolerance):
    for found, expected in price_on_both(TRADES, "--paths", "300", "--precision", precision, *method):
        assert found["price"] == pytest.approx(expected["price"], rel=tolerance)
        assert found["std_error"] == pytest.approx(expected["std_error"], abs=tolerance * expected["price"])


def test_the_block_size_changes_no_bit():
    prices = [
        [found["price"] for found, _ in price_on_both(TRADES, "--paths", "300", "--block-size", size)]
        for size in ("32", "96", "256")
    ]
    assert prices[0] == prices[1] == prices[2]


@pytest.mark.parametrize(("precision", "tolerance"), [("single", 2e-3), ("double", 1e-6)])
@pytest.mark.parametrize("method", METHODS[:2], ids=" ".join)
def test_greeks_agree(method, precision, tolerance):
    words = ["--greeks", "--paths", "256", "--precision", precision, *method]
    for found, expected in price_on_both(TRADES, *words):
        for greek in ("delta", "gamma", "vega", "rho", "theta"):
            assert found[greek] == pytest.approx(expected[greek], rel=tolerance, abs=tolerance)


@pytest.mark.parametrize(
    "trade",
    [BERMUDAN, BERMUDAN | HESTON, *(BERMUDAN | on_assets(count, type="call") for count in (2, 3, 9))],
    ids=["put", "heston put", "2 assets", "3 assets", "9 assets"],
)
def test_early_exercise_agrees_with_its_upper_bound(trade):
    # With 64 lanes, a block of 96 threads has a whole warp and a partial one.
    ((found, expected),) = price_on_both([trade], "--paths", "512", "--block-size", "96")
    assert found["price"] == pytest.approx(expected["price"], abs=0.1 * expected["std_error"])
    assert expected["bias"] > 0
    assert found["bias"] == pytest.approx(expected["bias"], rel=0.05)


@pytest.mark.parametrize("sampler", ["sobol", "pseudo", "vendor"])
def test_pi_agrees(sampler):
    found, expected = (
        as_json("pi", "--samples", "20001", "--sampler", sampler, "--precision", "double", "--device", device)
        for device in ("gpu", "cpu")
    )
    assert found["estimate"] == expected["estimate"]
    assert found["estimate"] == pytest.approx(math.pi, abs=0.06)
