"""Beside cash dividends an implied vol is repriced, and a European has Black's Greeks."""

import json
import math
import random
from datetime import date, timedelta
from statistics import NormalDist

import pytest
from command import as_json, flags

TODAY, RATE, VOL, YIELD = date(2027, 1, 4), 0.03, 0.25, 0.01
DIVIDENDS = {1: 2, 182: 6, 350: 6, 500: 3}
PAYING = {
    "spot": 100,
    "dividend": YIELD,
    "cash_dividends": [
        {"date": str(TODAY + timedelta(days)), "amount": cash} for days, cash in DIVIDENDS.items()
    ],
}
JUMPS = {"rate": 1, "mean": -0.1, "vol": 0.15}
cdf = NormalDist().cdf


def make_surface(vols):
    return [
        {"date": str(TODAY + timedelta(days)), "strikes": [70, 90, 110], "vols": [vol] * 3}
        for days, vol in vols.items()
    ]


UNDERLYINGS = {
    "FLAT": PAYING | {"vol": VOL},
    "TERM": PAYING | {"vols": [{"date": str(TODAY + timedelta(days)), "vol": VOL} for days in (100, 365)]},
    "SPOT": PAYING | {"spot_vol": VOL},
    "MERTON": PAYING | {"vol": VOL, "jumps": JUMPS},
    "SMILE": PAYING
    | {"cash_dividends": PAYING["cash_dividends"][:3], "vol_surface": make_surface({365: VOL})},
    "HESTON": {"spot": 100, "heston": {"v0": 0.04, "kappa": 1.5, "theta": 0.04, "xi": 0.3, "rho": -0.5}},
}
UNDERLYINGS["LOW-HESTON"] = UNDERLYINGS["HESTON"] | {"spot": 1}
UNDERLYINGS["LOW-SMILE"] = {"spot": 1, "vol_surface": [{"date": "2028-01-04", "strikes": [1], "vols": [VOL]}]}


@pytest.fixture(scope="module")
def price(tmp_path_factory, device):
    path = tmp_path_factory.mktemp("dividends") / "market.json"
    pairs = [["FLAT", other, 0.5] for other in ("SMILE", "HESTON", "TERM", "LOW-SMILE", "LOW-HESTON")]
    market = {"date": str(TODAY), "rate": RATE, "underlyings": UNDERLYINGS, "correlation": pairs}
    path.write_text(json.dumps(market))

    def run_price(underlying, *words, days=365, **terms):
        terms = {"spot": None, "rate": None, "vol": None, "strike": 90, "maturity": days / 365} | terms
        return as_json("price", *flags(device=device, market=path, underlying=underlying, **terms), *words)[
            "results"
        ][0]

    return run_price


def compute_black(days=365, strike=90, side=1, digital=False, spot=100, vol=VOL, rate=RATE, now=0):
    growth, life = rate - YIELD, days / 365 - now
    escrow = sum(
        cash * math.exp(growth * (now - due / 365)) for due, cash in DIVIDENDS.items() if due <= days
    )
    forward, deviation = (spot - escrow) * math.exp(growth * life), vol * math.sqrt(life)
    low = math.log(forward / strike) / deviation - deviation / 2
    vanilla = side * (forward * cdf(side * (low + deviation)) - strike * cdf(side * low))
    return math.exp(-rate * life) * (cdf(side * low) if digital else vanilla)


def compute_greeks(**terms):
    def differentiate(name, center, step):
        up, down = (compute_black(**terms, **{name: center + sign * step}) for sign in (1, -1))
        return (up - down) / (2 * step), (up + down - 2 * compute_black(**terms)) / step**2

    delta, gamma = differentiate("spot", 100, 0.01)
    inputs = {"vega": ("vol", VOL), "rho": ("rate", RATE), "theta": ("now", 0)}
    return {"delta": delta, "gamma": gamma} | {
        name: differentiate(*at, 1e-5)[0] for name, at in inputs.items()
    }


def assert_matches(result, expected, other=None):
    results = [result, other] if other else [result]
    error = math.hypot(*(each["std_error"] for each in results))
    assert result["price"] == pytest.approx(expected, abs=4.5 * error + sum(each["bias"] for each in results))


def assert_greeks_match(result, expected):
    for name, exact in expected.items():
        value, error = (
            cell[0] if isinstance(cell, list) else cell for cell in (result[name], result[name + "_se"])
        )
        assert value == pytest.approx(exact, abs=4.5 * error + 1e-4 * abs(exact)), name


