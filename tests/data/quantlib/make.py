"""Writes the market files and books in this folder, with reference values from QuantLib 1.44.

ref_tol bounds a reference's own error: twice the change from a grid half as fine, or four standard errors.
Needs the packages QuantLib and numpy, and takes under a minute.
"""

import csv
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import markets
import numpy as np
import QuantLib as ql  # type: ignore[import-untyped]
from markets import HESTON, JUMPS, PLAIN, TODAY, YIELDING, Stock, iso

Row = dict[str, Any]
Value = tuple[float, float]  # a price, and how wrong it may be

SIDES = {"call": ql.Option.Call, "put": ql.Option.Put}
BARRIERS = {
    "down-out": ql.Barrier.DownOut,
    "down-in": ql.Barrier.DownIn,
    "up-out": ql.Barrier.UpOut,
    "up-in": ql.Barrier.UpIn,
}
DIVIDENDS = ql.DividendVector([TODAY + d for d in markets.CASH_DIVIDENDS], [*markets.CASH_DIVIDENDS.values()])
RATE = 0.04
FLAT = replace(YIELDING, curve=markets.flat_curve(RATE))
FLAT_CELLS: Row = {"spot": FLAT.spot, "dividend": FLAT.dividend, "rate": RATE, "maturity": 1}
GBM_CELLS = FLAT_CELLS | {"vol": FLAT.vol}
HESTON_CELLS = FLAT_CELLS | {"model": "heston"} | HESTON


def row(name: str, payoff: str, side: str, value: Value, cells: Row, **more: Any) -> Row:
    reference = {"ref_price": f"{value[0]:.8f}", "ref_tol": f"{value[1] + 1e-7:.1e}"}
    return {"id": name, "payoff": payoff, "type": side} | cells | more | reference


def on(underlying: str, days: int) -> Row:
    return {"underlying": underlying, "maturity": iso(days)}


def terms(side: str, strike: float, days: int = 365) -> tuple[Any, Any]:
    return ql.PlainVanillaPayoff(SIDES[side], strike), ql.EuropeanExercise(TODAY + days)


def vanilla(side: str, strike: float, days: int = 365) -> Any:
    return ql.VanillaOption(*terms(side, strike, days))


def exact(option: Any, engine: Any) -> Value:
    option.setPricingEngine(engine)
    return float(option.NPV()), 0


def refined(option: Any, engine_at: Callable[[int], Any]) -> Value:
    coarse, fine = (exact(option, engine_at(fineness))[0] for fineness in (1, 2))
    return fine, 2 * abs(fine - coarse)


def black(stock: Stock, option: Any) -> Value:
    return exact(option, ql.AnalyticEuropeanEngine(stock.process()))


def on_grid(stock: Stock, option: Any, dividends: Any) -> Value:
    """QuantLib's default model of cash dividends is Spot: the price drops by the amount."""
    return refined(
        option, lambda n: ql.FdBlackScholesVanillaEngine(stock.process(), dividends, 1000 * n, 800 * n)
    )


def european(name: str, stock: Stock, cells: Row, side: str, strike: float, days: int) -> Row:
    option = vanilla(side, strike, days)
    priced = row(f"{name}-{side}-{days}d", "european", side, black(stock, option), cells, strike=strike)
    greeks = (
        ["delta", "gamma", "vega", "rho"] if not isinstance(stock.vol, dict) else ["delta", "gamma", "rho"]
    )
    greeks += ["theta"] if stock is FLAT else []
    return priced | {f"ref_{greek}": f"{getattr(option, greek)():.8f}" for greek in greeks}


def curve_rows(stock: Stock) -> Iterator[Row]:
    for days, (side, strike) in product([30, 365, 500, 1826], [("call", 105), ("put", 95)]):
        yield european("curve", stock, on("YIELD", days), side, strike, days)


