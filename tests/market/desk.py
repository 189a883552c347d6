"""Markets with known smiles, and books priced on them."""

import csv
import io
import json
from datetime import date, timedelta
from math import exp, log, sqrt
from statistics import NormalDist

from command import as_json

TODAY = date(2027, 1, 4)
RATE = 0.03
NORMAL = NormalDist()


def day(days):
    return str(TODAY + timedelta(days))


def black(forward, strike, vol, time, side):
    deviation = vol * sqrt(time)
    d = log(forward / strike) / deviation + deviation / 2
    return side * (forward * NORMAL.cdf(side * d) - strike * NORMAL.cdf(side * (d - deviation)))


class Smile:
    """An underlying quoted from an SSVI surface."""

    def __init__(self, spot=100, level=0.2, skew=-0.6, dividend=0.0, cash=(), expiries=(7, 30, 91, 365, 730)):
        self.spot, self.level, self.skew = spot, level, skew
        self.dividend, self.cash, self.expiries = dividend, cash, expiries

    def forward(self, days, spot=None, rate=RATE, passed=0):
        growth = (rate - self.dividend) / 365
        paid = sum(amount * exp(growth * (days - when)) for when, amount in self.cash if when <= days)
        return (spot or self.spot) * exp(growth * (days - passed)) - paid

    def vol(self, days, strike):
        variance = self.level**2 * days / 365
        k = 0.8 * log(strike / self.forward(days)) / sqrt(variance * (1 + variance))
        return self.level * sqrt((1 + self.skew * k + sqrt((k + self.skew) ** 2 + 1 - self.skew**2)) / 2)

    def strike_at(self, days, delta):
        """Of a call's forward delta."""
        strike = self.forward(days)
        for _ in range(60):
            deviation = self.vol(days, strike) * sqrt(days / 365)
            strike = self.forward(days) * exp(deviation * (deviation / 2 - NORMAL.inv_cdf(delta)))
        return strike

    def value(self, days, strike, side, spot=None, shift=0.0, rate=RATE, passed=0):
        """With the strike's vol fixed, but for `shift`; `passed` is in days."""
        time, forward = (days - passed) / 365, self.forward(days, spot, rate, passed)
        return exp(-rate * time) * black(forward, strike, self.vol(days, strike) + shift, time, side)

    def data(self):
        quotes = []
        for days in self.expiries:
            strikes = [self.strike_at(days, NORMAL.cdf(z / 4.5)) for z in range(10, -11, -1)]
            quotes.append(
                {"date": day(days), "strikes": strikes, "vols": [self.vol(days, k) for k in strikes]}
            )
        cash = [{"date": day(when), "amount": amount} for when, amount in self.cash]
        return {"spot": self.spot, "dividend": self.dividend, "cash_dividends": cash, "vol_surface": quotes}


def price_book(folder, underlyings, trades, *options, correlation=()):
    market = {"date": day(0), "rate": RATE, "underlyings": underlyings, "correlation": correlation}
    (folder / "market.json").write_text(json.dumps(market))
    text = io.StringIO()
    writer = csv.DictWriter(text, sorted({name for trade in trades for name in trade}))
    writer.writeheader()
    writer.writerows(trades)
    return as_json("price", "-", "--market", folder / "market.json", *options, input=text.getvalue())


def european(underlying, days, strike, side):
    kind = "call" if side > 0 else "put"
    return {
        "payoff": "european",
        "underlying": underlying,
        "maturity": day(days),
        "strike": strike,
        "type": kind,
    }
