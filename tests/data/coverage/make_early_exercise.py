"""Writes early-exercise.csv and early-exercise.json, with values from backward induction on a grid.

Each step is a convolution with the exact transition law, by FFT. An American is extrapolated from two counts
of dates. ref_tol is twice the change from a grid half as fine. Needs numpy, and takes about 20 seconds.
"""

import csv
import json
import math
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
TODAY, MARKET_RATE = date(2027, 1, 4), 0.03


@dataclass(frozen=True)
class Option:
    type: str
    spot: float = 100
    strike: float = 100
    days: int = 365
    rate: float = 0.05
    dividend: float = 0
    vol: float = 0.2
    fixings: tuple[float, ...] = ()  # in years; none for an American
    jumps: tuple[float, float, float] = (0, 0, 0)  # rate, mean and vol
    cash_dividends: tuple[tuple[int, float], ...] = ()  # days and amount
    vol_key: str = "vol"
    asset_count: int = 1  # independent, with equal terms


def make_transition(option: Option, frequencies: Array, dt: float) -> Any:
    """The discounted characteristic function of one step of all the log prices."""
    jump_rate, jump_mean, jump_vol = option.jumps
    drift = option.rate - option.dividend - option.vol**2 / 2
    drift -= jump_rate * math.expm1(jump_mean + jump_vol**2 / 2)
    exponent = 1j * frequencies * drift - (option.vol * frequencies) ** 2 / 2
    exponent += jump_rate * np.expm1(1j * frequencies * jump_mean - (jump_vol * frequencies) ** 2 / 2)
    return np.exp(dt * (exponent - option.rate / option.asset_count))


def induct_backward(option: Option, point_count: int, date_count: int) -> float:
    maturity, side = option.days / 365, 1 if option.type == "call" else -1
    ex_dates = {days / 365: amount for days, amount in option.cash_dividends if days <= option.days}
    is_escrowed, growth = option.vol_key != "spot_vol", option.rate - option.dividend

    def get_escrow(time: float) -> float:
        values = (amount * math.exp(growth * (time - due)) for due, amount in ex_dates.items() if due > time)
        return sum(values) if is_escrowed else 0

    times = {0.0, *ex_dates, *option.fixings}
    if not option.fixings:
        for start, end in pairwise(sorted({*times, maturity})):
            times.update(np.linspace(start, end, 1 + date_count * math.ceil(8 * (end - start) / maturity)))
    half_width = 8 * option.vol * math.sqrt(maturity) + abs(growth) * maturity + 12 * option.jumps[2]
    logs = (np.arange(point_count) / point_count * 2 - 1) * half_width
    prices = (option.spot - get_escrow(0)) * np.exp(logs)
    highest = prices if option.asset_count == 1 else np.maximum.outer(prices, prices)
    frequencies = 2 * np.pi * np.fft.rfftfreq(point_count, logs[1] - logs[0])
    values, last_dt = np.zeros_like(highest), 0.0
    for end, start in pairwise(sorted(times, reverse=True)):
        if not option.fixings or end in option.fixings:
            values = np.maximum(values, side * (highest + get_escrow(end) - option.strike))
        if end in ex_dates and not is_escrowed:
            values = np.interp(prices - ex_dates[end], prices, values)
        if end in ex_dates and not option.fixings:
            cum_dividend = highest + (get_escrow(end) + ex_dates[end] if is_escrowed else 0)
            values = np.maximum(values, side * (cum_dividend - option.strike))
        if abs(end - start - last_dt) > 1e-12:
            last_dt = end - start
            transition = make_transition(option, frequencies, last_dt)
        for _ in range(option.asset_count):
            values = np.fft.irfft(np.fft.rfft(values) * transition).T
    return float(values[(point_count // 2,) * option.asset_count])


def compute_value(option: Option, refinement: int) -> float:
    if option.fixings:
        return induct_backward(option, (16384 if option.asset_count == 1 else 512) * refinement, 0)
    coarse, fine = (induct_backward(option, 4096 * refinement, n * refinement) for n in (128, 256))
    return 2 * fine - coarse


def space_dates(count: int, years: float = 1) -> tuple[float, ...]:
    return tuple(years * k / count for k in range(1, count + 1))


CASH: dict[str, Any] = {"rate": MARKET_RATE, "vol": 0.25, "cash_dividends": ((91, 2), (273, 2))}
OPTIONS = {
    "bermudan-put": Option("put", 36, 40, rate=0.06, fixings=space_dates(10)),
    "bermudan-call": Option("call", days=730, dividend=0.07, vol=0.3, fixings=space_dates(8, 2)),
    "bermudan-running": Option("put", 90, days=184, fixings=(2 / 365, 93 / 365, 184 / 365)),
    "bermudan-merton": Option("put", fixings=space_dates(4), jumps=(0.5, -0.1, 0.15)),
    "bermudan-best-of-two": Option("call", days=1095, dividend=0.1, fixings=space_dates(9, 3), asset_count=2),
    "bermudan-cash": Option("put", strike=105, fixings=space_dates(5), vol_key="vol_surface", **CASH),
    "american-put": Option("put"),
    "american-put-short": Option("put", strike=110, days=91, dividend=0.02, vol=0.3),
    "american-call": Option("call", strike=105, rate=0.03, dividend=0.06, vol=0.25),
    "american-call-cash": Option("call", strike=90, vol_key="vol_surface", **CASH),
}


def make_row(name: str, option: Option) -> dict[str, Any]:
    row: dict[str, Any] = {"id": name, "payoff": name.split("-")[0], "type": option.type}
    row |= {"strike": option.strike, "maturity": option.days / 365}
    row["fixings"] = " ".join(map(str, option.fixings))
    if option.cash_dividends:
        row["underlying"] = option.vol_key.upper()
    else:
        for column in ("spot", "vol", "dividend"):
            row[column] = " ".join([str(getattr(option, column))] * option.asset_count)
        row |= {"rate": option.rate, "correlation": 0 if option.asset_count > 1 else ""}
    if option.jumps[0]:
        row["model"] = "merton"
        row |= dict(zip(("jump_rate", "jump_mean", "jump_vol"), option.jumps, strict=True))
    coarse, fine = compute_value(option, 1), compute_value(option, 2)
    tolerance = max(2 * abs(fine - coarse), 1e-7)
    return row | {"ref_price": f"{fine:.8f}", "ref_tol": f"{tolerance:.1e}", "source": "convolution"}


def write_files(directory: Path) -> None:
    rows = [make_row(name, option) for name, option in OPTIONS.items()]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    columns.sort(key=lambda column: column.startswith(("ref_", "source")))
    with (directory / "early-exercise.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    underlyings = {
        option.vol_key.upper(): {
            "spot": option.spot,
            option.vol_key: [{"date": "2028-01-04", "strikes": [100], "vols": [option.vol]}],
            "cash_dividends": [
                {"date": str(TODAY + timedelta(days)), "amount": amount}
                for days, amount in option.cash_dividends
            ],
        }
        for option in OPTIONS.values()
        if option.cash_dividends
    }
    market = {"date": str(TODAY), "rate": MARKET_RATE, "underlyings": underlyings}
    (directory / "early-exercise.json").write_text(json.dumps(market) + "\n")


if __name__ == "__main__":
    write_files(Path(__file__).parent)