def dividend_and_vol_rows() -> Iterator[Row]:
    for days, side in product([59, 61, 365, 730], SIDES):
        value = on_grid(PLAIN, vanilla(side, 100, days), DIVIDENDS)
        yield row(f"cash-{side}-{days}d", "european", side, value, on("CASH", days), strike=100)
    for days in [30, 91, 200, 600]:
        yield european("term", replace(YIELDING, vol=markets.VOLS), on("TERM", days), "call", 105, days)


def local_vol_rows() -> Iterator[Row]:
    for days, place in product([30, 365, 730], [9, 16, 20]):
        strike = markets.surface_strikes(days)[place]
        side, vol = "put" if strike < 100 else "call", markets.surface_vol(days, strike)
        paid = sum(
            cash * markets.CURVE.discount(TODAY + d)
            for d, cash in markets.CASH_DIVIDENDS.items()
            if d <= days
        )
        for name, stock in [("SMILE", YIELDING), ("CASH-SMILE", replace(PLAIN, spot=PLAIN.spot - paid))]:
            option = vanilla(side, strike, days)
            price = black(replace(stock, vol=vol), option)[0]
            value = price, 1e-4 * option.vega()  # a basis point of vol
            yield row(
                f"{name.lower()}-{strike}-{days}d", "european", side, value, on(name, days), strike=strike
            )
    process = markets.local_vol_process()
    for kind, level, side in [("down-out", 80, "call"), ("down-out", 70, "put"), ("up-out", 125, "call")]:
        option = ql.BarrierOption(BARRIERS[kind], level, 0, *terms(side, 100))
        price, error = refined(
            option,
            lambda n: ql.FdBlackScholesBarrierEngine(
                process, 800 * n, 800 * n, 4, ql.FdmSchemeDesc.Douglas(), True
            ),
        )
        cells = on("SMILE", 365) | {"strike": 100, "barrier": level, "barrier_type": kind}
        # The quotes leave the smile between expiries slightly open.
        yield row(f"smile-{kind}-{side}", "barrier", side, (price, error + 1e-3 * price), cells)


def stochastic_vol_rows() -> Iterator[Row]:
    engines = {
        "HESTON": ql.AnalyticHestonEngine(ql.HestonModel(YIELDING.heston())),
        "BATES": ql.BatesEngine(ql.BatesModel(YIELDING.bates())),
    }
    for name, (side, strike, days) in product(engines, [("put", 85, 200), ("call", 110, 900)]):
        value = exact(vanilla(side, strike, days), engines[name])
        yield row(f"{name.lower()}-{side}", "european", side, value, on(name, days), strike=strike)


def asian(average: Any, side: str, strike: float, days: list[int], past: list[float]) -> Any:
    running = sum(past) if average == ql.Average.Arithmetic else math.prod(past)
    dates = [TODAY + day for day in days]
    return ql.DiscreteAveragingAsianOption(average, running, len(past), dates, *terms(side, strike, days[-1]))


