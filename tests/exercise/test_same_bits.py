"""One seed gives one result, however the work is spread."""

import pytest
from command import as_json, book
from options import DEVICE, HESTON, JUMPS, PUT, price, several

ON_TWO = several(
    2, spot=100, dividend=0.1, **{name: HESTON[name] for name in ("v0", "kappa", "theta", "xi", "rho")}
)
TRADES = [
    PUT,
    PUT | {"payoff": "american", "fixings": None},
    PUT | JUMPS | {"model": "merton", "fixings": 4},
    HESTON | ON_TWO | {"payoff": "bermudan", "fixings": 4, "correlation": 0.5},
    PUT | several(3, spot=36, vol=0.2) | {"correlation": 0.5, "fixings": 4},
]
SPREADS = {
    "cpu": ["--device cpu --threads 1", "--device cpu --threads 5"],
    "gpu": ["--device 0", "--device 0 --block-size 32", "--device 0,0,0 --block-size 96"],
}


def results(words, trades=TRADES):
    return as_json(
        "price", "-", "--greeks", "--paths", "2016", "--steps", "8", *words.split(), input=book(*trades)
    )["results"]


def test_any_grid_thread_count_or_device_list():
    first, *others = (results(words) for words in SPREADS[DEVICE])
    assert all(other == first for other in others)


def test_the_other_rows_do_not_matter():
    alone, *_ = results(f"--device {DEVICE}", [PUT | {"id": "put"}])
    assert results(f"--device {DEVICE} --threads 3", [PUT | {"id": "put"}] * 18) == [alone] * 18


def test_seeds_differ():
    assert len({price("--no-upper-bound", seed=seed, **PUT)["price"] for seed in (0, 7, 1234)}) == 3


@pytest.mark.skipif(DEVICE == "cpu", reason="it needs both")
def test_a_gpu_agrees_with_the_cpu():
    """Rounding can change a choice on a path, so they agree within a part of the error."""
    for on_cpu, on_gpu in zip(results("--device cpu"), results("--device gpu"), strict=True):
        assert on_gpu["price"] == pytest.approx(on_cpu["price"], abs=on_cpu["std_error"])
        assert on_gpu["bias"] == pytest.approx(on_cpu["bias"], rel=0.5, abs=1e-4 * on_cpu["price"])
