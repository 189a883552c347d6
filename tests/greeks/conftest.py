import csv
import io
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "command"))

from command import as_json, has_gpu


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu")


def cell(value):
    return " ".join(map(str, value)) if isinstance(value, list) else value


@pytest.fixture(scope="session")
def device(request):
    name = request.config.getoption("--device")
    if name == "gpu" and not has_gpu():
        pytest.exit("there is no GPU", returncode=77)
    return name


@pytest.fixture(scope="session")
def greeks(device):
    """Prices a list of trades with Greeks on the device under test."""

    def price(trades, *options):
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(name for trade in trades for name in trade)))
        writer.writeheader()
        writer.writerows({name: cell(value) for name, value in trade.items()} for trade in trades)
        words = ["price", "-", "--greeks", "--device", device, *map(str, options)]
        return as_json(*words, input=text.getvalue())["results"]

    return price
