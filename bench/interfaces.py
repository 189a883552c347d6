"""Times one trade at tiny to huge counts through the command, the C API and Python.

Run it where gpumc can be imported. GNU time gives the command's memory.
"""

import argparse
import os
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import gpumc
from timing import timed

EUROPEAN = {
    "payoff": "european",
    "type": "put",
    "spot": 87,
    "strike": 91,
    "maturity": 0.7,
    "rate": 0.02,
    "vol": 0.31,
}
PLAIN_ASIAN = EUROPEAN | {"payoff": "asian", "fixings": 37, "plain": True, "precision": "single"}
COUNTS = {"cpu": (100, 10**5, 10**7, 10**8), "gpu": (100, 10**7, 10**9, 10**10)}


def command_megabytes(build: Path, inputs: dict[str, Any]) -> float:
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in inputs.items()]
    # A child that Python forks would start with Python's own peak.
    measured = [
        "time",
        "--format=%M",
        str(build / "gpumc"),
        "price",
        f"--output={os.devnull}",
        *flags,
    ]
    return int(subprocess.run(measured, capture_output=True, check=True).stderr.split()[-1]) / 1024


def api_seconds(build: Path, inputs: dict[str, Any]) -> float:
    job = ",".join(name if value is True else f"{name}={value}" for name, value in inputs.items())
    return float(subprocess.check_output([build / "bench/gpumc_bench", job]).split()[0]) / 1e3


def report(build: Path, title: str, inputs: dict[str, Any]) -> None:
    api = api_seconds(build, inputs)
    python, result = timed(partial(gpumc.price, **inputs), min(int(0.1 / api) + 1, 2000))
    command, megabytes = timed(partial(command_megabytes, build, inputs), 1)
    times = " | ".join(f"{1e3 * seconds:.3g}" for seconds in (api, python, command))
    print(f"| {title} | {result.device[:3]} | {times} | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build
    print("| Job | Device | C, ms | Python, ms | Command, ms | Command's MB |\n|---|---|---|---|---|---|")
    report(build, "European, default settings", EUROPEAN)
    for device in ("cpu", "gpu")[: len(gpumc.devices())]:
        for paths in COUNTS[device]:
            report(build, f"Asian, {paths:.0e} plain paths", PLAIN_ASIAN | {"paths": paths, "device": device})


if __name__ == "__main__":
    main()
