"""Payoff files through the Python package."""

import gpumc
import pytest
from command import ROOT

FILES = [ROOT / "examples" / "payoffs" / name for name in ("accumulator.c", "target_forward.c")]
MARKET = {"spot": 100, "vol": 0.2, "rate": 0, "maturity": 1, "fixings": 2}


def test_parameters_are_keywords_and_columns():
    """Neither trade can end early or is geared, so each is two forwards."""
    terms = MARKET | {"strike": 90, "gearing": 1}
    alone = gpumc.price(payoff_file=FILES[0], payoff="accumulator", knock_out=1e6, **terms)
    table = {"payoff": ["accumulator", "target_forward"], "knock_out": [1e6, None], "target": [None, 1e6]}
    book = gpumc.price_book(terms | table, payoff_file=FILES)
    assert book[0].price == alone.price
    assert all(abs(result.price - 20) < 4 * result.std_error < 0.1 for result in book)


def test_a_compiler_error_is_an_input_error(tmp_path):
    path = tmp_path / "mine.c"
    path.write_text("real on_date(parameters p, state *s, fixing now) {\n    return nothing;\n}\n")
    with pytest.raises(gpumc.InputError, match=r"mine\.c[:(]2"):
        gpumc.price(payoff_file=path, payoff="mine", **MARKET)
