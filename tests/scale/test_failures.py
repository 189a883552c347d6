import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import BLACK_SCHOLES, GPUMC, QUICK, book, flags, refusal, rows, run
from ranks import MPIEXEC, VARIANCE_SWAP, launch

TRADE = ["price", *flags(), *QUICK]
ENDLESS = ["price", *flags(), "--plain", "--paths", "1e15", "--device", "cpu"]


def message(*groups, status=2, **more):
    done = launch(*groups, status=status, **more)
    assert "price" not in done.stdout
    (line,) = [line for line in done.stderr.splitlines() if line.startswith("gpumc:")]
    return line


@pytest.mark.parametrize(
    ("words", "text", "cause"),
    [
        (["price", "missing.csv"], "", "cannot read missing.csv"),
        (["price", "/"], "", "Is a directory"),
        (["price", "/dev/zero"], "", "this is not text"),
        (["price", "-"], book({"vol": -1}), "vol"),
        ([*TRADE, "--output", "/missing/prices.csv"], "", "cannot write"),
        ([*TRADE, "--reduce", "post"], "", "not mpi or nvshmem"),
    ],
)
def test_a_fault_in_the_input_is_reported_once(words, text, cause):
    line = message((3, words), text=text)
    assert cause in line
    assert "rank" not in line


def test_a_device_that_one_rank_lacks():
    status = 2 if len(rows(run("devices", "--format", "csv").stdout)) > 1 else 1
    assert "rank 2: --device" in message((2, ENDLESS), (1, [*ENDLESS, "--device", "999"]), status=status)


@pytest.fixture
def market(tmp_path):
    def write(spot):
        path = tmp_path / f"{spot}.json"
        curve = {"dates": ["2029-01-04"], "zero_rates": [0.03]}
        underlyings = {"A": {"spot": spot, "vol": 0.2}}
        path.write_text(json.dumps({"date": "2027-01-04", "curve": curve, "underlyings": underlyings}))
        return ["price", *flags(spot=None, vol=None, rate=None, underlying="A"), "--market", path]

    return write


def test_a_market_file_that_one_rank_lacks(market):
    words = market(100)
    line = message((1, words), (1, [*words[:-1], "missing.json"]), (1, words))
    assert "rank 1: --market" in line
    assert "missing.json" in line


def test_a_market_file_that_differs(market):
    assert "not given the same" in message((2, market(100)), (1, market(101)))


def test_a_second_payoff_file_that_differs(tmp_path):
    def words(amount):
        path = tmp_path / str(amount) / "flat.c"
        path.parent.mkdir()
        path.write_text(f"real on_date(parameters p, state *s, fixing now) {{ return {amount}; }}")
        return [*TRADE, "--payoff-file", f"{VARIANCE_SWAP},{path}"]

    assert "not given the same" in message((1, words(1)), (1, words(2)))


@pytest.mark.parametrize("other", [[*TRADE, "--seed", "2"], ["devices"]])
def test_ranks_with_other_work(other):
    assert "not given the same" in message((2, TRADE), (1, other))


def test_the_wrong_launcher_is_noticed():
    assert "finds no others" in refusal(*TRADE, env=os.environ | {"PALS_RANKID": "1"})


def busy_ranks(folder, count):
    """Their process numbers, once all are pricing."""
    for _ in range(1200):
        found = [int(path.name) for path in folder.iterdir()]
        ticks = [int(Path(f"/proc/{rank}/stat").read_text().split()[13]) for rank in found]
        if len(found) == count and min(ticks) > 0.4 * os.sysconf("SC_CLK_TCK"):
            return found
        time.sleep(0.05)
    pytest.fail("the ranks never started")


def has_ended(rank):
    try:
        return Path(f"/proc/{rank}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize(
    ("whom", "sent"), [("rank", signal.SIGINT), ("rank", signal.SIGKILL), ("launcher", signal.SIGINT)]
)
def test_a_signal_ends_every_rank(whom, sent, tmp_path):
    words = [MPIEXEC, "-n", "2", "sh", "-c", 'touch $$; exec "$0" "$@"', GPUMC, *ENDLESS]
    with subprocess.Popen(
        words, cwd=tmp_path, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as launcher:
        try:
            ranks = busy_ranks(tmp_path, 2)
            os.kill(max(ranks) if whom == "rank" else launcher.pid, sent)
            printed = launcher.communicate(timeout=60)[0]
        finally:
            launcher.terminate()
    for _ in range(200):
        time.sleep(0 if all(map(has_ended, ranks)) else 0.05)
    assert all(map(has_ended, ranks))
    if (whom, sent) == ("rank", signal.SIGINT):
        assert launcher.returncode == 130
        (row,) = rows(printed)
        assert abs(float(row["price"]) - BLACK_SCHOLES) < 5 * float(row["std_error"])
