"""A payoff file has all that a built-in payoff has, and its faults are named."""

import json

import pytest
from command import book, refusal, rows, run
from trades import GBM, MODELS, in_file, price, words

ASIAN = """#include <math.h>
PARAMETERS(strike, type, scale = 1) /* STATE(not, this) */
STATE(average)

static real positive(real x) { return x > 0.0 ? x : 0.; }

real on_date(parameters p, state *s, fixing now) {
    s->average += now.price[0] / now.count;
    return 0;
}

real at_maturity(parameters p, state *s) {
    return p.scale * positive(p.type * (s->average - p.strike));
}
"""
OPTION = {"type": "put", "strike": 104, "fixings": 6}
SAME_PATHS = {"plain": True, "paths": 2048, "precision": "double", "steps": 12}
MARKET = {
    "date": "2027-01-04",
    "curve": {"dates": ["2027-07-05", "2029-01-04"], "zero_rates": [0.031, 0.034]},
    "underlyings": {
        "IDX": {
            "spot": 100,
            "cash_dividends": [{"date": "2027-05-03", "amount": 1.5}],
            "vol_surface": [{"date": "2028-01-04", "strikes": [80, 100, 120], "vols": [0.26, 0.22, 0.2]}],
        }
    },
}


def cash_on_each_date(expression):
    return f"real on_date(parameters p, state *s, fixing now) {{\n    return {expression};\n}}\n"


@pytest.fixture(scope="module")
def asian(tmp_path_factory):
    return in_file(tmp_path_factory.mktemp("asian"), ASIAN)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        MODELS["bates"],
        {"scheme": "euler"},
        {"past_fixings": [95, 120], "fixings": [-0.2, -0.1, 0, 0.5], "maturity": 0.75},
    ],
)
def test_it_equals_the_built_in_payoff_on_the_same_paths(asian, changes):
    terms = GBM | OPTION | SAME_PATHS | changes
    assert price(**asian, **terms)["price"] == pytest.approx(
        price(payoff="asian", **terms)["price"], rel=1e-10
    )


@pytest.mark.parametrize(("fixings", "past"), [(4, None), (5, None), (16, [95, 120, 99]), (19, None)])
def test_runs_of_equal_dates_end_on_the_last(tmp_path, fixings, past):
    """They are walked four at a time."""
    text = """PARAMETERS(strike) STATE(sum)
    real on_date(parameters p, state *s, fixing now) {
        s->sum += now.price[0];
        return now.last ? max(s->sum / now.count - p.strike, 0) : 0;
    }"""
    terms = GBM | {"strike": 100, "fixings": fixings, "past_fixings": past}
    terms |= {"plain": True, "paths": 2048, "precision": "single"}
    built_in = price(payoff="asian", type="call", **terms)["price"]
    assert price(**in_file(tmp_path.parent, text), **terms)["price"] == pytest.approx(built_in, rel=1e-5)


def test_local_vol_a_tolerance_and_greeks(asian, tmp_path):
    (tmp_path / "market.json").write_text(json.dumps(MARKET))
    terms = OPTION | {"market": tmp_path / "market.json", "underlying": "IDX", "maturity": 1, "greeks": True}
    mine, built_in = price(**asian, **terms, tol=0.01), price(payoff="asian", **terms, tol=0.01)
    assert mine["std_error"] <= 0.01
    assert abs(mine["price"] - built_in["price"]) < 0.04
    for name in "delta", "gamma", "vega":
        assert mine[name] == pytest.approx(
            built_in[name], abs=4 * (mine[name + "_se"][0] + built_in[name + "_se"][0])
        )


@pytest.mark.parametrize("count", [3, 11])
def test_several_assets(tmp_path, count):
    text = """real on_date(parameters p, state *s, fixing now) {
        real sum = 0;
        for (int i = 0; i < now.assets; i++)
            sum += (i + 1) * now.price[i];
        return max(sum - 300, 0) + 1e3 * max(now.best - 1, 0) + 1e2 * max(1 - now.worst, 0);
    }"""
    terms = GBM | SAME_PATHS | {"steps": 1}
    terms |= {"spot": [50] * count, "vol": [0.3] * count, "dividend": None, "correlation": 0.3}
    basket = price(**terms, payoff="basket", type="call", strike=300, weights=list(range(1, count + 1)))
    best = price(**terms, payoff="best-of", type="call", strike=50)
    worst = price(**terms, payoff="worst-of", type="put", strike=50)
    mine = price(**in_file(tmp_path, text), **terms, fixings=1)
    assert mine["price"] == pytest.approx(
        basket["price"] + 20 * best["price"] + 2 * worst["price"], rel=1e-10
    )


def test_cash_is_discounted_from_its_date_and_the_past_pays_nothing(tmp_path):
    terms = (
        in_file(tmp_path, cash_on_each_date("now.time + 10 * now.index + 100 * now.last")) | GBM | SAME_PATHS
    )
    result = price(**terms | {"rate": 0.5}, fixings=[-1, 0, 0.2, 0.6], past_fixings=90)
    assert result["price"] == pytest.approx(10 + 20.2 * 0.904837418 + 130.6 * 0.740818221)


