"""Over many seeds, stopping rule included, a Greek's stated error matches its misses."""

from pathlib import Path

import formulas
import numpy as np
import pytest
from trades import EXACT, STANDARD

SEEDS = 40
TOLERANCE = 3e-3
NAMES = [
    "call",
    "digital of one day",
    "asian",
    "up-and-out near its barrier",
    "monthly down-and-out",
    "running lookback",
    "merton call",
    "heston call",
    "spread",
    "worst of three",
]


@pytest.fixture(scope="module")
def runs(greeks):
    trades = [EXACT[name] for name in NAMES]
    by_seed = [greeks(trades, "--seed", seed, "--rel-tol", TOLERANCE) for seed in range(SEEDS)]
    return dict(zip(NAMES, zip(*by_seed, strict=True), strict=True))


@pytest.mark.parametrize("name", NAMES)
def test_errors_are_honest(runs, name):
    expected, within_two = formulas.standard_greeks(EXACT[name]), []
    for greek in STANDARD:
        misses = np.array(
            [np.subtract(run[greek], expected[greek]) / run[greek + "_se"] for run in runs[name]]
        )
        assert np.sqrt(np.mean(misses**2)) < 1.5, greek
        # Errors have a floor, far under the tolerance. Above it they must not be padded.
        at_floor = np.all(runs[name][0][greek + "_se"] < 0.05 * TOLERANCE * np.abs(expected[greek]))
        assert at_floor or np.sqrt(np.mean(misses**2)) > 0.2, greek
        within_two.append(np.mean(np.abs(misses) < 2))
    assert np.mean(within_two) > 0.88


def test_local_vols_vega_error_is_not_padded(greeks):
    """At a quoted strike and expiry, a European has Black's vega."""
    market = Path(__file__).resolve().parents[1] / "data" / "quantlib" / "market.json"
    call = {"payoff": "european", "type": "call", "underlying": "SMILE", "maturity": "2028-01-04"}
    exact = {74.08: 17.12, 100: 38.54, 122.14: 22.78}
    trades = [call | {"model": "local-vol", "strike": strike} for strike in exact]
    misses = [
        (run["vega"][0] - vega) / run["vega_se"][0]
        for seed in range(4)
        for run, vega in zip(greeks(trades, "--seed", seed, "--market", market), exact.values(), strict=True)
    ]
    assert 0.3 < np.sqrt(np.mean(np.square(misses))) < 1.5
