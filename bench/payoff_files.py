"""Times payoff files beside the same payoffs built in, and their first use with an empty cache."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

FILES = Path(__file__).resolve().parent / "payoffs"
ONE = "spot=100,vol=0.2"
THREE = "spot=100 50 4000,vol=0.2 0.3 0.15,correlation=0.5"
HESTON = "model=heston,spot=100,v0=0.04,theta=0.04,kappa=1.5,xi=0.5,rho=-0.7,steps=100"
ASIAN = "type=call,strike=100,fixings=100"
CLIQUET = "local_floor=-0.02,local_cap=0.02,global_floor=0,fixings=100"
AUTOCALL = "coupon=0.01,coupon_level=0.8,knock_in_level=0.7,fixings=36"
PLAIN, SOBOL = "plain,precision=single", "sampler=sobol,precision=single"

# Under Sobol points a built-in lognormal Asian has a method of its own, so it is not compared.
CASES = [
    ("Asian, plain", "asian", f"{ASIAN},{ONE},{PLAIN}"),
    ("Asian, plain, double", "asian", f"{ASIAN},{ONE},plain,precision=double"),
    ("Asian, Heston, Sobol", "asian", f"{ASIAN},{HESTON},{SOBOL}"),
    ("Cliquet, plain", "cliquet", f"{CLIQUET},{ONE},{PLAIN}"),
    ("Cliquet, Sobol", "cliquet", f"{CLIQUET},{ONE},{SOBOL}"),
    ("Autocall on 3, plain", "autocall", f"{AUTOCALL},{THREE},{PLAIN}"),
    ("Autocall on 3, Sobol", "autocall", f"{AUTOCALL},{THREE},{SOBOL}"),
]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(build: Path, settings: str, repeats: int) -> None:
    print("| Payoff | Built in, ms | File, ms | Ratio | Price | File's |\n|---|---|---|---|---|---|")
    jobs = [
        f"{choice},{terms},rate=0.05,maturity=1,{settings}"
        for _, payoff, terms in CASES
        for choice in (f"payoff={payoff}", f"payoff=own_{payoff},payoff_file={FILES}/own_{payoff}.c")
    ]
    lines = [line.split() for line in output(build / "bench" / "gpumc_bench", *jobs * repeats).splitlines()]
    best = [min((float(line[0]), line[2]) for line in lines[k :: len(jobs)]) for k in range(len(jobs))]
    for (title, _, _), built_in, own in zip(CASES, best[::2], best[1::2], strict=True):
        ratio = own[0] / built_in[0]
        print(f"| {title} | {built_in[0]:.3g} | {own[0]:.3g} | {ratio:.2f} | {built_in[1]} | {own[1]} |")


def time_first_use(build: Path, device: str) -> None:
    terms = f"payoff=own_autocall,{AUTOCALL},{THREE},rate=0.05,maturity=1,device={device},format=json"
    flags = ["--" + term.replace("_level", "-level").replace("_in", "-in") for term in terms.split(",")]
    command: list[str | Path] = [build / "gpumc", "price", "--payoff-file", FILES / "own_autocall.c"]
    first, second = (json.loads(output(*command, *flags))["seconds"] for _ in range(2))
    print(f"The autocall with default settings: first use {first:.2f} s, then {second:.2f} s\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu")
    parser.add_argument("--repeats", type=int, default=1, help="keep the best of so many medians")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        time_first_use(given.build, given.device)
        size = "paths=8388608" if given.device == "gpu" else "paths=65536,threads=1"
        compare(given.build, f"device={given.device},{size}", given.repeats)


if __name__ == "__main__":
    main()
