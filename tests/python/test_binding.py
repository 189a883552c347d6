import datetime
import io
import json
import math
import os
import pickle
import random
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gpumc
import pytest
from trades import BLACK_SCHOLES, CALL, MARKET

CSV = "id,desk,payoff,type,spot,strike,maturity,rate,vol\na,x,european,call,100,100,1,0.05,0.2\n"


def test_price_has_the_command_s_bits():
    generator = random.Random(1)
    for seed in range(5):
        inputs = CALL | {
            "spot": generator.uniform(80, 120),
            "vol": generator.random(),
            "seed": seed,
            "paths": 4096,
        }
        words = [f"--{name}={value}" for name, value in inputs.items()]
        line = [os.environ["GPUMC"], "price", *words, "--greeks", "--format=json"]
        (expected,) = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)["results"]
        result = gpumc.price(**inputs, greeks=True)
        for name in ("price", "std_error", "paths", "bias", "rho", "theta_se"):
            assert getattr(result, name) == expected[name]
        assert list(result.delta) == expected["delta"]


def test_price_is_right_and_can_be_pickled():
    result = gpumc.price(**CALL, dividend=None, tol=None, greeks=False)
    assert abs(result.price - BLACK_SCHOLES) <= 5 * result.std_error + result.bias + 1e-9
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(AttributeError, match="greeks=True"):
        _ = result.delta


def test_heston_s_rho_goes_in_and_the_greek_comes_out():
    heston = {"model": "heston", "vol": None, "v0": 0.04, "kappa": 1.5, "theta": 0.04, "xi": 0.5, "rho": -0.7}
    book = gpumc.price_book(CALL | heston, greeks=True, paths=4096, steps=8, keep=["rho"])
    assert book[0].rho > 30
    assert book[0].theta < 0
    assert book[0].kept == {"rho": "-0.7"}
    with pytest.raises(ValueError, match="kept column 'rho'"):
        book.columns()


def test_a_list_of_one_fixing_is_a_time_and_not_a_count():
    asian = CALL | {"payoff": "asian", "maturity": 2, "paths": 4096}
    assert gpumc.price(**asian, fixings=[2]).price == gpumc.price(**asian, fixings=1).price


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"vol": -1}, "vol"),
        ({"dividend": math.nan}, "dividend"),
        ({"stirke": 1}, "strike"),
        ({"tolerance": 1}, "nearest known name is tol,"),
        ({"market": {"date": "2027-01-04"}}, "name of a JSON file"),
        ({"paths": 0.5}, "paths"),
        ({"spot": [100, None]}, "item 2"),
        ({"correlation": [[1, 0.5], [0.4, 1]]}, "symmetric"),
    ],
)
def test_bad_input_raises_the_cause(change, expected):
    with pytest.raises(gpumc.InputError, match=expected):
        gpumc.price(**CALL | change)


def test_text_is_not_cut_short_at_a_null():
    with pytest.raises(ValueError, match="null"):
        gpumc.price(**CALL | {"spot": "1\x0000"})


def test_a_missed_tolerance_raises_with_the_estimate():
    with pytest.raises(gpumc.ToleranceError) as caught:
        gpumc.price(**CALL, plain=True, tol=1e-6, budget=1e6)
    (result,) = caught.value.results
    assert abs(result.price - BLACK_SCHOLES) < 5 * result.std_error


def test_files_and_tables_agree(tmp_path):
    path = tmp_path / "book.csv"
    path.write_text(CSV)
    table = CALL | {"id": ["a"], "desk": ["x"], "dividend": [math.nan], "cash": [None]}
    books = [path, str(path), io.StringIO(CSV), io.BytesIO(CSV.encode()), table]
    first, *others = (gpumc.price_book(book, keep="desk").columns() for book in books)
    assert list(first) == ["id", "desk", "price", "std_error", "paths", "bias"]
    assert (first["id"], first["desk"], first["price"]) == (["a"], ["x"], [gpumc.price(**CALL).price])
    assert others == [first] * 4


def test_windows_1252_names_and_date_order(tmp_path):
    (tmp_path / "market.json").write_text(MARKET.replace("2027-01-04", "04/01/2027"))
    text = CSV.replace("desk", "Libellé").replace(",1,", ",04/01/2028,").encode("cp1252")
    keep = "Libellé".encode("cp1252").decode(errors="surrogateescape")
    (result,) = gpumc.price_book(
        io.BytesIO(text), market=tmp_path / "market.json", date_order="dmy", keep=keep
    )
    assert (result.price, result.kept) == (gpumc.price(**CALL).price, {keep: "x"})


def test_a_workbook_by_name_and_as_an_open_file():
    path = Path(__file__).with_name("book.xlsx")  # CSV's trade, as openpyxl saves it, after a sheet of notes
    expected = gpumc.price_book(io.StringIO(CSV), keep="desk").columns()
    assert gpumc.price_book(path, sheet="Trades", keep="desk").columns() == expected
    assert gpumc.price_book(io.BytesIO(path.read_bytes()), keep="desk").columns() == expected
    with pytest.raises(gpumc.InputError, match="no sheet 'Other'"):
        gpumc.price_book(path, sheet="Other")


def test_bad_books_are_refused(tmp_path):
    with pytest.raises(FileNotFoundError):
        gpumc.price_book(tmp_path / "missing.csv")
    with pytest.raises(gpumc.InputError, match="'spot' has 2, 'strike' has 3"):
        gpumc.price_book(CALL | {"spot": [1, 2], "strike": [1, 2, 3]})
    with pytest.raises(gpumc.InputError):
        gpumc.price_book(io.StringIO(""))
    with pytest.raises(TypeError, match="list"):
        gpumc.price_book([CALL])


def test_keep_going_warns_and_marks_the_bad_rows():
    with pytest.warns(RuntimeWarning):
        good, bad = book = gpumc.price_book(CALL | {"vol": [0.2, -1]}, keep_going=True)
    assert (book.total.price, book.total.partial, book.omitted_count) == (good.price, True, 1)
    assert "partial" in book.total.failure
    assert not gpumc.price_book(CALL).total.partial
    assert good.failure is None
    assert math.isnan(bad.price)
    assert "vol" in bad.failure


def test_dates_and_a_market(tmp_path):
    (tmp_path / "market.json").write_text(MARKET)
    trade = {"payoff": "european", "type": "call", "underlying": "ABC", "strike": 100}
    maturities = ["2028-01-04", datetime.date(2028, 1, 4), datetime.datetime(2028, 1, 4)]
    book = gpumc.price_book(trade | {"maturity": maturities}, market=tmp_path / "market.json", greeks=True)
    assert len({result.price for result in book}) == 1
    assert book.underlyings == ("ABC",)
    assert book.total.delta == pytest.approx((3 * book[0].delta[0],))


@pytest.mark.parametrize(
    "call", [lambda: gpumc.price(**CALL, plain=True, paths=1e15), lambda: gpumc.pi(samples=1e15)]
)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_run(call):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGINT, before)
    assert gpumc.price(**CALL).failure is None


def test_threads_get_the_serial_results():
    def price(vol):
        return gpumc.price(**CALL | {"vol": vol}, plain=True, paths=1e5).price

    vols = [0.2, 0.3] * 8
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(price, vols)) == [price(vol) for vol in vols]


def test_pi_and_devices():
    result = gpumc.pi(samples=1e6, seed=7)
    assert result.samples == 10**6
    assert abs(result.estimate - math.pi) < 5 * result.std_error
    with pytest.raises(gpumc.InputError, match="samples"):
        gpumc.pi(samples=-1)
    assert gpumc.devices()[0].device == "cpu"
