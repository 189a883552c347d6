"""The CPU takes the C that test_gpu_compiler.c compiles for GPUs, and also what they cannot compile."""

from pathlib import Path

import pytest
from trades import GBM, in_file, price

TERMS = GBM | {"fixings": 2, "plain": True, "paths": 1024, "device": "cpu"}


@pytest.mark.parametrize("precision", ["single", "double"])
def test_c_constructs_keep_their_meaning(precision):
    path = Path(__file__).with_name("portable.payoff")
    assert (
        price(**TERMS | {"rate": 0}, payoff_file=path, payoff="portable", precision=precision)["price"] == 0
    )


@pytest.mark.parametrize(
    "body",
    [
        "real a[now.count]; a[1] = 3; return a[1];",
        "real a[3] = {[2] = 3}; return a[0] + a[2];",
        "real *a = (real[]){1, 2}; return a[0] + a[1];",
        "struct { real a, b; } x = {.a = 1, 2}; return x.a + x.b;",
        "return _Generic(1, int: 3);",
        "real a = 3; void *v = &a; real *b = v; return *b;",
        "goto end; real a = 1; end: return 3;",
    ],
)
def test_c_that_no_gpu_compiles_runs_on_the_cpu(tmp_path, body):
    text = f"real on_date(parameters p, state *s, fixing now) {{\n{body} }}"
    assert price(**in_file(tmp_path, text) | TERMS | {"rate": 0})["price"] == pytest.approx(6)