@pytest.mark.parametrize("seed", range(16))
def test_a_european_of_any_strike_and_expiry_is_blacks(price, seed):
    draw = random.Random(seed)
    terms = {"days": draw.choice([30, 181, 182, 183, 350, 365, 700]), "strike": draw.uniform(75, 115)}
    side, digital = draw.choice([-1, 1]), seed % 4 == 3
    kind = {"type": "call" if side > 0 else "put"} | ({"payoff": "digital", "cash": 1} if digital else {})
    extra = ["--extra-greeks", "vega-by-expiry"] if seed % 3 == 0 else []
    result = price(("FLAT", "TERM")[seed % 2], "--greeks", *extra, seed=seed, **terms, **kind)
    assert_matches(result, compute_black(side=side, digital=digital, **terms))
    assert_greeks_match(result, compute_greeks(side=side, digital=digital, **terms))


def test_spot_vol_names_the_other_model(price):
    assert price("SPOT")["price"] > 1.08 * compute_black()


@pytest.mark.parametrize("other", ["TERM", "SMILE", "HESTON"])
def test_an_underlying_keeps_its_vol_in_a_basket(price, other):
    result = price(f"FLAT {other}", "--greeks", payoff="basket", weights="1 0", rel_tol=3e-3)
    assert_matches(result, compute_black())
    assert_greeks_match(result, compute_greeks())


def compute_merton():
    """Merton's series of Black prices on the forward."""
    log_growth = JUMPS["mean"] + JUMPS["vol"] ** 2 / 2
    value = 0
    for count in range(20):
        factor = math.exp(count * log_growth - JUMPS["rate"] * math.expm1(log_growth))
        black = factor * compute_black(strike=90 / factor, vol=math.sqrt(VOL**2 + count * JUMPS["vol"] ** 2))
        value += black * math.exp(-JUMPS["rate"]) * JUMPS["rate"] ** count / math.factorial(count)
    return value


def test_jumps_act_on_the_forward(price):
    assert_matches(price("MERTON"), compute_merton())


@pytest.mark.parametrize("underlying", ["FLAT", "TERM", "MERTON"])
@pytest.mark.parametrize(
    "terms",
    [
        {"payoff": "asian", "fixings": 1},
        {"payoff": "bermudan", "fixings": 1},
        {"payoff": "barrier", "barrier_type": "down-out", "barrier": 1, "fixings": 5},
        {"payoff": "barrier", "barrier_type": "down-out", "barrier": 1},
    ],
)
def test_a_path_dependent_payoff_has_the_same_final_law(price, underlying, terms):
    result = price(underlying, "--greeks", rel_tol=3e-3, **terms)
    assert_matches(result, compute_merton() if underlying == "MERTON" else compute_black())
    if underlying != "MERTON":
        assert_greeks_match(result, compute_greeks())


@pytest.mark.parametrize("other", ["SMILE", "HESTON"])
def test_the_final_law_holds_beside_another_kind_of_underlying(price, other):
    """The other price is too low to be the highest, and a Bermudan walks the full prices."""
    result = price(f"FLAT LOW-{other}", payoff="bermudan", fixings=1, rel_tol=3e-3)
    assert_matches(result, compute_black())


def test_eulers_scheme_has_the_same_final_law(price):
    result = price("FLAT", payoff="asian", fixings=1, scheme="euler", steps=128, rel_tol=2e-3)
    assert_matches(result, compute_black())


@pytest.mark.parametrize(
    "terms",
    [
        {"payoff": "asian", "fixings": 12},
        {"payoff": "barrier", "barrier_type": "down-out", "barrier": 80},
        {"payoff": "barrier", "barrier_type": "up-out", "barrier": 125, "fixings": 12},
        {"payoff": "lookback", "strike": None},
        {"payoff": "bermudan", "type": "put", "fixings": 6},
    ],
)
def test_a_flat_vol_agrees_with_a_flat_surface(price, terms):
    surface = price("SMILE", rel_tol=2e-3, seed=1, **terms)
    assert_matches(price("FLAT", rel_tol=2e-3, **terms), surface["price"], surface)


def test_a_payoff_file_reprices_an_earlier_expiry_at_the_money(price, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = tmp_path / "first_call.c"
    path.write_text(
        "PARAMETERS(strike)\nSTATE(unused)\n"
        "real on_date(parameters p, state *s, fixing now) {\n"
        "    return now.index == 0 && now.price[0] > p.strike ? now.price[0] - p.strike : 0;\n}\n"
    )
    terms = {"payoff": "first_call", "type": None, "strike": 98.5, "fixings": f"{100 / 365} 1"}
    assert_matches(price("TERM", "--payoff-file", path, **terms), compute_black(days=100, strike=98.5))


def test_a_fixed_path_count_with_no_vol_needs_few_steps(tmp_path):
    path = tmp_path / "market.json"
    market = {"date": str(TODAY), "rate": RATE, "underlyings": {"STILL": PAYING | {"vol": 0}}}
    path.write_text(json.dumps(market))
    terms = "--payoff barrier --type call --underlying STILL --strike 50 --maturity 1 --barrier 40"
    found = as_json("price", *terms.split(), "--barrier-type", "down-out", "--market", path, "--paths=64")
    assert found["results"][0]["method"]["steps"] < 100
