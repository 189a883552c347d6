"""Writes autocalls.csv, cliquets.csv, payoff-files.csv and heston-barriers.csv.

No value uses simulation. Needs NumPy, SciPy and QuantLib.
"""

import csv
from itertools import pairwise
from pathlib import Path

import numpy as np
import QuantLib as ql
from scipy.signal import fftconvolve
from scipy.special import ndtr

AUTOCALL = {"payoff": "autocall", "rate": 0.03, "coupon": 0.02, "coupon_level": 0.7, "knock_in_level": 0.6}
HESTON = {"model": "heston", "v0": 0.04, "kappa": 1.5, "theta": 0.04, "xi": 0.5, "rho": -0.7}


def get_fixings(trade):
    fixings = trade["fixings"]
    return (
        np.arange(1, fixings + 1) * trade["maturity"] / fixings
        if isinstance(fixings, int)
        else np.array(fixings)
    )


def make_quadrature(low, high, breakpoints, panel_width):
    """Gauss-Legendre nodes and weights, with a panel's edge at each breakpoint."""
    nodes, weights = np.polynomial.legendre.leggauss(8)
    edges = sorted({*np.arange(low, high, panel_width), high, *(x for x in breakpoints if low < x < high)})
    halves, middles = (
        np.diff(edges)[:, None] / 2,
        np.array([(a + b) / 2 for a, b in pairwise(edges)])[:, None],
    )
    return (middles + halves * nodes).ravel(), (halves * weights).ravel()


def get_density(x, mean, deviation):
    return np.exp(-0.5 * ((x - mean) / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))


def price_by_quadrature(trade, levels, state, on_date):
    """Carries the lognormal density of price / initial forward, apart for each discrete state.

    on_date(state, level, is_last) returns the cash, and a list of (next state, where it applies).
    """
    rate, vol, times = trade["rate"], trade["vol"], get_fixings(trade)
    steps = np.diff(times, prepend=0)
    start = np.log(trade["spot"] / trade.get("initial", trade["spot"]))
    points, masses, price = np.array([start]), {state: np.ones(1)}, 0
    for index, (time, step) in enumerate(zip(times, steps, strict=True)):
        reach, centre = 9 * vol * np.sqrt(time), start + (rate - vol**2 / 2) * time
        width = vol * np.sqrt(steps[index : index + 2].min())
        nodes, weights = make_quadrature(centre - reach, centre + reach, np.log(levels), width)
        mean = points + (rate - vol**2 / 2) * step
        transition = weights[:, None] * get_density(nodes[:, None], mean, vol * np.sqrt(step))
        previous, masses, points = masses, {}, nodes
        for key, previous_mass in previous.items():
            mass = transition @ previous_mass
            cash, successors = on_date(key, np.exp(nodes), index + 1 == len(times))
            price += np.exp(-rate * time) * mass @ cash
            for successor, applies in successors:
                masses[successor] = masses.get(successor, 0) + mass * applies
    return price


def make_autocall_on_date(trade):
    def on_date(state, level, is_last):
        missed_count, is_knocked_in = state
        earns, is_called = level >= trade["coupon_level"], level >= 1
        coupons, knocks_in = earns * trade["coupon"] * (missed_count + 1), level < trade["knock_in_level"]
        if is_last:
            return 100 * (coupons + np.where(knocks_in | is_knocked_in, np.minimum(level, 1), 1)), []
        missed_count = missed_count + 1 if trade.get("memory", "yes") == "yes" else 0
        knocks_in = knocks_in & (trade.get("knock_in_early") == "yes")
        return 100 * (coupons + is_called), [
            ((0, is_knocked_in), earns & ~is_called),
            ((missed_count, is_knocked_in), ~earns & ~knocks_in),
            ((missed_count, True), knocks_in),
        ]

    return on_date


def get_autocall_levels(trade):
    return [1, trade["coupon_level"], trade["knock_in_level"]]


def price_autocall(trade):
    state = (trade.pop("missed_count", 0), False)
    return price_by_quadrature(trade, get_autocall_levels(trade), state, make_autocall_on_date(trade))


def price_last_fixing(trade, get_survival):
    """An autocall of one fixing, from get_survival(log levels) = P(log worst performance > log level)."""
    log_levels, weights = make_quadrature(-8, np.log(trade["knock_in_level"]), [], 0.02)
    coupon, knock_in = get_survival(np.log([trade["coupon_level"], trade["knock_in_level"]]))
    put = weights @ (np.exp(log_levels) * (1 - get_survival(log_levels)))
    value = 1 + trade["coupon"] * coupon - (1 - trade["knock_in_level"]) * (1 - knock_in) - put
    return 100 * np.exp(-trade["rate"] * trade["maturity"]) * value


