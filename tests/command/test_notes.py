"""Valid input that may be a mistake is priced, with a note."""

import json

import pytest
from command import QUICK, book, flags, refusal, rows, run


@pytest.fixture
def market(tmp_path):
    (tmp_path / "market.json").write_text(json.dumps({"date": "2027-01-04", "rate": 0.05}))
    return ["--market", tmp_path / "market.json"]


@pytest.mark.parametrize(
    ("trades", "expected"),
    [
        ([{}, {"id": "old", "maturity": "2026-12-18"}], "line 3 (id old): the trade has matured"),
        ([{"payoff": "bermudan", "fixings": "-0.5 -0.25"}], "worth 0"),
        ([{"maturity": "2026-12-18"}] * 13, "3 more trades have matured"),
        (
            [{"id": "a"}, {"id": "b"}, {"id": "a"}],
            "line 4 (id a): duplicate id, also used by standard input line 2",
        ),
        ([{"vol": 5}], "column vol: the value is unusually large"),
        ([{"dividend": 1}], "column dividend: the value is unusually large"),
        ([{"maturity": "01/02/2027"}], "in the order dmy"),
        ([{"spot": "$100", "strike": "100 EUR"}], "2 currencies"),
    ],
)
def test_the_note_names_the_cause(market, trades, expected):
    done = run("price", "-", *QUICK, *market, input=book(*trades))
    assert expected in done.stderr
    assert len(rows(done.stdout)) == len(trades)


def test_a_clean_book_has_no_notes(market):
    trades = book({"vol": "500%"}, {"maturity": "15/06/2027"}, {"maturity": "01/02/2027"}, {"id": "a"})
    assert len(run("price", "-", *QUICK, *market, input=trades).stderr.splitlines()) == 1


def test_a_kept_column_that_the_book_lacks():
    assert "no column 'dsek'" in run("price", *flags(), *QUICK, "--keep", "dsek").stderr


def test_date_order_applies_to_the_market_wherever_the_flag_is(tmp_path):
    (tmp_path / "market.json").write_text(json.dumps({"date": "04/01/2027", "rate": 0.05}))
    words = ["price", *flags(maturity="04/01/2028"), *QUICK, "--market", tmp_path / "market.json"]
    assert "--date-order" in refusal(*words)
    assert run(*words, "--date-order", "dmy").stdout == run("price", *flags(), *QUICK).stdout
