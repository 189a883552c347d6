#!/usr/bin/env python3
"""Prints, as Markdown, the time of a price with Greeks over that of the price alone, at equal paths.

usage: greeks_cost.py GPUMC_BENCH [cpu|gpu] [more settings, such as plain]
"""

import subprocess
import sys

CALL = "type=call,strike=100,rate=0.05,maturity=1"
FLAT = "spot=100,vol=0.2"
HESTON = "model=heston,spot=100,v0=0.04,theta=0.04,kappa=1.5,xi=0.5,rho=-0.7,steps=48"
MERTON = f"{FLAT},model=merton,jump_rate=0.5,jump_mean=-0.1,jump_vol=0.15"
BARRIER = f"payoff=barrier,barrier=90,barrier_type=down-out,{CALL}"


def many(count: int) -> str:
    spots = " ".join(str(90 + 5 * (i % 5)) for i in range(count))
    vols = " ".join(str((15 + 5 * (i % 4)) / 100) for i in range(count))
    return f"spot={spots},vol={vols},correlation=0.3"


def basket(count: int) -> str:
    return f"payoff=basket,weights={' '.join([str(1 / count)] * count)},{CALL},{many(count)}"


# Each has a rough cost a path, as a power of two, which keeps the runs about equally long.
JOBS = [
    ("European", 2, f"payoff=european,{CALL},{FLAT}"),
    ("Digital", 2, f"payoff=digital,{CALL},{FLAT}"),
    ("Asian, 100 fixings", 8, f"payoff=asian,fixings=100,{CALL},{FLAT}"),
    ("Barrier, 100 dates", 7, f"{BARRIER},fixings=100,{FLAT}"),
    ("Barrier, watched always", 2, f"{BARRIER},{FLAT}"),
    ("Lookback, 100 dates", 7, f"payoff=lookback,type=put,fixings=100,rate=0.05,maturity=1,{FLAT}"),
    ("Merton European", 3, f"payoff=european,{CALL},{MERTON}"),
    ("Heston European", 7, f"payoff=european,{CALL},{HESTON}"),
    ("Heston Asian, 48 fixings", 8, f"payoff=asian,fixings=48,{CALL},{HESTON}"),
    ("Basket of 5", 4, basket(5)),
    ("Basket of 20", 7, basket(20)),
    ("Best of 20", 7, f"payoff=best-of,{CALL},{many(20)}"),
    ("Range of 20", 7, f"payoff=range,lower=60,upper=160,rate=0.05,maturity=1,{many(20)}"),
]


def main(bench: str, device: str = "gpu", *settings: str) -> None:
    work = 31 if device == "gpu" else 23
    jobs = [
        ",".join([job, f"paths={2 ** (work - cost)}", f"device={device}", *settings, *greeks])
        for _, cost, job in JOBS
        for greeks in ([], ["greeks"])
    ]
    lines = subprocess.run([bench, *jobs], stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    print("| Trade | Paths | Precision | Price, ms | With Greeks, ms | Ratio |\n|---|---|---|---|---|---|")
    for (title, cost, _), alone, both in zip(JOBS, lines[::2], lines[1::2], strict=True):
        price, greeks = float(alone.split()[0]), float(both.split()[0])
        precision = "single" if "single" in alone else "double"
        print(
            f"| {title} | 2^{work - cost} | {precision} | {price:.3g} | {greeks:.3g} | {greeks / price:.1f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