def test_a_book_mixes_files_and_built_in_payoffs(asian, tmp_path):
    flat = in_file(
        tmp_path, "PARAMETERS(amount, paying)\n" + cash_on_each_date("p.paying * p.amount"), "flat_fee"
    )
    trades = book(
        {"payoff": "mine", "fixings": 6, "scale": "200%"},
        {"payoff": "asian", "fixings": 6},
        {
            "payoff": "Flat Fee",
            "type": "",
            "strike": "",
            "fixings": 3,
            "rate": 0,
            "amount": -2.5,
            "paying": "yes",
        },
    )
    files = f"{asian['payoff_file']},{flat['payoff_file']}"
    found = rows(run("price", "-", "--payoff-file", files, *words(SAME_PATHS), input=trades).stdout)
    assert [float(row["price"]) for row in found[::2]] == pytest.approx([2 * float(found[1]["price"]), -7.5])


@pytest.mark.parametrize("expression", ["log(now.price[0] - 100)", "max(sqrt(now.price[0] - 100), 0)"])
def test_nan_names_the_trade(tmp_path, expression):
    terms = in_file(tmp_path, cash_on_each_date(expression)) | GBM | {"fixings": 2, "id": "swap-7"}
    message = run("price", *words(terms), status=1).stderr
    assert "swap-7" in message
    assert "NaN" in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (cash_on_each_date("now.prize[0]"), "mine.c:2:"),
        (cash_on_each_date("no_such_function(1)"), "mine.c:2:"),
        ("\nSTATE(a = p.nothing)\n" + cash_on_each_date("0"), "mine.c:2:"),
        ("\n\nPARAMETERS(real strike)", "mine.c:3: PARAMETERS takes names with no type"),
        ("PARAMETERS(a,\nvol)", "mine.c:2: 'vol' is a column or option"),
        ("PARAMETERS(seed)", "'seed' is a column or option"),
        ("PARAMETERS(a = 1 / 3)", "'1 / 3' is not a plain number"),
        ("PARAMETERS(a, A)", "'A' comes twice"),
        ("PARAMETERS(a", "takes names"),
        ("STATE(a) STATE(b)", "STATE comes twice"),
        (f"PARAMETERS({', '.join(f'a{i}' for i in range(17))})", "limit of 16"),
        ('#include "other.h"', "mine.c:1: a payoff is one file"),
        ("", "must define real on_date"),
        (
            cash_on_each_date("0") + "real on_maturity(parameters p, state *s) { return 1; }",
            "mine.c:4: nothing calls 'on_maturity'",
        ),
        (cash_on_each_date("0") + "".join(f"int f{i}(void) {{}}" for i in range(200)), "limit of 200"),
    ],
)
def test_a_faulty_file(tmp_path, text, expected):
    assert expected in refusal(
        "price", *words(in_file(tmp_path, text) | GBM | {"fixings": 2, "device": "cpu"})
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"strike": None}, "column strike: missing"),
        ({"scale": "lots"}, "column scale: 'lots'"),
        ({"scael": 2}, "unknown column 'scael'"),
        ({"barrier": 90}, "this mine trade"),
        ({"initial": 90}, "column initial"),
        ({"payoff": "asian", "scale": 2}, "parameter of another payoff"),
        ({"payoff": "mien"}, "such as mine"),
        ({"sampler": "vendor"}, "--sampler vendor"),
    ],
)
def test_a_faulty_row(asian, changes, expected):
    assert expected in refusal("price", *words(asian | GBM | OPTION | changes))


def test_a_parameter_is_free_of_the_built_in_columns_range(tmp_path):
    terms = in_file(tmp_path, "PARAMETERS(coupon, strike)" + cash_on_each_date("p.coupon + p.strike")) | GBM
    assert price(**terms | SAME_PATHS | {"rate": 0}, fixings=1, coupon=8, strike="-50%")[
        "price"
    ] == pytest.approx(7.5)


def test_a_files_functions_may_have_the_engines_names(tmp_path):
    text = """PARAMETERS(walk = 3)
#define TWICE(x) \\
    (2 * (x))
static real normal_cdf(real x);
static real max(real a, real b) { return a + b; }
static real normal_cdf(real x) { return TWICE(x); }
static real walk(parameters p) { return p.walk; }
static real never_called(real x) { return x; }
"""
    terms = in_file(tmp_path, text + cash_on_each_date("max(normal_cdf(5), walk(p))")) | GBM
    assert price(**terms | SAME_PATHS | {"rate": 0}, fixings=1)["price"] == pytest.approx(13)


def test_a_price_that_the_trade_lacks(tmp_path):
    terms = in_file(tmp_path, cash_on_each_date("now.price[0] - now.price[1]")) | GBM | {"fixings": 2}
    assert "reads the prices of 2 assets, and this trade has 1" in refusal("price", *words(terms))


def test_a_file_cannot_take_a_built_in_name(tmp_path):
    assert "rename the file" in refusal("price", *words(in_file(tmp_path, ASIAN, "asian") | GBM))


def test_a_book_or_market_cannot_name_code(asian, tmp_path):
    path = asian["payoff_file"]
    assert "unknown column" in refusal("price", "-", input=book({"payoff": "mine", "payoff_file": path}))
    for name in path, "mine", "mine.c":
        assert "is not known" in refusal("price", "-", input=book({"payoff": name}), cwd=path.parent)
    (tmp_path / "market.json").write_text(json.dumps(MARKET | {"payoff_file": str(path)}))
    assert "payoff_file" in refusal("price", "-", "--market", tmp_path / "market.json", input=book({}))