def price_worst_of_autocall(trade):
    factors, weights = make_quadrature(-9, 9, [], 0.5)
    deviations = np.array(trade["vol"]) * np.sqrt(trade["maturity"])
    means = (
        np.log(np.divide(trade["spot"], trade["initial"]))
        + trade["rate"] * trade["maturity"]
        - deviations**2 / 2
    )

    def get_survival(log_levels):
        distances = (means - log_levels[:, None, None]) / deviations + np.sqrt(
            trade["correlation"]
        ) * factors[:, None]
        return ndtr(distances / np.sqrt(1 - trade["correlation"])).prod(axis=2) @ (
            weights * get_density(factors, 0, 1)
        )

    return price_last_fixing(trade, get_survival)


def price_independent_autocall(trade):
    """Two fixings on independent assets, whose joint survival is then a product."""
    (first, last), rate = trade["fixings"], trade["rate"]
    drifts, vols = rate - np.square(trade["vol"]) / 2, np.array(trade["vol"])
    starts = np.log(np.divide(trade["spot"], trade["initial"]))

    def get_joint_survival(first_level, log_levels):
        product = 1
        for start, drift, vol in zip(starts, drifts, vols, strict=True):
            deviation = vol * np.sqrt(first)
            nodes, weights = make_quadrature(
                max(first_level, start - 9 * deviation), start + 9 * deviation, [], deviation
            )
            distances = (nodes + drift * (last - first) - log_levels[:, None]) / (vol * np.sqrt(last - first))
            product *= ndtr(distances) @ (weights * get_density(nodes, start + drift * first, deviation))
        return product

    called = get_joint_survival(0, np.array([-np.inf]))[0]
    rest = price_last_fixing(
        trade, lambda x: (get_joint_survival(-np.inf, x) - get_joint_survival(0, x)) / (1 - called)
    )
    # The first coupon is certain: its level is dozens of standard deviations away.
    return 100 * np.exp(-rate * first) * (called + trade["coupon"]) + (1 - called) * rest


def price_heston_autocall(trade):
    v0, kappa, theta, xi, rho, time = (
        trade[name] for name in ("v0", "kappa", "theta", "xi", "rho", "maturity")
    )
    u, weights = make_quadrature(0, 600, [], 0.5)
    b = kappa - 1j * rho * xi * u
    d = np.sqrt(b**2 + xi**2 * (1j * u + u**2))
    g, decay = (b - d) / (b + d), np.exp(-d * time)
    exponent = kappa * theta * ((b - d) * time - 2 * np.log((1 - g * decay) / (1 - g)))
    exponent = (exponent + v0 * (b - d) * (1 - decay) / (1 - g * decay)) / xi**2
    exponent += 1j * u * (np.log(trade["spot"] / trade["initial"]) + trade["rate"] * time)
    return price_last_fixing(
        trade, lambda x: 0.5 + np.exp(exponent - 1j * u * x[:, None]).imag @ (weights / u) / np.pi
    )


def price_cliquet(trade):
    """Convolves the periods' clamped returns on a lattice, whose cells keep each return's mean."""
    spacing, rate, vol = 2e-5, trade["rate"], trade["vol"]
    low, high = trade.get("local_floor", -0.6), trade["local_cap"]
    returns = low + spacing * np.arange(round((high - low) / spacing) + 1)
    past = np.array([trade.get("initial", trade["spot"]), *trade.get("past_fixings", [])])
    total, start, law = (
        np.clip(past[1:] / past[:-1] - 1, low, high).sum(),
        trade["spot"] / past[-1],
        np.ones(1),
    )
    for step in np.diff(get_fixings(trade), prepend=0):
        forward, deviation = start * np.exp(rate * step), vol * np.sqrt(step)
        d = np.log(forward / (1 + returns)) / deviation + deviation / 2
        calls = forward * ndtr(d) - (1 + returns) * ndtr(d - deviation)
        law = fftconvolve(law, np.diff(np.diff(calls) / spacing, prepend=-1, append=0))
        total, start = total + low, 1
    sums = total + spacing * np.arange(len(law))
    payoffs = np.clip(sums, trade.get("global_floor", -np.inf), trade.get("global_cap", np.inf))
    return 100 * np.exp(-rate * trade["maturity"]) * law @ payoffs


def price_accumulator(trade):
    def on_date(state, level, is_last):
        price = level * trade["spot"]
        is_alive = price < trade["knock_out"]
        return is_alive * np.where(price < trade["strike"], 2, 1) * (price - trade["strike"]), [
            (state, is_alive)
        ]

    return price_by_quadrature(
        trade, np.array([trade["strike"], trade["knock_out"]]) / trade["spot"], 0, on_date
    )


