"""Past each stated limit comes a refusal that names it, within caps on memory and CPU time."""

import resource
import subprocess

import pytest
from command import GPUMC, book, flags, refusal, rows, run

GIGABYTE = 1 << 30
HEADER, ROW = book({}).splitlines(keepends=True)


def capped(memory=GIGABYTE, seconds=20):
    """Options for run(). A sanitizer reserves terabytes, so there memory goes uncapped."""

    def set_caps(memory=memory):
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    trial = subprocess.run([GPUMC, "--version"], preexec_fn=lambda: set_caps(GIGABYTE), capture_output=True)
    return {"preexec_fn": set_caps} if trial.returncode == 0 else {}


def many(count, value):
    return " ".join([str(value)] * count)


WIDEST = {"payoff": "best-of", "spot": many(64, 100), "vol": many(64, 0.2), "correlation": 0.5}


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        (flags(payoff="best-of", spot=many(65, 100), vol=many(65, 0.2), correlation=0), "64"),
        (flags(payoff="asian", fixings=20001), "20000"),
        (flags(payoff="asian", fixings="1e15"), "20000"),
        (flags(payoff="asian", fixings=2, past_fixings=many(20001, 1)), "20000"),
        (flags(**WIDEST, steps=4097), "262144"),
        (flags(maturity=101), "100"),
        (flags(steps=65537), "65536"),
        (flags(paths="1e16"), "1000000000000000"),
        (flags(threads=4097), "4096"),
    ],
)
def test_flags_past_a_limit(words, limit):
    assert limit in refusal("price", *words, **capped()).replace(",", "")


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: book({"payoff": "best-of", "spot": many(5_000_000, 1)}), "64"),
        (lambda: book({"payoff": "asian", "fixings": many(5_000_000, 1)}), "20000"),
        (lambda: book({f"note{i}": 1 for i in range(1025)}), "1024"),
        (lambda: HEADER + "x" * (33 << 20), "32 MiB"),
        (lambda: HEADER + '"' + "x\n" * (17 << 20) + '"', "32 MiB"),
        (lambda: "payoff,spot\n" + "x,1\n" * 10_000_001, "10000000"),
    ],
    ids=["assets", "fixings", "columns", "line", "cell", "trades"],
)
def test_books_past_a_limit(make, limit):
    assert limit in refusal("price", "-", input=make(), **capped()).replace(",", "")


def test_a_file_too_large(tmp_path):
    path = tmp_path / "large"
    with path.open("w") as file:
        file.write(HEADER)
        file.truncate(2 * GIGABYTE)
    assert "1024 MiB" in refusal("price", str(path), **capped())
    assert "64 MiB" in refusal("price", *flags(market=path), **capped())


def test_trades_at_the_limits_are_priced():
    text = book(WIDEST, {"payoff": "asian", "fixings": 20000})
    done = run("price", "-", "--paths", "64", "--device", "cpu", "--threads", "2", input=text, **capped())
    assert [float(row["price"]) > 0 for row in rows(done.stdout)] == [True, True]


def test_a_million_rows_are_read_and_checked_in_under_a_gigabyte():
    text = HEADER + ROW * 999_999 + ROW.replace("0.2", "-0.2")
    assert "line 1000001" in refusal("price", "-", "--threads", "2", input=text, **capped())


def test_want_of_memory_is_an_error():
    caps = capped(memory=GIGABYTE // 8)
    if not caps:
        pytest.skip("memory cannot be capped")
    assert "out of memory" in run("price", "-", input=HEADER + ROW * 2_000_000, status=1, **caps).stderr
