"""The command against the values that tests/data/quantlib/make.py took from QuantLib.

tests/exercise has those for early exercise.
"""

import csv
import functools
import os
import subprocess
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data" / "quantlib"
MARKETS = {
    "curves": "market.json",
    "negative-rates": "negative-rates.json",
    "local-vol": "market.json",
    "running": "market.json",
    "exotics": None,
}
GREEKS = ["delta", "gamma", "vega", "rho", "theta"]


def trades(book):
    with (DATA / f"{book}.csv").open() as file:
        return list(csv.DictReader(file))


@functools.cache
def results(book, greeks):
    rows = [row for row in trades(book) if not greeks or row.get("ref_delta")]
    lines = [",".join(rows[0])] + [",".join(row.values()) for row in rows]
    kept = ",".join(name for name in rows[0] if name.startswith("ref_"))
    command = [os.environ["GPUMC"], "price", "-", "--keep", kept, "--format", "csv", "--rel-tol", "0.001"]
    command += ["--market", DATA / MARKETS[book]] if MARKETS[book] else []
    command += ["--greeks"] if greeks else []
    run = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False)
    return run, {row["id"]: row for row in csv.DictReader(run.stdout.splitlines())}


def result(book, name, greeks=False):
    run, rows = results(book, greeks)
    assert run.returncode == 0, run.stderr
    return rows[name]


def cases(column):
    return [(book, row["id"]) for book in MARKETS for row in trades(book) if row.get(column)]


@pytest.mark.parametrize(("book", "name"), cases("ref_price"))
def test_price(book, name):
    row = result(book, name)
    allowed = 5 * float(row["std_error"]) + float(row["bias"]) + float(row["ref_tol"])
    assert float(row["price"]) == pytest.approx(float(row["ref_price"]), abs=allowed)


@pytest.mark.parametrize(("book", "name"), cases("ref_delta"))
def test_greeks(book, name):
    row = result(book, name, greeks=True)
    for greek in GREEKS:
        if row.get(f"ref_{greek}"):
            expected = float(row[f"ref_{greek}"])
            # Greeks report no bias, so a finite bump is allowed a thousandth.
            allowed = 5 * float(row[f"{greek}_se"]) + 1e-3 * abs(expected)
            assert float(row[greek]) == pytest.approx(expected, abs=allowed), greek