def price_variance_swap(trade):
    step = trade["maturity"] / trade["fixings"]
    variance = 252 * (trade["vol"] ** 2 * step + ((trade["rate"] - trade["vol"] ** 2 / 2) * step) ** 2)
    return (
        trade["notional"] * np.exp(-trade["rate"] * trade["maturity"]) * (variance - trade["vol_strike"] ** 2)
    )


def price_digitals(trade, level, times):
    d = (np.log(trade["spot"] / level) + (trade["rate"] - trade["vol"] ** 2 / 2) * times) / trade["vol"]
    return np.exp(-trade["rate"] * trade["maturity"]) * np.mean(ndtr(d / np.sqrt(times)))


def price_own_digital(trade):
    return price_digitals(trade, trade["strike"], trade["maturity"])


def price_range_accrual(trade):
    lower, upper = (price_digitals(trade, trade[name], get_fixings(trade)) for name in ("lower", "upper"))
    return trade["coupon"] * (lower - upper)


def price_heston_barrier(trade):
    """QuantLib's finite differences, extrapolated from two grids. The payoff must be 0 at the barrier."""
    today = ql.Settings.instance().evaluationDate = ql.Date(4, 1, 2027)
    rates = (
        ql.YieldTermStructureHandle(ql.FlatForward(today, r, ql.Actual365Fixed()))
        for r in (trade["rate"], 0.0)
    )
    parameters = (trade[name] for name in ("v0", "kappa", "theta", "xi", "rho"))
    model = ql.HestonModel(
        ql.HestonProcess(*rates, ql.QuoteHandle(ql.SimpleQuote(trade["spot"])), *parameters)
    )
    payoff = ql.PlainVanillaPayoff(
        ql.Option.Call if trade["type"] == "call" else ql.Option.Put, trade["strike"]
    )
    exercise = ql.EuropeanExercise(today + round(365 * trade["maturity"]))
    kind = ql.Barrier.UpOut if trade["barrier_type"].startswith("up") else ql.Barrier.DownOut
    option, vanilla = (
        ql.BarrierOption(kind, trade["barrier"], 0, payoff, exercise),
        ql.VanillaOption(payoff, exercise),
    )
    vanilla.setPricingEngine(ql.AnalyticHestonEngine(model))
    prices = []
    for scale in (1, 2):
        option.setPricingEngine(ql.FdHestonBarrierEngine(model, 150 * scale, 200 * scale, 60 * scale, 4))
        prices.append(option.NPV())
    knock_out = prices[1] + (prices[1] - prices[0]) / 3
    return vanilla.NPV() - knock_out if trade["barrier_type"].endswith("in") else knock_out


SOURCES = {
    price_autocall: ("quadrature", 1e-8),
    price_worst_of_autocall: ("one-factor integral", 1e-8),
    price_independent_autocall: ("quadrature", 1e-8),
    price_heston_autocall: ("Fourier integral", 1e-6),
    price_cliquet: ("convolution", 2e-6),
    price_accumulator: ("quadrature", 1e-8),
    price_variance_swap: ("closed form", 1e-10),
    price_own_digital: ("closed form", 1e-10),
    price_range_accrual: ("closed form", 1e-10),
    price_heston_barrier: ("QuantLib's FdHestonBarrierEngine", 5e-4),
}


