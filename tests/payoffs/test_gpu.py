"""Scripts give on a GPU what they give on the CPU."""

import csv
import io

import pytest
from command import as_json, has_gpu, refusal, run
from trades import EXAMPLES, GBM, MODELS, in_file, words

if not has_gpu():
    print("there is no GPU")
    pytest.skip("there is no GPU", allow_module_level=True)

FILES = ",".join(str(path) for path in EXAMPLES.glob("*.c"))
PAYOFFS = [
    {"payoff": "accumulator", "strike": 92, "knock_out": 112},
    {"payoff": "variance_swap", "notional": 1e4, "vol_strike": 0.1, "initial": 97, "past_fixings": "99 102"},
    {"payoff": "target_forward", "strike": 96, "target": 30},
    {"payoff": "autocall", "coupon": 0.02, "knock_in_level": 0.8},
    {"payoff": "cliquet", "local_cap": 0.02, "global_floor": 0},
]


def several(count):
    return {"spot": "100 " * count, "vol": "0.2 " * count, "dividend": None, "correlation": 0.4}


def assert_devices_agree(trades, *options, rel):
    trades = [GBM | {"fixings": 12} | trade for trade in trades]
    text = io.StringIO()
    writer = csv.DictWriter(text, sorted({name for trade in trades for name in trade}))
    writer.writeheader()
    writer.writerows(trades)
    on_cpu, on_gpu = (
        as_json("price", "-", "--device", device, "--paths", "8192", *options, input=text.getvalue())[
            "results"
        ]
        for device in ("cpu", "gpu")
    )
    for expected, found in zip(on_cpu, on_gpu, strict=True):
        for name in {"price", "delta", "vega"} & set(expected):
            assert found[name] == pytest.approx(expected[name], rel=rel, abs=rel)


@pytest.mark.parametrize("method", ["--plain", "--greeks"])
def test_each_payoff(method):
    trades = [*PAYOFFS, PAYOFFS[0] | MODELS["bates"], PAYOFFS[3] | several(3)]
    assert_devices_agree(
        trades, "--payoff-file", FILES, method, "--precision", "double", "--steps", "12", rel=1e-6
    )


def test_single_precision_and_a_book_too_large_for_constants():
    assert_devices_agree(PAYOFFS[:2] * 40, "--payoff-file", FILES, "--precision", "single", rel=2e-3)


@pytest.mark.parametrize("method", [["--plain"], []])
def test_several_assets(tmp_path, method):
    text = (
        "real on_date(parameters p, state *s, fixing now) { return now.worst * now.price[now.assets - 1]; }"
    )
    trades = [{"payoff": "mine"} | several(count) for count in (2, 3, 8, 11)]
    path = in_file(tmp_path, text)["payoff_file"]
    assert_devices_agree(trades, "--payoff-file", path, "--precision", "double", *method, rel=1e-8)


def test_faults_are_named(tmp_path):
    terms = GBM | {"fixings": 2, "device": "gpu", "id": "swap-7"}
    text = "real on_date(parameters p, state *s, fixing now) { return max(log(now.price[0] - 100), 0); }"
    assert "swap-7" in run("price", *words(in_file(tmp_path, text) | terms), status=1).stderr
    assert "mine.c" in refusal("price", *words(in_file(tmp_path, text.replace("price", "prize")) | terms))
