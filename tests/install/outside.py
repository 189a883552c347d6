"""Builds and runs projects that use gpumc from outside its tree."""

import os
import subprocess
from pathlib import Path

CMAKE = Path(os.environ["CMAKE"])
BUILD = Path(os.environ["BUILD"])
SOURCE = Path(__file__).parents[2]
PRICER = Path(__file__).with_name("pricer")
BLACK_SCHOLES_CALL = 10.450583572185565


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(project, folder, target, **variables):
    run(CMAKE, "-S", project, "-B", folder, *(f"-D{name}={value}" for name, value in variables.items()))
    run(CMAKE, "--build", folder, "--target", target, "--parallel", str(os.cpu_count()))
    return folder / target


def assert_prices_the_call(program):
    price, error = map(float, run(program).split())
    assert error < 0.011
    assert abs(price - BLACK_SCHOLES_CALL) < 5 * error + 1e-4
