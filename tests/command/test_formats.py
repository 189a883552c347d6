import json
import random
import re

import pytest
from command import QUICK, as_json, book, flags, refusal, rows, run

PAIR = {"payoff": "worst-of", "type": "put", "spot": "100 90", "vol": "0.2 0.3", "correlation": 0.5}
GREEKS = [name + suffix for name in ("delta", "gamma", "vega", "rho", "theta") for suffix in ("", "_se")]


def test_csv_has_its_columns_in_order_and_no_total():
    done = run("price", "-", *QUICK, "--greeks", "--keep", "desk", input=book({"id": "a", "desk": "x"}, PAIR))
    first, second = rows(done.stdout)
    assert list(first) == ["id", "desk", "price", "std_error", "paths", "bias", *GREEKS]
    assert (first["id"], first["desk"], second["desk"]) == ("a", "x", "")
    assert len(second["delta"].split()) == 2
    assert not second["delta"].startswith("-"), "a spreadsheet would subtract the two"
    assert " s on " in done.stderr


def test_csv_and_json_hold_the_same_bits():
    generator = random.Random(1)
    trades = book(
        PAIR, *({"quantity": generator.choice((-1, 1)) * 10 ** generator.uniform(-9, 9)} for _ in range(50))
    )
    words = ["price", "-", *QUICK, "--greeks"]
    for row, result in zip(
        rows(run(*words, input=trades).stdout), as_json(*words, input=trades)["results"], strict=True
    ):
        for name in ("price", "std_error", "paths", "bias", *GREEKS):
            expected = result[name] if isinstance(result[name], list) else [result[name]]
            assert [float(word) for word in row[name].split()] == expected


def test_json_has_the_total_and_the_run():
    whole = as_json("price", "-", *QUICK, "--seed", str(2**64 - 1), input=book({}, {"quantity": -3}))
    assert list(whole) == ["results", "total", "device", "seed", "version", "seconds"]
    assert whole["seed"] == 2**64 - 1
    assert whole["total"]["price"] == pytest.approx(sum(row["price"] for row in whole["results"]))


def test_total_greeks_are_by_underlying(tmp_path):
    market = {
        "date": "2027-01-04",
        "curve": {"dates": ["2029-01-04"], "zero_rates": [0.03]},
        "underlyings": {"ABC": {"spot": 100, "vol": 0.2}, "XYZ": {"spot": 90, "vol": 0.3}},
    }
    (tmp_path / "market.json").write_text(json.dumps(market))
    trades = book(
        *({"underlying": name, "spot": "", "vol": "", "rate": ""} for name in ("ABC", "XYZ", "ABC"))
    )
    whole = as_json("price", "-", *QUICK, "--greeks", "--market", tmp_path / "market.json", input=trades)
    deltas = [row["delta"][0] for row in whole["results"]]
    assert whole["total"]["delta"] == pytest.approx({"ABC": deltas[0] + deltas[2], "XYZ": deltas[1]})


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "-inf", '=A1&",x"'])
def test_formulas_stay_text(text):
    (row,) = rows(run("price", "-", *QUICK, "--keep", "note", input=book({"id": text, "note": text})).stdout)
    assert row["id"] == row["note"] == "'" + text
    assert as_json("price", *flags(id=text), *QUICK)["results"][0]["id"] == text


@pytest.mark.parametrize("text", ["-5", "+1.5e-3", "a,b", 'say "hi"', "two\nlines", "é 期权"])
def test_other_text_is_left_alone(text):
    assert rows(run("price", *flags(id=text), *QUICK).stdout)[0]["id"] == text


def test_bytes_that_are_not_utf8_do_not_lose_the_run():
    generator = random.Random(2)
    for _ in range(20):
        noise = bytes(generator.choice(b"a\x80\xa0\xbf\xc0\xc3\xe0\xed\xf0\xf4\xff") for _ in range(12))
        printed = run("price", *flags(), *QUICK, "--id", b"<" + noise + b">", "--format", "json").stdout
        shown = json.loads(printed.encode())["results"][0]["id"]
        assert shown.replace("\ufffd", "") == "<" + noise.decode(errors="ignore") + ">"


def test_a_windows_1252_book_keeps_its_bytes_and_prices(tmp_path):
    text = book({"id": "Société", "Libellé": "€"})
    (tmp_path / "book.csv").write_bytes(text.encode("cp1252"))
    printed = run("price", tmp_path / "book.csv", *QUICK, "--keep", "Libellé".encode("cp1252")).stdout
    expected = run("price", "-", *QUICK, "--keep", "Libellé", input=text).stdout
    assert printed.encode(errors="surrogateescape") == expected.encode("cp1252")


def test_table_rounds_to_the_error_and_disarms_control_characters():
    trades = book({"id": "a\x1b[2J\nb\x9b"}, {"id": "c"})
    lines = run("price", "-", *QUICK, "--plain", "--format", "table", input=trades).stdout.split("\n")
    assert lines[0].split() == ["id", "price", "paths", "bias"]
    assert re.match("a\ufffd\\[2J\ufffdb\ufffd +\\d+\\.\\d\\d ± 0\\.\\d\\d +4096 ", lines[1])
    assert lines[4].startswith("total price")
    assert " s on " in lines[-2]


@pytest.mark.parametrize(("name", "more"), [("price", []), ("Paths", []), ("rho", ["--greeks"])])
def test_a_kept_column_may_not_share_a_result_s_name(name, more):
    assert f"'{name}'" in refusal("price", "-", "--keep", name, *more, input=book({name: ""}))


def test_failed_rows_are_empty_and_named_once():
    trades = book({"id": "good"}, {"id": "bad", "vol": -1})
    assert "line 3" in refusal("price", "-", input=trades)
    done = run("price", "-", *QUICK, "--keep-going", input=trades, status=1)
    assert [bool(row["price"]) for row in rows(done.stdout)] == [True, False]
    assert done.stderr.count("line 3") == 1
    bad = as_json("price", "-", *QUICK, "--keep-going", input=trades, status=1)["results"][1]
    assert bad["price"] is None
    assert "vol" in bad["failure"]


def test_a_total_that_omits_failed_rows_is_partial_in_every_format():
    words, trades = ["price", "-", *QUICK, "--keep-going", "--greeks"], book({}, {"vol": -1}, {})
    total = as_json(*words, input=trades, status=1)["total"]
    assert (total["partial"], total["omitted_count"]) == (True, 1)
    assert as_json(*words, input=book({}, {}))["total"] == total | {"partial": False, "omitted_count": 0}
    table = run(*words, "--format", "table", input=trades, status=1).stdout
    lines = [line for line in table.splitlines() if line.startswith("total")]
    assert [line.endswith("(partial)") for line in lines] == [True] * 4
    assert "partial: no price for 1 of 3 trades" in run(*words, input=trades, status=1).stderr
    assert as_json(*words, input=book({"vol": -1}), status=1)["total"]["price"] is None


def test_a_missed_tolerance_prints_what_it_has():
    done = run("price", *flags(), "--plain", "--tol", "1e-6", "--budget", "1e6", status=1)
    assert float(rows(done.stdout)[0]["std_error"]) > 1e-6
    assert "tolerance" in done.stderr
