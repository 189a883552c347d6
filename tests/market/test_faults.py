"""Market files with faults that do not stop a run."""

import json
import signal
import subprocess
import time

import pytest
from command import GPUMC, refusal, run
from desk import Smile, day, european, price_book

SMILE = {"date": day(365), "strikes": [80, 90, 100, 110, 120], "vols": [0.24, 0.22, 0.2, 0.19, 0.185]}


def write_market(directory, underlyings):
    path = directory / "market.json"
    path.write_text(json.dumps({"date": day(0), "rate": 0.03, "underlyings": underlyings}))
    return path


def make_call(market, underlying):
    terms = "--payoff european --type call --strike 100 --maturity 1 --paths 4096"
    return "price", "--market", market, "--underlying", underlying, *terms.split()


def price_call(directory, data):
    return price_book(directory, {"A": {"spot": 100} | data}, [european("A", 365, 100, 1)])["total"]["price"]


def test_only_the_underlyings_in_use_are_fitted_or_refused(tmp_path):
    surfaces = {"GOOD": SMILE, "OTHER": SMILE, "PERCENT": SMILE | {"vols": [24, 22, 20, 19, 18.5]}}
    underlyings = {name: {"spot": 100, "vol_surface": [smile]} for name, smile in surfaces.items()}
    market = write_market(tmp_path, underlyings | {"BAD": {"spot": -1, "vol": 0.2}})
    notes = run(*make_call(market, "GOOD")).stderr
    assert "GOOD: the vol surface's worst fit" in notes
    assert "underlyings.BAD.spot" in notes
    assert "OTHER" not in notes
    assert "PERCENT" not in notes
    assert "underlyings.BAD.spot" in refusal(*make_call(market, "BAD"))
    message = refusal(*make_call(market, "PERCENT"))
    assert "underlyings.PERCENT.vol_surface" in message
    assert "20% is written 0.2" in message


@pytest.mark.parametrize("vol", [None, 0, "N/A", 22, 0.022, 2.2])
def test_a_bad_quote_is_named_and_prices_as_if_absent(tmp_path, vol):
    surface = {"vol_surface": [SMILE | {"vols": [0.24, vol, 0.2, 0.19, 0.185]}]}
    notes = run(*make_call(write_market(tmp_path, {"A": {"spot": 100} | surface}), "A")).stderr
    assert f"A: set aside: expiry {day(365)}, strike 90:" in notes
    rest = SMILE | {"strikes": [80, 100, 110, 120], "vols": [0.24, 0.2, 0.19, 0.185]}
    assert price_call(tmp_path, surface) == price_call(tmp_path, {"vol_surface": [rest]})


def test_dividends_on_one_date_are_added(tmp_path):
    def price_with(*amounts):
        cash = [{"date": day(90), "amount": amount} for amount in amounts]
        return price_call(tmp_path, {"vol": 0.2, "cash_dividends": cash})

    assert price_with(1, 2) == price_with(3) != price_with(2)


def test_expiries_up_to_today_are_dropped(tmp_path):
    expired = [SMILE | {"date": day(days), "vols": [3] * 5} for days in (-7, 0)]
    assert price_call(tmp_path, {"vol_surface": [*expired, SMILE]}) == price_call(
        tmp_path, {"vol_surface": [SMILE]}
    )
    vols = [{"date": day(days), "vol": vol} for days, vol in ((-7, 0.1), (0, 3), (365, 0.2))]
    assert price_call(tmp_path, {"vols": vols}) == price_call(tmp_path, {"vols": vols[2:]})
    market = write_market(tmp_path, {"A": {"spot": 100, "vol_surface": expired}})
    assert "an expiry after today" in refusal(*make_call(market, "A"))


def test_an_interrupt_stops_the_fits(tmp_path):
    data = Smile(expiries=range(7, 1400, 7)).data()
    market = write_market(tmp_path, {f"A{k}": data for k in range(40)})
    book = tmp_path / "book.csv"
    book.write_text(
        "payoff,type,strike,maturity,underlying\n" + "".join(f"european,call,100,1,A{k}\n" for k in range(40))
    )
    with subprocess.Popen(
        [GPUMC, "price", book, "--market", market], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=120)
    assert process.returncode in (130, -signal.SIGINT)
    assert errors.count("worst fit") < 40
