import math

import pytest
from command import as_json, refusal, rows, run


@pytest.mark.parametrize("method", ["random", "sobol", "midpoint"])
def test_each_method_finds_pi(method):
    result = as_json("pi", "--method", method, "--samples", "1_048_576", "--precision", "double")
    assert result["samples"] == 2**20
    assert result["seconds"] > 0
    assert result["std_error"] < 2e-3
    assert abs(result["estimate"] - math.pi) <= 5 * result["std_error"] + 1e-12


def test_errors_name_the_flag_that_was_typed():
    message = refusal("pi", "--samples", "-4")
    assert "--samples" in message
    assert "paths" not in message
    assert "darts" in refusal("pi", "--method", "darts")
    assert "--device" in refusal("pi", "--compare", "--device", "cpu")


def test_compare_runs_on_each_kind_of_device():
    one, many, *gpus = as_json("pi", "--compare", "--samples", "1e6")["results"]
    assert (one["run"], many["run"]) == ("one thread", "all threads")
    assert one["estimate"] == many["estimate"]
    assert many["speed_up"] == pytest.approx(one["seconds"] / many["seconds"])
    assert bool(gpus) == (len(rows(run("devices").stdout)) > 1)