def running_rows() -> Iterator[Row]:
    days = list(range(20, 300, 30))
    kinds = {
        "asian": (ql.Average.Arithmetic, ql.ChoiAsianEngine),
        "geometric-asian": (ql.Average.Geometric, ql.AnalyticDiscreteGeometricAveragePriceAsianEngine),
    }
    # QuantLib's geometric formula holds only for flat rates, so those rows give their own.
    for payoff, side, past, delay in product(kinds, SIDES, [[], [96.0, 104.5, 108.0]], [0, 200]):
        average, engine = kinds[payoff]
        stock, paid = YIELDING if payoff == "asian" else FLAT, days[-1] + delay
        price = exact(asian(average, side, 101, days, past), engine(stock.process()))[0]
        price *= stock.curve.discount(TODAY + paid) / stock.curve.discount(TODAY + days[-1])
        cells = on("YIELD", paid) if stock is YIELDING else GBM_CELLS | {"maturity": iso(paid)}
        cells["fixings"] = " ".join(iso(day) for day in [-70, -40, -10][: len(past)] + days)
        cells["past_fixings"] = " ".join(map(str, past))
        yield row(
            f"{payoff}-{side}-{len(past)}-past-{delay}d-late", payoff, side, (price, 1e-5), cells, strike=101
        )

    fixed = {"fixings": f"{iso(-40)} {iso(-10)}", "past_fixings": "104 110", "strike": 100}
    yield row(
        "asian-all-fixed",
        "asian",
        "call",
        (7 * markets.CURVE.discount(TODAY + 50), 0),
        on("YIELD", 50) | fixed,
    )
    touched = on("YIELD", 365) | {"strike": 100, "barrier": 85, "touched": "yes"}
    yield row(
        "touched-in", "barrier", "put", black(YIELDING, vanilla("put", 100)), touched, barrier_type="down-in"
    )
    yield row("touched-out", "barrier", "put", (0, 0), touched, barrier_type="down-out")
    for side, extreme in [("call", 88), ("put", 117)]:
        payoff = ql.FloatingTypePayoff(SIDES[side])
        option = ql.ContinuousFloatingLookbackOption(extreme, payoff, ql.EuropeanExercise(TODAY + 365))
        value = exact(option, ql.AnalyticContinuousFloatingLookbackEngine(FLAT.process()))
        yield row(f"running-lookback-{side}", "lookback", side, value, GBM_CELLS, extreme=extreme)
    yield row("expires-today", "european", "call", (10, 0), on("YIELD", 0), strike=90)
    yield row("expired", "european", "call", (0, 0), on("YIELD", -1), strike=90)


def merton_down_out_call(strike: float, level: float) -> Value:
    """QuantLib has no engine for this. Paths go from jump to jump, weighted by their chance of survival."""
    random, count, vol = np.random.default_rng(2027), 8_000_000, 0.25
    drift = (
        RATE - FLAT.dividend - vol**2 / 2 - JUMPS["rate"] * math.expm1(JUMPS["mean"] + JUMPS["vol"] ** 2 / 2)
    )
    height, left, weight = np.full(count, math.log(FLAT.spot / level)), np.ones(count), np.ones(count)
    total = squares = 0.0
    while height.size:
        wait = np.minimum(random.exponential(1 / JUMPS["rate"], height.size), left)
        end = height + drift * wait + vol * np.sqrt(wait) * random.standard_normal(height.size)
        weight *= -np.expm1(-2 * np.maximum(height, 0) * np.maximum(end, 0) / (vol**2 * wait))
        jumps = wait < left
        pays = (weight * np.maximum(level * np.exp(end) - strike, 0))[~jumps] * math.exp(-RATE)
        total, squares = total + pays.sum(), squares + (pays**2).sum()
        height = end[jumps] + random.normal(JUMPS["mean"], JUMPS["vol"], jumps.sum())
        left, weight = (left - wait)[jumps], weight[jumps]
    return total / count, 4 * math.sqrt(squares - total**2 / count) / count


def barrier_rows() -> Iterator[Row]:
    for kind, side in product(BARRIERS, SIDES):
        level = 88 if kind.startswith("down") else 118
        option = ql.BarrierOption(BARRIERS[kind], level, 3, *terms(side, 100))
        cells = {"strike": 100, "barrier": level, "barrier_type": kind, "rebate": 3}
        value = exact(option, ql.AnalyticBarrierEngine(FLAT.process()))
        yield row(f"{kind}-{side}-rebate", "barrier", side, value, GBM_CELLS | cells)
    kinds = {"in": ql.DoubleBarrier.KnockIn, "out": ql.DoubleBarrier.KnockOut}
    for kind, side, (lower, upper) in product(kinds, SIDES, [(70, 140), (85, 120)]):
        option = ql.DoubleBarrierOption(kinds[kind], lower, upper, 0, *terms(side, 100))
        cells = {"strike": 100, "lower": lower, "upper": upper, "barrier_type": kind}
        value = exact(option, ql.AnalyticDoubleBarrierEngine(FLAT.process()))
        yield row(f"double-{kind}-{side}-{lower}", "double-barrier", side, value, GBM_CELLS | cells)
    model = ql.HestonModel(FLAT.heston())
    for kind, level in [("down-out", 85), ("up-out", 130)]:
        option = ql.BarrierOption(BARRIERS[kind], level, 0, *terms("call", 100))
        value = refined(option, lambda n: ql.FdHestonBarrierEngine(model, 100 * n, 300 * n, 50 * n, 4))
        cells = {"strike": 100, "barrier": level, "barrier_type": kind}
        yield row(f"heston-{kind}", "barrier", "call", value, HESTON_CELLS | cells)
    cells = {"model": "merton", "strike": 100, "barrier": 85, "barrier_type": "down-out"}
    cells |= {f"jump_{name}": value for name, value in JUMPS.items()}
    yield row("merton-down-out", "barrier", "call", merton_down_out_call(100, 85), GBM_CELLS | cells)