def write_cases(name, common, cases):
    rows = []
    for case_id, pricer, terms in cases:
        trade = {"id": case_id, **common, **terms}
        price, (source, tolerance) = pricer(trade), SOURCES[pricer]
        row = {k: " ".join(f"{x:.12g}" for x in v) if isinstance(v, list) else v for k, v in trade.items()}
        rows.append({**row, "ref_price": f"{price:.12g}", "ref_tol": tolerance, "source": source})
    results = ["ref_price", "ref_tol", "source"]
    columns = [column for column in dict.fromkeys(k for row in rows for k in row) if column not in results]
    with Path(__file__).with_name(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, columns + results, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def make_terms(spot, vol, maturity, fixings, **others):
    return {"spot": spot, "vol": vol, "maturity": maturity, "fixings": fixings, **others}


def write_autocalls():
    soon = [3 / 365, 0.25, 0.5, 0.75]
    three = {"initial": [100] * 3, "correlation": 0.5}
    cases = [
        ("about-to-be-called", price_autocall, make_terms(105, 0.25, 1, [2 / 365, 1], memory="no")),
        ("last-quarter", price_autocall, make_terms(95, 0.25, 0.25, 1, memory="no")),
        ("last-month", price_autocall, make_terms(90, 0.2, 0.1, 1)),
        ("new", price_autocall, make_terms(100, 0.25, 3, 12)),
        ("new-early-knock-in", price_autocall, make_terms(100, 0.3, 2, 8, knock_in_early="yes")),
        ("far-above", price_autocall, make_terms(135, 0.2, 2, 8)),
        ("at-the-level", price_autocall, make_terms(100.5, 0.25, 0.75, soon)),
        (
            "coupons-owed",
            price_autocall,
            make_terms(72, 0.25, 0.75, soon, past_fixings=[80, 65, 68], missed_count=2),
        ),
        ("near-knock-in", price_autocall, make_terms(64, 0.25, 5 / 365, 1)),
        (
            "worst-of-3",
            price_worst_of_autocall,
            make_terms([100, 90, 110], [0.25, 0.2, 0.3], 0.5, 1, **three),
        ),
        (
            "worst-of-3-safe",
            price_worst_of_autocall,
            make_terms([100, 92, 110], [0.25, 0.2, 0.3], 0.15, 1, **three),
        ),
        (
            "worst-of-3-about-to-be-called",
            price_independent_autocall,
            make_terms([106, 105, 112], [0.25, 0.2, 0.3], 1, [2 / 365, 1], **three | {"correlation": 0}),
        ),
        ("heston", price_heston_autocall, {**HESTON, "spot": 95, "maturity": 0.15, "fixings": 1}),
    ]
    write_cases("autocalls.csv", {**AUTOCALL, "initial": 100}, cases)


def write_cliquets():
    collar = {"local_floor": -0.02, "local_cap": 0.02}
    running = {"initial": 100, "past_fixings": [103, 106, 109], **collar}
    cases = [
        ("collar", make_terms(100, 0.2, 1, 12, **collar, global_floor=0)),
        ("collar-near-zero", make_terms(100, 0.3, 1, 12, **collar)),
        ("capped", make_terms(100, 0.2, 1, 4, local_cap=0.05, global_floor=0)),
        ("guaranteed", make_terms(100, 0.25, 3, 6, local_floor=0, local_cap=0.08, global_floor=0.16)),
        (
            "near-a-fixing",
            make_terms(110, 0.2, 0.25, [1 / 365, 1 / 12, 1 / 6, 0.25], **running, global_floor=0),
        ),
        ("nearly-capped", make_terms(115, 0.2, 4 / 365, 1, **running)),
        ("nearly-floored", make_terms(104, 0.2, 0.1, [2 / 365, 0.1], **running, global_floor=0.065)),
    ]
    write_cases(
        "cliquets.csv", {"payoff": "cliquet", "rate": 0.03}, [(i, price_cliquet, t) for i, t in cases]
    )


def write_payoff_files():
    accumulator = {"payoff": "accumulator", "strike": 92, "knock_out": 112}
    note = {**AUTOCALL, "payoff": "own_autocall", "initial": 100}
    swap = {"payoff": "variance_swap", "notional": 100}
    accrual = {"payoff": "range_accrual", "lower": 90, "upper": 110, "coupon": 5}
    cases = [
        ("accumulator", price_accumulator, make_terms(100, 0.25, 0.5, 6, **accumulator)),
        (
            "accumulator-ending",
            price_accumulator,
            make_terms(117, 0.25, 0.5, [2 / 365, 0.25, 0.5], **accumulator),
        ),
        ("note", price_autocall, make_terms(100, 0.25, 2, 8, **note)),
        ("note-about-to-be-called", price_autocall, make_terms(105, 0.25, 1, [2 / 365, 1], **note)),
        ("note-last-quarter", price_autocall, make_terms(95, 0.25, 0.25, 1, **note)),
        ("swap-at-par", price_variance_swap, make_terms(100, 0.2, 21 / 252, 21, **swap, vol_strike=0.2)),
        ("digital", price_own_digital, make_terms(100, 0.2, 1, 1, payoff="own_digital", strike=104.1)),
        (
            "digital-in-the-money",
            price_own_digital,
            make_terms(100, 0.2, 0.02, 1, payoff="own_digital", strike=91),
        ),
        ("accrual", price_range_accrual, make_terms(100, 0.2, 0.5, 26, **accrual)),
        ("accrual-last-days", price_range_accrual, make_terms(103, 0.2, 3 / 365, 3, **accrual)),
    ]
    write_cases("payoff-files.csv", {"rate": 0.03}, cases)


def write_heston_barriers():
    cases = [
        ("heston-up-out", {"type": "put", "barrier": 112, "barrier_type": "up-out"}),
        ("heston-down-out", {"type": "call", "barrier": 90, "barrier_type": "down-out"}),
        ("heston-down-out-near", {"type": "call", "barrier": 97, "barrier_type": "down-out"}),
        ("heston-down-in", {"type": "call", "barrier": 95, "barrier_type": "down-in"}),
    ]
    common = {"payoff": "barrier", **HESTON, "spot": 100, "strike": 100, "maturity": 1, "rate": 0.05}
    write_cases("heston-barriers.csv", common, [(i, price_heston_barrier, t) for i, t in cases])


if __name__ == "__main__":
    write_autocalls()
    write_cliquets()
    write_payoff_files()
    write_heston_barriers()
