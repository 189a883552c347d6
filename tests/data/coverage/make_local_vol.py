"""Writes local-vol.json and local-vol.csv.

    python make_local_vol.py BUILD/tests/market/pde_prices

That program solves the backward equation on the fitted local vol, so run this again when the fit changes.
"""

import csv
import json
import subprocess
import sys
from datetime import date, timedelta
from math import exp, sqrt
from pathlib import Path
from typing import Any

MARKET, BOOK = (Path(__file__).with_name(f"local-vol.{suffix}") for suffix in ("json", "csv"))
RATE = 0.03


def format_date(days: int) -> str:
    return str(date(2027, 1, 4) + timedelta(days))


def make_underlying(
    level: float, skew: float, convexity: float, expiries: list[int], dividends: list[tuple[int, float]]
) -> dict[str, Any]:
    """Quotes an SSVI surface from 5 deviations below the forward to 2.5 above."""
    smiles = []
    for days in expiries:
        paid = sum(amount * exp(RATE * (days - day) / 365) for day, amount in dividends if day <= days)
        forward, variance = 100 * exp(RATE * days / 365) - paid, level**2 * days / 365
        distances = [k / 2 for k in range(-10, 6)]
        scaled = [convexity * distance / sqrt(1 + variance) for distance in distances]
        vols = [level * sqrt((1 + skew * k + sqrt((k + skew) ** 2 + 1 - skew**2)) / 2) for k in scaled]
        strikes = [round(forward * exp(distance * sqrt(variance)), 6) for distance in distances]
        smiles.append({"date": format_date(days), "strikes": strikes, "vols": [round(v, 8) for v in vols]})
    cash = [{"date": format_date(day), "amount": amount} for day, amount in dividends]
    return {"spot": 100, "cash_dividends": cash, "vol_surface": smiles}


def make_trade(
    name: str, underlying: str, kind: str, strike: float, days: int, **terms: Any
) -> dict[str, Any]:
    payoff = "barrier" if "barrier" in terms else "european"
    common = {"id": name, "payoff": payoff, "underlying": underlying, "type": kind, "strike": strike}
    return common | {"maturity": format_date(days)} | terms


UNDERLYINGS = {
    "INDEX": make_underlying(0.2, -0.6, 0.8, [30, 91, 365], []),
    "STEEP": make_underlying(0.3, -0.8, 1.1, [7, 14], []),
    "STOCK": make_underlying(0.25, -0.4, 0.6, [91, 182], [(60, 2), (150, 2.5)]),
}
RUNNING = {"fixings": " ".join(map(format_date, (-28, 1, 30, 61))), "past_fixings": 103}
TRADES = [
    make_trade("index-put", "INDEX", "put", 85, 365),
    make_trade("index-call-between-expiries", "INDEX", "call", 105, 60),
    make_trade("steep-put", "STEEP", "put", 93, 7),
    make_trade("steep-call", "STEEP", "call", 104, 14),
    make_trade("dividend-call", "STOCK", "call", 100, 182),
    make_trade("steep-digital", "STEEP", "call", 100, 7, payoff="digital"),
    make_trade("dividend-digital", "STOCK", "put", 100, 91, payoff="digital"),
    make_trade("continuous-down-out", "INDEX", "call", 100, 91, barrier=94, barrier_type="down-out"),
    make_trade("continuous-down-in", "STEEP", "put", 100, 14, barrier=92, barrier_type="down-in"),
    make_trade("dividend-up-out", "STOCK", "put", 100, 91, barrier=108, barrier_type="up-out", rebate=1),
    make_trade("weekly-down-in", "INDEX", "put", 100, 91, barrier=90, barrier_type="down-in", fixings=13),
    make_trade("running-down-out", "INDEX", "call", 100, 61, barrier=99, barrier_type="down-out", **RUNNING),
]


def write_book() -> None:
    with BOOK.open("w") as file:
        columns = list(dict.fromkeys(name for trade in TRADES for name in trade))
        columns.sort(key=lambda name: name in ("ref_price", "ref_tol", "source"))
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(TRADES)


def main() -> None:
    MARKET.write_text(json.dumps({"date": format_date(0), "rate": RATE, "underlyings": UNDERLYINGS}) + "\n")
    write_book()
    lines = subprocess.check_output([sys.argv[1], MARKET, BOOK, "2"], text=True).splitlines()
    for trade, line in zip(TRADES, lines, strict=True):
        price, error = map(float, line.split())
        tolerance = f"{max(error, 1e-6 * price):.1g}"
        trade |= {
            "ref_price": price,
            "ref_tol": tolerance,
            "source": "Crank-Nicolson on the fitted local vol",
        }
    write_book()


if __name__ == "__main__":
    main()
