"""Prices by formula or quadrature, and their derivatives. A trade is a dict of the book's columns."""

import math

import numpy as np

ERFC = np.vectorize(math.erfc)
NODES, WEIGHTS = np.polynomial.legendre.leggauss(16)


def cdf(z):
    return ERFC(-np.asarray(z) / math.sqrt(2)) / 2


def density(z):
    return np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)


def panels(low, high, count):
    """Gauss-Legendre points and weights."""
    half = (high - low) / count / 2
    centres = low + half * (2 * np.arange(count) + 1)
    return (centres[:, None] + half * NODES).ravel(), np.tile(half * WEIGHTS, count)


def side(t):
    return 1 if t["type"] == "call" else -1


def carry(t):
    return t["rate"] - np.asarray(t.get("dividend", 0))


def black(sign, forward, strike, deviation):
    d = np.log(forward / np.maximum(strike, 1e-300)) / deviation + deviation / 2
    return sign * (forward * cdf(sign * d) - strike * cdf(sign * (d - deviation)))


def lognormal(t, forward, deviation):
    if t["payoff"] == "digital":
        return t["cash"] * cdf(side(t) * (np.log(forward / t["strike"]) / deviation - deviation / 2))
    return black(side(t), forward, t["strike"], deviation)


def merton(t):
    time, rate = t["maturity"], t.get("jump_rate", 0)
    mean, vol = t.get("jump_mean", 0), t.get("jump_vol", 0)
    growth = mean + vol**2 / 2
    forward = t["spot"] * math.exp((carry(t) - rate * math.expm1(growth)) * time)
    return sum(
        math.exp(-rate * time)
        * (rate * time) ** n
        / math.factorial(n)
        * lognormal(t, forward * math.exp(n * growth), math.sqrt(t["vol"] ** 2 * time + n * vol**2))
        for n in range(30 if rate else 1)
    )


def heston(t):
    time, xi = t["maturity"], t["xi"]

    def transform(u):
        beta = t["kappa"] - 1j * t["rho"] * xi * u
        d = np.sqrt(beta**2 + xi**2 * (u**2 + 1j * u))
        g, decay = (beta - d) / (beta + d), np.exp(-d * time)
        level = t["kappa"] * t["theta"] * ((beta - d) * time - 2 * np.log((1 - g * decay) / (1 - g)))
        start = t["v0"] * (beta - d) * (1 - decay) / (1 - g * decay)
        mean, vol = t.get("jump_mean", 0), t.get("jump_vol", 0)
        jumps = np.expm1(1j * u * mean - (vol * u) ** 2 / 2) - 1j * u * math.expm1(mean + vol**2 / 2)
        return np.exp((level + start) / xi**2 + t.get("jump_rate", 0) * time * jumps)

    forward = t["spot"] * math.exp(carry(t) * time)
    u, weights = panels(0, 400, 200)
    turn = weights * np.exp(1j * u * math.log(forward / t["strike"])) / (1j * u * math.pi)
    chance, share = (0.5 + side(t) * np.sum(turn * transform(v)).real for v in (u, u - 1j))
    return (
        t["cash"] * chance if t["payoff"] == "digital" else side(t) * (forward * share - t["strike"] * chance)
    )


def geometric_asian(t):
    times = np.array(t["fixings"])
    variance = t["vol"] ** 2 * np.minimum.outer(times, times).mean()
    forward = t["spot"] * math.exp((carry(t) - t["vol"] ** 2 / 2) * times.mean() + variance / 2)
    return black(side(t), forward, t["strike"], math.sqrt(variance))


def asian_of_two_fixings(t):
    (first, second), (z, weights) = t["fixings"], panels(-8, 8, 64)
    price = t["spot"] * np.exp((carry(t) - t["vol"] ** 2 / 2) * first + t["vol"] * math.sqrt(first) * z)
    forward, deviation = price * math.exp(carry(t) * (second - first)), t["vol"] * math.sqrt(second - first)
    return np.sum(weights * density(z) * black(side(t), forward, 2 * t["strike"] - price, deviation)) / 2


def knock_out(t):
    """By the method of images if watched always, and else from date to date."""
    vol, level, time = t["vol"], math.log(t["barrier"] / t["spot"]), t["maturity"]
    drift, reach = carry(t) - vol**2 / 2, 9 * vol * math.sqrt(time)
    low, high = (level, level + 2 * reach) if level < 0 else (level - 2 * reach, level)

    def moves(start, end, span):
        return density((end - start - drift * span) / (vol * math.sqrt(span))) / (vol * math.sqrt(span))

    if "fixings" in t:
        x, weights = panels(low, high, 30)
        spans = np.diff(t["fixings"], prepend=0)
        sources, mass = np.zeros(1), np.ones(1)
        for span in spans[:-1]:
            sources, mass = x, weights * (mass @ moves(sources[:, None], x, span))
        time = spans[-1]
    else:
        sources, mass = np.array([0, 2 * level]), np.array([1, -math.exp(2 * drift * level / vol**2)])
    kink = min(max(math.log(t["strike"] / t["spot"]), low), high)
    x, weights = panels(kink, high, 40) if side(t) > 0 else panels(low, kink, 40)
    return (
        mass @ moves(sources[:, None], x, time) @ (weights * side(t) * (t["spot"] * np.exp(x) - t["strike"]))
    )


