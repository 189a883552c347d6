"""Compiled payoffs are kept on disk, and a cache that cannot be trusted changes no price."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from command import run
from trades import GBM, in_file, price, words

TERMS = GBM | {"rate": 0, "fixings": 1, "plain": True, "paths": 32, "precision": "single", "device": "cpu"}


class Bench:
    """A cache of its own, and a compiler that notes its runs."""

    def __init__(self, folder, patch):
        self.folder, self.cache = folder, folder / "cache" / "gpumc"
        self.install_compiler("first")
        (folder / "tmp").mkdir()
        for name, value in ("XDG_CACHE_HOME", "cache"), ("GPUMC_CC", "cc"), ("TMPDIR", "tmp"):
            patch.setenv(name, str(folder / value))
        self.write(3)

    def install_compiler(self, version):
        script = (
            f'#!/bin/sh\n[ "$1" = --version ] && exec echo {version}\necho >>"$0.runs"\nexec cc "$@" -O0\n'
        )
        (self.folder / "cc").write_text(script)
        (self.folder / "cc").chmod(0o700)

    def write(self, amount):
        self.amount = amount
        self.file = in_file(
            self.folder, f"real on_date(parameters p, state *s, fixing now) {{ return {amount}; }}"
        )

    def compilations_after_pricing(self, **changes):
        assert price(**self.file | TERMS | changes)["price"] == pytest.approx(self.amount)
        return len((self.folder / "cc.runs").read_text())


@pytest.fixture
def bench(tmp_path, monkeypatch):
    return Bench(tmp_path, monkeypatch)


def test_only_what_changes_the_code_compiles_again(bench):
    assert bench.compilations_after_pricing() == 1
    assert bench.compilations_after_pricing(spot=50, seed=9) == 1
    assert bench.compilations_after_pricing(precision="double") == 2
    bench.write(4)
    assert bench.compilations_after_pricing() == 3
    bench.install_compiler("second")
    assert bench.compilations_after_pricing() == 4
    assert all(path.stat().st_mode & 0o077 == 0 for path in [bench.cache, *bench.cache.iterdir()])
    assert not list((bench.folder / "tmp").iterdir())


def test_a_small_job_compiles_once(bench):
    terms = in_file(bench.folder, "real on_date(parameters p, state *s, fixing now) { return now.price[0]; }")
    assert price(**terms, **GBM, fixings=12, rel_tol=1e-5)["paths"] > 4096
    assert len((bench.folder / "cc.runs").read_text()) == 1


def test_a_damaged_entry_is_replaced(bench):
    bench.compilations_after_pricing()
    (entry,) = bench.cache.iterdir()
    whole = entry.read_bytes()
    flipped = whole[:-3000] + bytes([whole[-3000] ^ 1]) + whole[-2999:]
    for runs, damaged in enumerate([b"", whole[:-100], flipped], 2):
        entry.write_bytes(damaged)
        assert bench.compilations_after_pricing() == runs
    assert bench.compilations_after_pricing() == runs


def test_a_folder_that_others_can_write_to_is_not_used(bench):
    bench.compilations_after_pricing()
    bench.cache.chmod(0o777)
    assert bench.compilations_after_pricing() == 2


def test_racing_processes_leave_one_whole_entry(bench):
    with ThreadPoolExecutor() as pool:
        runs = max(pool.map(lambda _: bench.compilations_after_pricing(), range(3)))
    assert len(list(bench.cache.iterdir())) == 1
    assert bench.compilations_after_pricing() == runs


def test_a_missing_compiler_is_named(bench):
    (bench.folder / "cc").unlink()
    assert "GPUMC_CC" in run("price", *words(bench.file | TERMS), status=1).stderr
