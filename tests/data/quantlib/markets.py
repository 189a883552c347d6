"""Market files, and the same data as QuantLib objects."""

import math
from dataclasses import dataclass, replace
from typing import Any

import QuantLib as ql  # type: ignore[import-untyped]

TODAY = ql.Date(4, 1, 2027)
DAY_COUNT = ql.Actual365Fixed()
HESTON = {"v0": 0.05, "kappa": 1.5, "theta": 0.04, "xi": 0.5, "rho": -0.7}
JUMPS = {"rate": 0.4, "mean": -0.12, "vol": 0.15}
ZERO_RATES = {91: 0.021, 365: 0.034, 730: 0.038}
NEGATIVE_DISCOUNTS = {182: 1.004, 730: 1.011, 1095: 1.009}
CASH_DIVIDENDS = {60: 2.0, 240: 2.5, 425: 3.0}
VOLS = {91: 0.32, 365: 0.24, 730: 0.26}
SURFACE_DAYS = [7, 30, 91, 182, 365, 730]


def iso(days: int) -> str:
    return str((TODAY + days).ISO())


def flat_curve(rate: float) -> Any:
    return ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, DAY_COUNT))


def curve_through(discounts: dict[int, float]) -> Any:
    curve = ql.DiscountCurve([TODAY + days for days in [0, *discounts]], [1, *discounts.values()], DAY_COUNT)
    curve.enableExtrapolation()
    return ql.YieldTermStructureHandle(curve)


@dataclass(frozen=True)
class Stock:
    curve: Any
    spot: float = 100
    dividend: float = 0
    vol: float | dict[int, float] = 0.25

    def quote(self) -> Any:
        return ql.QuoteHandle(ql.SimpleQuote(self.spot))

    def vol_handle(self) -> Any:
        if isinstance(self.vol, dict):
            dates = [TODAY + days for days in self.vol]
            vols = ql.BlackVarianceCurve(TODAY, dates, list(self.vol.values()), DAY_COUNT)
        else:
            vols = ql.BlackConstantVol(TODAY, ql.NullCalendar(), self.vol, DAY_COUNT)
        return ql.BlackVolTermStructureHandle(vols)

    def parts(self) -> tuple[Any, Any, Any]:
        return self.quote(), flat_curve(self.dividend), self.curve

    def process(self) -> Any:
        return ql.BlackScholesMertonProcess(*self.parts(), self.vol_handle())

    def heston(self) -> Any:
        return ql.HestonProcess(*reversed(self.parts()), *HESTON.values())

    def bates(self) -> Any:
        return ql.BatesProcess(*reversed(self.parts()), *HESTON.values(), *JUMPS.values())

    def forward(self, time: float) -> float:
        return self.spot * math.exp(-self.dividend * time) / float(self.curve.discount(time))


CURVE = curve_through({days: math.exp(-rate * days / 365) for days, rate in ZERO_RATES.items()})
PLAIN = Stock(CURVE)
YIELDING = replace(PLAIN, dividend=0.02)
NEGATIVE = replace(YIELDING, curve=curve_through(NEGATIVE_DISCOUNTS))


def ssvi_variance(time: float, log_strike: float) -> float:
    level, rho = 0.04 * time, -0.6
    scaled = 0.8 * log_strike / math.sqrt(level * (1 + level))
    return level / 2 * (1 + rho * scaled + math.sqrt((scaled + rho) ** 2 + 1 - rho**2))


def surface_vol(days: int, strike: float) -> float:
    time = days / 365
    return math.sqrt(ssvi_variance(time, math.log(strike / YIELDING.forward(time))) / time)


def surface_strikes(days: int) -> list[float]:
    return [round(100 * math.exp(0.05 * step * math.sqrt(days / 365)), 2) for step in range(-16, 9)]


def dupire_vol(time: float, strike: float) -> float:
    k, step = math.log(strike / YIELDING.forward(time)), 1e-4
    below, w, above = (ssvi_variance(time, k + move) for move in (-step, 0, step))
    slope, bend = (above - below) / (2 * step), (above - 2 * w + below) / step**2
    growth = (ssvi_variance(time * (1 + step), k) - ssvi_variance(time * (1 - step), k)) / (2 * step * time)
    return math.sqrt(growth / ((1 - k * slope / (2 * w)) ** 2 - slope**2 / 4 * (1 / w + 0.25) + bend / 2))


def local_vol_process() -> Any:
    """The exact local vol of the quoted smile, on a fine table."""
    times = [1.05 * (step / 200) ** 2 for step in range(1, 201)]
    strikes = [100 * math.exp(0.02 * math.sinh(step / 40)) for step in range(-240, 241)]
    table = ql.Matrix([[dupire_vol(time, strike) for time in times] for strike in strikes])
    local = ql.FixedLocalVolSurface(TODAY, times, strikes, table, DAY_COUNT)
    local.enableExtrapolation()
    wide = replace(YIELDING, vol=0.4).vol_handle()  # sets only the width of the solver's mesh
    return ql.GeneralizedBlackScholesProcess(*YIELDING.parts(), wide, ql.LocalVolTermStructureHandle(local))


def dated(name: str, values: dict[int, float]) -> dict[str, Any]:
    return {"dates": [iso(days) for days in values], name: list(values.values())}


def market_files() -> dict[str, Any]:
    yielding = {"spot": 100, "dividend": YIELDING.dividend}
    surface = [
        {
            "date": iso(days),
            "strikes": surface_strikes(days),
            "vols": [round(surface_vol(days, strike), 7) for strike in surface_strikes(days)],
        }
        for days in SURFACE_DAYS
    ]
    dividends = [{"date": iso(days), "amount": amount} for days, amount in CASH_DIVIDENDS.items()]
    underlyings = {
        "YIELD": yielding | {"vol": YIELDING.vol},
        "CASH": {"spot": 100, "spot_vol": PLAIN.vol, "cash_dividends": dividends},
        "TERM": yielding | {"vols": dated("vols", VOLS)},
        "SMILE": yielding | {"vol_surface": surface},
        "CASH-SMILE": {"spot": 100, "cash_dividends": dividends, "vol_surface": surface},
        "HESTON": yielding | {"heston": HESTON},
        "BATES": yielding | {"heston": HESTON, "jumps": JUMPS},
    }
    return {
        "market.json": {"date": iso(0), "curve": dated("zero_rates", ZERO_RATES), "underlyings": underlyings},
        "negative-rates.json": {
            "date": iso(0),
            "curve": dated("discount_factors", NEGATIVE_DISCOUNTS),
            "underlyings": {"YIELD": underlyings["YIELD"]},
        },
    }