def barrier(t):
    return knock_out(t) if t["barrier_type"].endswith("out") else merton(t) - knock_out(t)


def lookback(t):
    """From the law of the running extreme, in the direction `away`."""
    away, time, deviation = -side(t), t["maturity"], t["vol"] * math.sqrt(t["maturity"])
    drift, extreme = away * (carry(t) - t["vol"] ** 2 / 2) * time, t.get("extreme", t["spot"])
    start = away * math.log(extreme / t["spot"])
    x, weights = panels(start, start + 10 * deviation, 10)
    beyond = cdf((drift - x) / deviation) + np.exp(2 * drift * x / deviation**2) * cdf(
        (-drift - x) / deviation
    )
    mean = extreme + away * t["spot"] * np.sum(weights * np.exp(away * x) * beyond)
    return away * (mean - t["spot"] * math.exp(carry(t) * time))


def laws(t):
    deviations = np.array(t["vol"]) * math.sqrt(t["maturity"])
    return np.log(t["spot"]) + carry(t) * t["maturity"] - deviations**2 / 2, deviations


def basket_of_two(t):
    (means, deviations), rho, (z, weights) = laws(t), t["correlation"], panels(-8, 8, 32)
    held, other = t.get("weights", [1, -1])
    own = deviations[0] * math.sqrt(1 - rho**2)
    forward = held * np.exp(means[0] + rho * deviations[0] * z + own**2 / 2)
    strike = t["strike"] - other * np.exp(means[1] + deviations[1] * z)
    return np.sum(weights * density(z) * black(side(t), forward, strike, own))


def chance_all_between(t, low, high):
    """For arrays of log bounds. Assets that share one correlation are independent given one factor."""
    (means, deviations), rho, (z, weights) = laws(t), t["correlation"], panels(-7, 7, 3)
    centres, own = means + deviations * math.sqrt(rho) * z[:, None], deviations * math.sqrt(1 - rho)
    under = [cdf((np.reshape(bound, (-1, 1, 1)) - centres) / own) for bound in (low, high)]
    return (under[1] - under[0]).prod(axis=2) @ (weights * density(z))


def range_option(t):
    return t["cash"] * chance_all_between(t, math.log(t["lower"]), math.log(t["upper"]))[0]


def rainbow(t):
    """The integral over levels of the chance that the leader ends past them."""
    edge, reach = math.log(t["strike"]), 8 * max(t["vol"]) * math.sqrt(t["maturity"])
    x, weights = panels(*sorted((edge, edge + side(t) * reach)), 4)
    if t["payoff"] == "best-of":
        above = 1 - chance_all_between(t, -np.inf, x)
    else:
        above = chance_all_between(t, x, np.inf)
    return np.sum(weights * np.exp(x) * (above if side(t) > 0 else 1 - above))


FORMULAS = {
    "european": merton,
    "digital": merton,
    "geometric-asian": geometric_asian,
    "asian": asian_of_two_fixings,
    "barrier": barrier,
    "lookback": lookback,
    "basket": basket_of_two,
    "spread": basket_of_two,
    "range": range_option,
    "best-of": rainbow,
    "worst-of": rainbow,
}


def price(t):
    return math.exp(-t["rate"] * t["maturity"]) * (heston if "v0" in t else FORMULAS[t["payoff"]])(t)


def moved(t, name, move, asset=0):
    if name == "time":
        dates = {"fixings": [date - move for date in t["fixings"]]} if "fixings" in t else {}
        return t | dates | {"maturity": t["maturity"] - move}
    if name == "vol" and "v0" in t:
        return t | {"v0": (math.sqrt(t["v0"]) + move) ** 2}
    if isinstance(t[name], list):
        return t | {name: [value + move * (i == asset) for i, value in enumerate(t[name])]}
    return t | {name: t[name] + move}


def slope(t, name, move=1e-5, asset=0, of=price):
    return (of(moved(t, name, move, asset)) - of(moved(t, name, -move, asset))) / (2 * move)


def spot_move(t):
    return 5e-4 * np.min(t["spot"]) * np.min(t.get("vol", 0.2)) * math.sqrt(t["maturity"])


def second_slope(t, i, j):
    move = spot_move(t)
    return slope(t, "spot", move, i, lambda u: slope(u, "spot", move, j))


def standard_greeks(t):
    assets = range(np.size(t["spot"]))
    return {
        "delta": [slope(t, "spot", spot_move(t) / 10, i) for i in assets],
        "gamma": [second_slope(t, i, i) for i in assets],
        "vega": [slope(t, "vol", asset=i) for i in assets],
        "rho": slope(t, "rate"),
        "theta": slope(t, "time", 1e-5 * t["maturity"]),
    }
