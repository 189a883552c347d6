import json
import os
import pty
import select
import signal
import subprocess

import pytest
from command import BLACK_SCHOLES, GPUMC, QUICK, ROOT, book, flags, rows, run


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def read_until(screen, expected):
    shown = b""
    while expected not in shown:
        assert select.select([screen], [], [], 60)[0], shown
        shown += os.read(screen, 4096)
    return shown.decode()


def interrupted(terminal, *words, once_shown=b"%"):
    """Presses Ctrl-C when the progress bar is up. Returns standard output and the terminal's text."""
    screen, device = terminal
    with subprocess.Popen([GPUMC, *words], stdout=subprocess.PIPE, stderr=device, text=True) as process:
        try:
            shown = read_until(screen, once_shown)
            process.send_signal(signal.SIGINT)
            printed = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert process.returncode == 130
    return printed, shown + read_until(screen, b"interrupted")


def test_ctrl_c_prints_the_estimate_and_spares_the_file(terminal, tmp_path):
    old = tmp_path / "prices.csv"
    old.write_text("good")
    printed, _ = interrupted(terminal, "price", *flags(), "--plain", "--paths", "1e15", "--output", old)
    (row,) = rows(printed)
    assert 0 < int(row["paths"]) < 1e15
    assert abs(float(row["price"]) - BLACK_SCHOLES) < 5 * float(row["std_error"])
    assert old.read_text() == "good"
    assert list(tmp_path.iterdir()) == [old]


def test_ctrl_c_keeps_the_finished_trades(terminal, tmp_path):
    (tmp_path / "book.csv").write_text(book({"vol": 0}, {}))
    words = [
        "price",
        tmp_path / "book.csv",
        "--plain",
        "--tol",
        "1e-5",
        "--budget",
        "1e15",
        "--format",
        "json",
    ]
    printed, shown = interrupted(terminal, *words, once_shown=b"1 of 2")
    assert ["failure" in row for row in json.loads(printed)["results"]] == [False, True]
    assert "1 of 2 trades finished" in shown


def test_ctrl_c_prints_pi_so_far(terminal):
    (row,) = rows(interrupted(terminal, "pi", "--samples", "1e15")[0])
    assert abs(float(row["error"])) < 5 * float(row["std_error"])


def test_a_terminal_gets_a_table(terminal):
    screen, device = terminal
    run("price", *flags(), *QUICK, stdout=device)
    assert "±" in read_until(screen, b"seed")


@pytest.mark.parametrize("output_format", ["csv", "json"])
def test_a_terminal_gets_no_escape_sequences(terminal, output_format):
    screen, device = terminal
    run("price", *flags(id="a\x1b[2J\x9bb"), *QUICK, "--format", output_format, stdout=device)
    shown = read_until(screen, b"4096")
    assert "[2J\ufffdb" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_during_compilation_leaves_no_temporary_files(tmp_path, number):
    temporary, compiler = tmp_path / "tmp", tmp_path / "cc"
    temporary.mkdir()
    compiler.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exit\nmktemp && kill -{number:d} $PPID\n')
    compiler.chmod(0o700)
    variables = {"TMPDIR": str(temporary), "GPUMC_CC": str(compiler), "XDG_CACHE_HOME": str(tmp_path)}
    terms = flags(payoff="variance_swap", type=None, strike=None, fixings=4, notional=1, vol_strike=0.2)
    payoff_file = ROOT / "examples/payoffs/variance_swap.c"
    # After SIGKILL, reading a pipe to its end waits for the cleanup process. Other signals need no wait.
    stream = subprocess.PIPE if number == signal.SIGKILL else subprocess.DEVNULL
    words = ["price", *terms, "--device", "cpu", "--payoff-file", payoff_file]
    run(*words, status=-number, env=os.environ | variables, stdout=stream, stderr=stream)
    assert not list(temporary.iterdir())
