"""Running the command under test."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

GPUMC = str(Path(os.environ["GPUMC"]).resolve())
ROOT = Path(__file__).resolve().parents[2]
TERMS = {
    "payoff": "european",
    "type": "call",
    "spot": 100,
    "strike": 100,
    "maturity": 1,
    "rate": 0.05,
    "vol": 0.2,
}
BLACK_SCHOLES = 10.4505835722
QUICK = ["--paths", "4096"]


def flags(**changes):
    """One trade's flags; None leaves a term out."""
    terms = {name: value for name, value in (TERMS | changes).items() if value is not None}
    return [word for name, value in terms.items() for word in ("--" + name.replace("_", "-"), str(value))]


def book(*changes):
    """A book with one trade for each dict of changes."""
    trades = [TERMS | change for change in changes]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for trade in trades for name in trade)))
    writer.writeheader()
    writer.writerows(trades)
    return text.getvalue()


def run(*words, status=0, **more):
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | more
    done = subprocess.run([GPUMC, *words], encoding="utf-8", errors="surrogateescape", **more)
    assert done.returncode == status, done.stderr
    return done


def refusal(*words, **more):
    done = run(*words, status=2, **more)
    assert not done.stdout
    return done.stderr


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def has_gpu():
    return len(rows(run("devices", "--format", "csv").stdout)) > 1


def as_json(*words, **more):
    return json.loads(run(*words, "--format", "json", **more).stdout)
