"""Pricing with the command, and NumPy's own paths to check it against."""

import numpy as np
from command import ROOT, as_json

EXAMPLES = ROOT / "examples" / "payoffs"
GBM = {"spot": 100, "vol": 0.25, "rate": 0.04, "dividend": 0.01, "maturity": 1}
HESTON = {"vol": None, "v0": 0.05, "kappa": 2, "theta": 0.06, "xi": 0.4, "rho": -0.6}
JUMPS = {"jump_rate": 0.8, "jump_mean": -0.1, "jump_vol": 0.12}
MODELS = {
    "gbm": {},
    "merton": {"model": "merton"} | JUMPS,
    "heston": {"model": "heston"} | HESTON,
    "bates": {"model": "bates"} | HESTON | JUMPS,
}


def words(terms):
    """Flags for terms; None leaves one out, and True is a switch."""
    flags = []
    for name, value in terms.items():
        if value is not None:
            flags.append("--" + name.replace("_", "-"))
            flags += [] if value is True else [" ".join(str(item) for item in np.ravel(value))]
    return flags


def price(**terms):
    return as_json("price", *words({"device": "cpu"} | terms))["results"][0]


def in_file(folder, text, name="mine"):
    path = folder / f"{name}.c"
    path.write_text(text)
    return {"payoff_file": path, "payoff": name}


def example(name):
    return {"payoff_file": EXAMPLES / f"{name}.c", "payoff": name}


def paths(terms, times, count=100_000):
    """Prices by date, path and asset. Heston's model takes small Euler steps."""
    random = np.random.default_rng(7)
    spots = np.atleast_1d(terms["spot"])
    shape = (count, len(spots))
    correlation = terms.get("correlation", 0)
    root = np.linalg.cholesky(correlation + (1 - correlation) * np.eye(len(spots)))
    heston = "v0" in terms
    variance = np.full(shape, terms["v0"] if heston else np.square(terms["vol"]))
    logs, found = np.zeros(shape), []
    for gap in np.diff(times, prepend=0):
        steps = round(64 * gap) if heston else 1
        for dt in [gap / steps] * steps:
            z, alive = random.standard_normal(shape) @ root.T, np.maximum(variance, 0)
            logs += (terms["rate"] - np.array(terms["dividend"]) - alive / 2) * dt + np.sqrt(alive * dt) * z
            if heston:
                w = terms["rho"] * z + np.sqrt(1 - terms["rho"] ** 2) * random.standard_normal(shape)
                variance += (
                    terms["kappa"] * (terms["theta"] - alive) * dt + terms["xi"] * np.sqrt(alive * dt) * w
                )
        if "jump_rate" in terms:
            rate, mean, vol = (terms[name] for name in JUMPS)
            jumps = random.poisson(rate * gap, shape)
            logs += random.normal(jumps * mean, np.sqrt(jumps) * vol) - rate * gap * np.expm1(
                mean + vol**2 / 2
            )
        found.append(spots * np.exp(logs))
    return np.array(found)


def assert_near_mean(result, values):
    error = np.hypot(result["std_error"], values.std() / np.sqrt(len(values)))
    assert abs(result["price"] - values.mean()) < 4 * error + result["bias"]
