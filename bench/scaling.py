"""Measures the efficiency of single-thread MPI ranks on one job, and the cost of a merge.

usage: scaling.py BUILD [--ranks 1 2 4 8] [--paths N] [--repeats N] [--launcher "mpirun --bind-to core"]
"""

import argparse
import csv
import json
import shlex
import statistics
import subprocess
from pathlib import Path

JOB = shlex.split(
    'price --payoff range --spot "1 1" --vol "0.1 0.1" --correlation 0.5 --rate 0.05 --maturity 1 '
    "--lower 0.9 --upper 1.1 --cash 1 --scheme euler --steps 100 --plain --precision single "
    "--device cpu --threads 1 --format json"
)


def launch(launcher: str, ranks: int, *words: str | Path) -> str:
    command = [*shlex.split(launcher), "-n", str(ranks), *words]
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)


def price(settings: argparse.Namespace, ranks: int) -> tuple[float, float]:
    """The price, and the seconds that it took once MPI had started."""
    printed = launch(settings.launcher, ranks, settings.build / "gpumc", *JOB, "--paths", settings.paths)
    run = json.loads(printed)
    if run["device"] != (f"{ranks} ranks, cpu" if ranks > 1 else "cpu"):
        raise SystemExit(f"{ranks} ranks ran as '{run['device']}'")
    return run["results"][0]["price"], run["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="built with -DGPUMC_MPI=ON")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8])
    parser.add_argument("--paths", default="3e7")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--launcher", default="mpirun")
    settings = parser.parse_args()

    print("| Ranks | Seconds | Efficiency | Merge of 1 job, µs | 100 jobs | 10,000 jobs |")
    print("| --- | --- | --- | --- | --- | --- |")
    prices: set[float] = set()
    first_cost = 0.0
    for ranks in settings.ranks:
        runs = [price(settings, ranks) for _ in range(settings.repeats)]
        prices.update(value for value, _ in runs)
        seconds = statistics.median(taken for _, taken in runs)
        first_cost = first_cost or seconds * ranks
        merges = launch(settings.launcher, ranks, settings.build / "bench" / "merge_cost")
        costs = " | ".join(row["microseconds"] for row in csv.DictReader(merges.splitlines()))
        print(f"| {ranks} | {seconds:.3f} | {first_cost / (seconds * ranks):.1%} | {costs} |", flush=True)
    if len(prices) != 1:
        raise SystemExit(f"the prices differ: {prices}")


if __name__ == "__main__":
    main()
