import io

import gpumc
import numpy as np
import pandas as pd
import pytest
from trades import BLACK_SCHOLES, CALL, MARKET

BOOK = """id,payoff,type,spot,strike,maturity,rate,vol,fixings
7,european,call,100,100,1,0.05,0.2,
8,asian,put,100,95,2,0.05,0.25,12
"""


def test_arrays_matrices_and_numpy_scalars():
    terms = CALL | {"payoff": "best-of", "paths": 4096}
    matrix = np.array([[1, 0.1, 0.2], [0.1, 1, 0.3], [0.2, 0.3, 1]])
    arrays = {
        "spot": np.array([100, 90, 80]),
        "vol": np.full(3, 0.2),
        "correlation": matrix,
        "rate": np.float64(0.05),
    }
    texts = {"spot": "100 90 80", "vol": "0.2 0.2 0.2", "correlation": "0.1 0.2 0.3"}
    assert gpumc.price(**terms | arrays, plain=np.True_) == gpumc.price(**terms | texts, plain=True)


def test_a_frame_gives_what_its_file_does():
    expected = gpumc.price_book(io.StringIO(BOOK)).columns()
    frame = pd.read_csv(io.StringIO(BOOK))
    for table in (frame, frame.convert_dtypes(), {name: column.to_numpy() for name, column in frame.items()}):
        assert gpumc.price_book(table).columns() == expected
    assert list(pd.DataFrame(expected).id) == ["7", "8"]


def test_a_named_index_is_read_if_it_is_a_column():
    frame = pd.read_csv(io.StringIO(BOOK)).assign(quantity=[2, -3], dividend=0.02)
    expected = gpumc.price_book(frame).columns()
    for table in (
        frame.set_index(["id", "quantity", "dividend"]),
        frame.set_index("id", drop=False),
        frame.set_axis(pd.Index(["x", "x"], name="label")),
        frame.set_axis([5, 3]).astype({"payoff": "category", "strike": "category"}),
    ):
        assert gpumc.price_book(table).columns() == expected


def test_empty_frames_and_a_spreadsheet_s_empty_columns():
    frame = pd.read_csv(io.StringIO(BOOK.replace("\n", ",,\n")))
    assert gpumc.price_book(frame).columns() == gpumc.price_book(io.StringIO(BOOK)).columns()
    assert len(gpumc.price_book(frame[:0])) == len(gpumc.price_book(pd.DataFrame())) == 0


def test_a_frame_as_a_value_gives_its_cells():
    terms = CALL | {"payoff": "basket", "spot": [100, 90], "vol": [0.2, 0.3]}
    matrix = pd.DataFrame([[1, 0.5], [0.5, 1 - 6e-8]], columns=["a", "b"])
    from_frames = gpumc.price(**terms, correlation=matrix, weights=pd.DataFrame([[0.25, 0.75]]))
    assert from_frames == gpumc.price(**terms, correlation=0.5, weights=[0.25, 0.75])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"Strike": [1]}, "'Strike' appears twice"),
        ({"maturity": np.array([6], "timedelta64[M]")}, "column maturity"),
        ({"strike": pd.Series([90, 110]), "vol": pd.Series([0.1, 0.3], [1, 0])}, "different indexes"),
    ],
)
def test_tables_that_could_be_misread_are_refused(change, expected):
    with pytest.raises(gpumc.InputError, match=expected):
        gpumc.price_book(CALL | change)


def test_a_two_dimensional_column_is_a_list_a_trade():
    terms = CALL | {"payoff": "spread", "strike": 5, "vol": "0.2 0.3", "correlation": 0.5}
    book = gpumc.price_book(terms | {"spot": np.array([[100, 90], [110, 90]])})
    assert book[1].price == gpumc.price(**terms | {"spot": (110, 90)}).price


def test_dates_of_numpy_and_pandas(tmp_path):
    market = tmp_path / "market.json"
    market.write_text(MARKET)
    trade = {"payoff": "asian", "type": "call", "underlying": "ABC", "strike": 100}
    days = ["2027-07-05", "2028-01-04"]
    expected = gpumc.price(**trade, maturity=days[1], fixings=days, market=market).price
    zoned = pd.to_datetime(days).tz_localize("+01:00")
    arrays = [np.array(days, f"datetime64[{unit}]") for unit in ("D", "ns")]
    for dates in (*arrays, pd.to_datetime(days), zoned):
        assert gpumc.price(**trade, maturity=dates[1], fixings=dates, market=market).price == expected
        table = trade | {"maturity": dates[1:], "fixings": [dates], "barrier": [pd.NaT]}
        assert gpumc.price_book(table, market=market)[0].price == expected


def test_paths_are_those_that_the_payoffs_come_from():
    sample = gpumc.simulate(20_000, **CALL, steps=100)
    assert sample.prices.shape == (20_000, 101, 1)
    assert sample.times == pytest.approx(np.linspace(0, 1, 101))
    assert sample.prices[:, 0] == pytest.approx(100)
    assert sample.payoffs == pytest.approx(
        np.exp(-0.05) * np.maximum(sample.prices[:, -1, 0] - 100, 0), abs=1e-9
    )
    assert abs(sample.payoffs.mean() - BLACK_SCHOLES) < 5 * sample.payoffs.std() / 20_000**0.5
    assert np.array_equal(gpumc.paths(10, first=15_000, **CALL, steps=100), sample.prices[15_000:15_010])
    with pytest.raises(gpumc.InputError, match="paths"):
        gpumc.paths(0, **CALL)