def average_rows() -> Iterator[Row]:
    days = list(range(73, 366, 73))
    for side in SIDES:
        value = refined(
            asian(ql.Average.Arithmetic, side, 100, days, []),
            lambda n: ql.MCDiscreteArithmeticASEngine(
                FLAT.process(), "lowdiscrepancy", requiredSamples=(n << 19) - 1
            ),
        )
        yield row(f"average-strike-{side}", "average-strike", side, value, GBM_CELLS, fixings=5)
    option = asian(ql.Average.Arithmetic, "call", 100, days, [])
    engine = ql.MCDiscreteArithmeticAPHestonEngine(
        FLAT.heston(),
        "pseudorandom",
        antitheticVariate=True,
        requiredSamples=600_000,
        seed=2027,
        timeSteps=40,
    )
    value = exact(option, engine)[0], 4 * option.errorEstimate()
    yield row("heston-asian", "asian", "call", value, HESTON_CELLS, strike=100, fixings=5)


def early_exercise_rows() -> Iterator[Row]:
    days = list(range(73, 366, 73))
    exercises = {
        "american": (ql.AmericanExercise(TODAY, TODAY + 365), {}),
        "bermudan": (ql.BermudanExercise([TODAY + day for day in days]), {"fixings": len(days)}),
    }
    model = ql.HestonModel(FLAT.heston())
    for payoff, strike in product(exercises, [95, 110]):
        exercise, dates = exercises[payoff]
        option, cells = ql.VanillaOption(terms("put", strike)[0], exercise), dates | {"strike": strike}
        yield row(f"{payoff}-{strike}", payoff, "put", on_grid(FLAT, option, []), GBM_CELLS | cells)
        yield row(
            f"{payoff}-cash-{strike}",
            payoff,
            "put",
            on_grid(PLAIN, option, DIVIDENDS),
            on("CASH", 365) | cells,
        )
        value = refined(option, lambda n: ql.FdHestonVanillaEngine(model, 200 * n, 150 * n, 40 * n))
        yield row(f"{payoff}-heston-{strike}", payoff, "put", value, HESTON_CELLS | cells)


def write_book(path: Path, rows: list[Row]) -> None:
    columns = sorted(dict.fromkeys(name for each in rows for name in each), key=lambda name: "ref_" in name)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    ql.Settings.instance().evaluationDate = TODAY
    folder = Path(__file__).parent
    for name, market in markets.market_files().items():
        (folder / name).write_text(json.dumps(market) + "\n")
    flat_europeans = [european("flat", FLAT, GBM_CELLS, side, 105, 365) for side in SIDES]
    books = {
        "curves": [*curve_rows(YIELDING), *dividend_and_vol_rows(), *stochastic_vol_rows()],
        "negative-rates": [*curve_rows(markets.NEGATIVE)],
        "local-vol": [*local_vol_rows()],
        "running": [*running_rows()],
        "exotics": [*flat_europeans, *barrier_rows(), *average_rows()],
        "early-exercise": [*early_exercise_rows()],
    }
    for name, rows in books.items():
        write_book(folder / f"{name}.csv", rows)


if __name__ == "__main__":
    main()
