import os
import subprocess
import sys
from pathlib import Path

import pytest
from trades import BLACK_SCHOLES, CALL

pytest.importorskip("scikit_build_core")
pytest.importorskip("pip")


def test_a_wheel_prices_outside_the_checkout(tmp_path):
    def python(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        line = [sys.executable, *words]
        return subprocess.run(line, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, check=True).stdout

    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    settings = ("define.GPU_BACKEND=cpu", "define.GPUMC_CPU_INSTRUCTIONS=", "build-type=Debug")
    quick = [f"--config-settings=cmake.{setting}" for setting in settings]
    python("-m", "pip", "wheel", *offline, *quick, Path(__file__).resolve().parents[2])
    python("-m", "pip", "install", *offline, "--target", "site", *tmp_path.glob("*.whl"))
    assert (tmp_path / "site/gpumc/py.typed").exists()
    price = python("-c", f"import gpumc; print(gpumc.price(**{CALL}).price)")
    assert float(price) == pytest.approx(BLACK_SCHOLES, rel=5e-3)
