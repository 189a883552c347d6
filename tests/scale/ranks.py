"""Running the command on several ranks, and jobs to run."""

import json
import os
import subprocess

from command import GPUMC, ROOT, book, flags

MPIEXEC = os.environ["MPIEXEC"]
VARIANCE_SWAP = ROOT / "examples/payoffs/variance_swap.c"
HESTON = {"model": "heston", "vol": "", "v0": 0.04, "kappa": 1.5, "theta": 0.04, "xi": 0.5, "rho": -0.7}
UNEQUAL = book(
    {},
    {"payoff": "asian", "fixings": 250},
    {"payoff": "barrier", "barrier": 90, "barrier_type": "down-out", "quantity": -3},
    {"payoff": "basket", "spot": "100 90", "vol": "0.2 0.3", "weights": "0.5 0.5", "correlation": 0.4},
    HESTON,
)
# Each is its words and its standard input.
JOBS = {
    "uneven paths": (["price", *flags(), "--plain", "--paths", "1000003"], ""),
    "greeks to a tolerance": (["price", "-", "--greeks", "--rel-tol", "2e-3"], UNEQUAL),
    "early exercise": (["price", *flags(payoff="bermudan", type="put", fixings=6), "--rel-tol", "5e-3"], ""),
    "pi": (["pi", "--samples", "1000003"], ""),
}


def launch(*groups, status=0, text="", **more):
    """Each group is a number of ranks and their words."""
    words = [word for count, each in groups for word in (":", "-n", str(count), GPUMC, *map(str, each))]
    done = subprocess.run(
        [MPIEXEC, *words[1:]], input=text, capture_output=True, text=True, timeout=120, **more
    )
    assert done.returncode == status, done.stderr
    return done


def figures(printed):
    """The device, and all that must not depend on it."""
    result = json.loads(printed)
    del result["seconds"]
    return result.pop("device"), result


def on_ranks(count, words, text):
    done = launch((count, [*words, "--format", "json"]), text=text)
    device, result = figures(done.stdout)
    assert device.startswith(f"{count} ranks, ") if count > 1 else "ranks" not in device
    return device, result
