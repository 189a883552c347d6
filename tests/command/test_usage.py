import re
import subprocess
from pathlib import Path

import pytest
from command import BLACK_SCHOLES, GPUMC, QUICK, ROOT, as_json, book, flags, refusal, rows, run

GENERATED = Path(GPUMC).parent / "apps"


def test_flags_a_file_and_standard_input_agree(tmp_path):
    (tmp_path / "book.csv").write_text(book({}))
    printed = run("price", *flags()).stdout
    assert printed == run("price", tmp_path / "book.csv").stdout == run("price", "-", input=book({})).stdout
    (row,) = rows(printed)
    assert abs(float(row["price"]) - BLACK_SCHOLES) <= 5 * float(row["std_error"]) + float(row["bias"]) + 1e-9


def test_values_may_be_negative_or_lists():
    terms = {"payoff": "basket", "spot": "100 90", "vol": "0.2 0.3", "weights": "-1 2", "correlation": -0.5}
    assert run("price", *flags(**terms), *QUICK).stdout == run("price", "-", *QUICK, input=book(terms)).stdout


def test_a_later_option_wins():
    assert as_json("price", *flags(), *QUICK, "--seed", "3", "--seed=4")["seed"] == 4


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], "Usage"),
        (["pirce"], "the nearest is 'price'"),
        (["frobnicate"], "unknown command 'frobnicate' (see"),
        (["help", "frobnicate"], "unknown command"),
        (["price", "--frobnicate"], "unknown flag --frobnicate (see"),
        (["--spot", "1"], "a command comes before --spot"),
        (["price"], "nothing to price"),
        (["price", "--stirke", "1"], "the nearest is --strike"),
        (["price", "--rel_tol=1"], "the nearest is --rel-tol"),
        (["price", "--corr", "1"], "the nearest is --correlation"),
        (["price", "book.csv", "--spot", "1"], "not both"),
        (["price", "a.csv", "b.csv"], "'b.csv'"),
        (["price", "--spot", "1", "2"], "one quoted value"),
        (["price", "--weights", "1", "-1"], "one quoted value"),
        (["price", "--spot", "1", "--spot", "2"], "--spot is given twice"),
        (["price", "--spot", "--strike", "1"], "--spot needs a value"),
        (["price", "--spot"], "--spot"),
        (["price", "no-such-book.csv"], "cannot read no-such-book.csv"),
        (["price", *flags(vol=-1)], "vol"),
        (["price", *flags(), "--paths", "many"], "--paths"),
        (["price", *flags(), "--format", "xml"], "--format"),
        (["devices", "all"], "'all'"),
        (["selftest", "--only", "("], "--only"),
        (["selftest", "--only", "nothing-is-called-this"], "no case"),
    ],
)
def test_bad_usage_is_named(words, expected):
    assert expected in refusal(*words)


def test_a_payoff_file_s_parameter_may_be_the_nearest_name():
    words = ["--payoff-file", ROOT / "examples/payoffs/accumulator.c", "--gaering", "2"]
    assert "nearest known name is gearing" in refusal("price", *flags(payoff="accumulator"), *words)


def test_version():
    assert re.fullmatch(r"gpumc \d+\.\d+\.\d+ \((cpu|cuda|hip)\)\n", run("--version").stdout)


def completions(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gpumc; echo "${COMPREPLY[@]}"'
    line = ["bash", "-c", script, GENERATED / "gpumc.bash", "gpumc", *words]
    return subprocess.run(line, capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize("command", ["price", "pi", "devices", "selftest"])
def test_help_manual_and_completion_have_the_same_flags(command):
    assert command in run("--help").stdout
    listed = re.findall(r"^  (--[\w-]+)", run(command, "--help").stdout, re.M)
    assert "--format" in listed
    assert len(set(listed)) == len(listed)
    assert completions(command, "--") == listed
    section = (GENERATED / "gpumc.1").read_text().split(f".SS gpumc {command}")[1].split("\n.S")[0]
    assert re.findall(r"^\\fB(--[\w-]+)", section.replace("\\-", "-"), re.M) == listed


def test_completion_offers_commands_and_choices():
    assert completions("dev") == ["devices"]
    assert completions("price", "--format", "j") == ["json"]


def test_devices_lists_the_cpu_first():
    cpu = rows(run("devices").stdout)[0]
    assert cpu["device"] == "cpu"
    assert int(cpu["processors"]) >= 1


def test_selftest_runs_the_chosen_cases():
    done = run("selftest", "--only", "^digital", "--skip", "put|day")
    assert [(row["id"], row["verdict"]) for row in rows(done.stdout)] == [("digital-call", "agrees")]
    assert "1 of 1 agree" in done.stderr


def test_selftest_fails_when_a_case_does():
    done = run("selftest", "--only", "^asian-52-call", "--plain", "--budget", "1000", status=1)
    assert "0 of 1 agree" in done.stderr
