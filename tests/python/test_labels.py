"""Series, DataFrames and dicts are aligned by label, or refused."""

import json
import random

import gpumc
import pandas as pd
import pytest
from trades import CALL

BASKET = CALL | {"payoff": "basket", "paths": 1024}
NAMES = ["A", "B", "C"]
LISTS = {
    "spot": [100, 200, 50],
    "vol": [0.1, 0.2, 0.3],
    "dividend": [0, 0.01, 0.02],
    "weights": [0.5, 0.1, 0.6],
}
MATRIX = pd.DataFrame([[1, 0.1, 0.2], [0.1, 1, 0.7], [0.2, 0.7, 1]], NAMES, NAMES)
POSITIONAL = BASKET | LISTS | {"correlation": [0.1, 0.2, 0.7]}
SERIES = {name: pd.Series(values, NAMES) for name, values in LISTS.items()}


@pytest.fixture
def market(tmp_path):
    underlyings = {name: {"spot": 100 + 10 * i, "vol": 0.2} for i, name in enumerate(NAMES)}
    content = {
        "date": "2027-01-04",
        "rate": 0.03,
        "underlyings": underlyings,
        "correlation": [["A", "B", 0.5]],
    }
    (tmp_path / "market.json").write_text(json.dumps(content))
    return tmp_path / "market.json"


def test_any_permutation_of_the_labels_gives_the_same_price():
    generator, expected = random.Random(1), gpumc.price(**POSITIONAL)
    forms = [pd.Series.copy, pd.Series.to_dict, pd.Series.to_frame, lambda series: series.to_frame().T]
    for _ in range(20):
        values = {
            name: generator.choice(forms)(series[generator.sample(NAMES, 3)])
            for name, series in SERIES.items()
        }
        matrix = MATRIX.loc[generator.sample(NAMES, 3), generator.sample(NAMES, 3)]
        values |= {"spot": SERIES["spot"], "correlation": generator.choice([matrix, matrix.to_dict()])}
        assert gpumc.price(**BASKET | values) == expected


def test_integer_labels_are_labels_too():
    frame = pd.DataFrame(LISTS)
    assert gpumc.price(**POSITIONAL | {"spot": frame.spot, "vol": frame.vol[::-1]}) == gpumc.price(
        **POSITIONAL
    )
    assert gpumc.price(**POSITIONAL | {"spot": frame.spot, "correlation": MATRIX}) == gpumc.price(
        **POSITIONAL
    )


def test_a_correlation_matrix_may_cover_more_assets():
    pair = {name: series[["C", "B"]] for name, series in SERIES.items()}
    assert gpumc.price(**BASKET | pair, correlation=MATRIX) == gpumc.price(**BASKET | pair, correlation=0.7)


def test_labels_match_the_underlyings_in_one_trade_and_in_a_table(market):
    trade = {"payoff": "basket", "type": "call", "strike": 100, "maturity": 1, "underlying": "A B"}
    expected = gpumc.price(**trade, weights=[0.25, 0.75], market=market).price
    weights = {"b": 0.75, "a": 0.25}
    assert gpumc.price(**trade, weights=weights, market=market).price == expected
    for column in ([weights], [pd.Series(weights)], pd.DataFrame([weights])):
        assert gpumc.price_book(trade | {"weights": column}, market=market)[0].price == expected
    with pytest.raises(gpumc.InputError, match="do not match"):
        gpumc.price(**trade, weights={"A": 1, "C": 1}, market=market)


def test_past_fixings_are_aligned_by_asset_and_date(market):
    dates = ["2026-10-05", "2026-12-01", "2027-07-05"]
    trade = {
        "payoff": "autocall",
        "underlying": ["A", "B"],
        "maturity": dates[2],
        "fixings": dates,
        "market": market,
    }
    trade |= {
        "coupon": 0.05,
        "coupon_level": 0.8,
        "knock_in_level": 0.6,
        "initial": [100, 120],
        "paths": 1024,
    }
    expected = gpumc.price(**trade, past_fixings=[85, 110, 85, 90])
    assert expected != gpumc.price(**trade, past_fixings=[85, 90, 85, 110])
    frame = pd.DataFrame({"B": [90, 110], "A": [85, 85]}, pd.to_datetime(dates[1::-1]))
    for value in (
        frame,
        frame.T,
        frame.to_dict(),
        frame[::-1].to_dict("records"),
        frame[::-1].to_dict("list"),
    ):
        assert gpumc.price(**trade, past_fixings=value) == expected
    assert gpumc.price(**trade, past_fixings=frame.shift(16, freq="h")) == expected
    with pytest.raises(gpumc.InputError, match="do not match the first fixings"):
        gpumc.price(**trade, past_fixings=frame.shift(1, freq="D"))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (SERIES | {"weights": {"A": 1, "B": 1, "D": 1}}, "weights: the labels"),
        (SERIES | {"weights": {"A": 1, "B": 1, "C": 1, "D": 1}}, "weights: the labels"),
        (SERIES | {"vol": pd.Series([0.1, 0.2, 0.3], ["A", "A", "C"])}, "duplicate labels"),
        (SERIES | {"correlation": MATRIX.loc[["A", "B"], ["A", "B"]]}, "correlation: the labels"),
        (SERIES | {"correlation": {("A", "B"): 0.1, ("B", "C"): 0.7, ("A", "C"): 0.2}}, "must be a matrix"),
        ({"vol": SERIES["vol"], "weights": SERIES["weights"][::-1]}, "spot has no labels"),
        ({"vol": pd.Series(LISTS["vol"])[::-1]}, "permuted"),
        ({"id": {"A": 1}}, "cannot be a dict"),
    ],
)
def test_labels_that_cannot_be_aligned_are_refused(change, expected):
    with pytest.raises(gpumc.InputError, match=expected):
        gpumc.price(**POSITIONAL | change)


def test_a_table_s_dict_columns_are_labelled_by_row():
    frame = pd.DataFrame(CALL | {"id": ["a", "b"], "strike": [90, 110]})
    assert gpumc.price_book(frame.to_dict()).columns() == gpumc.price_book(frame).columns()
    with pytest.raises(gpumc.InputError, match="different indexes"):
        gpumc.price_book(frame.to_dict() | {"strike": {1: 110, 0: 90}})


def test_a_float_count_is_read_only_where_it_cannot_be_a_time():
    asian = CALL | {"payoff": "asian", "maturity": 3}
    with pytest.raises(gpumc.InputError, match="ambiguous"):
        gpumc.price(**asian, fixings=2.0)
    frame = pd.DataFrame([asian | {"fixings": 2}, CALL])
    assert gpumc.price_book(frame)[0].price == gpumc.price(**asian, fixings=2).price
