"""The layer's example prices the two-asset range option."""

import os
import subprocess

import pytest

EULER_MEAN = 0.41790150
NO_GPU = 77


def test_the_price_is_within_four_errors_of_the_exact_mean():
    run = subprocess.run([os.environ["EXAMPLE"]], capture_output=True, text=True, check=False)
    if run.returncode == NO_GPU:
        pytest.skip(run.stderr)
    assert run.returncode == 0, run.stderr
    price, error = map(float, run.stdout.split("+-"))
    assert error == pytest.approx(0.00092, abs=0.00001)
    assert abs(price - EULER_MEAN) < 4 * error
