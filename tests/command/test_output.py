import json
import os
import resource
import shutil
import stat

import pytest
from command import QUICK, ROOT, book, flags, refusal, rows, run

PRICE = ["price", *flags(), *QUICK]
ENDLESS = ["price", *flags(), "--plain", "--paths", "1e15"]


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "prices.csv"
    path.write_text("good")
    return path


def test_a_new_file_follows_the_umask_and_its_extension(tmp_path):
    path = tmp_path / "prices.json"
    assert not run(*PRICE, "--output", path, umask=0o027).stdout
    assert len(json.loads(path.read_text())["results"]) == 1
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert list(tmp_path.iterdir()) == [path]


def test_an_old_file_keeps_its_mode_and_its_links(old):
    old.chmod(0o604)
    link = old.with_name("link")
    link.symlink_to(old.name)
    run(*PRICE, "--output", link)
    assert link.is_symlink()
    assert old.read_text() == run(*PRICE).stdout
    assert stat.S_IMODE(old.stat().st_mode) == 0o604


def test_a_dangling_link_is_followed(tmp_path):
    (tmp_path / "link").symlink_to("new.csv")
    run(*PRICE, "--output", tmp_path / "link")
    assert len(rows((tmp_path / "new.csv").read_text())) == 1


@pytest.mark.parametrize("name", ["missing/prices.csv", "."])
def test_a_bad_place_is_refused_before_the_work(tmp_path, name):
    assert "cannot write" in refusal(*ENDLESS, "--output", tmp_path / name)


@pytest.mark.parametrize(("flag", "name"), [("--output", "prices.XLSX"), ("--plot", "plot.png")])
def test_text_does_not_take_a_binary_format_s_name(tmp_path, flag, name):
    assert "CSV, JSON" in refusal(*PRICE, flag, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_no_payoff_file_of_a_list_is_overwritten(tmp_path):
    first, second = (shutil.copy(path, tmp_path) for path in sorted(ROOT.glob("examples/payoffs/*.c"))[:2])
    assert "overwrite" in refusal(*PRICE, "--payoff-file", f"{first}, {second}", "--output", second)


def test_a_refused_run_leaves_the_old_file(old):
    refusal("price", *flags(vol=-1), "--output", old)
    run("price", *flags(vol=-1), "--keep-going", "--output", old, status=1)
    assert old.read_text() == "good"


def test_a_failed_write_leaves_the_old_file_and_prints_the_results(old):
    done = run(
        *PRICE,
        "--output",
        old,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)),
    )
    assert "cannot write" in done.stderr
    assert old.read_text() == "good"
    assert list(old.parent.iterdir()) == [old]
    assert done.stdout == run(*PRICE).stdout


def test_inputs_are_not_overwritten(old):
    old.write_text(book({}))
    before = old.read_bytes()
    assert "overwrite" in refusal("price", old, "--output", old.name, cwd=old.parent)
    assert "overwrite" in refusal("price", old, "--plot", old)
    with old.open() as file:
        assert "overwrite" in refusal("price", "-", "--output", old, stdin=file)
    assert old.read_bytes() == before


@pytest.mark.parametrize("name", ["./new", "sub/../new", "link", "directory-link/new"])
def test_the_plot_and_the_results_cannot_share_a_file(tmp_path, name):
    (tmp_path / "sub").mkdir()
    (tmp_path / "link").symlink_to("new")
    (tmp_path / "directory-link").symlink_to(".")
    assert "both go to" in refusal(*PRICE, "--plot", "new", "--output", name, cwd=tmp_path)
    assert not (tmp_path / "new").exists()


def test_the_plot_cannot_replace_redirected_results(old):
    with old.open("w") as file:
        assert "both go to" in refusal(*PRICE, "--plot", old, stdout=file)


def test_the_market_is_not_overwritten(old):
    curve = {"dates": ["2028-01-04"], "zero_rates": [0.03]}
    old.write_text(
        json.dumps({"date": "2027-01-04", "curve": curve, "underlyings": {"A": {"spot": 1, "vol": 0.2}}})
    )
    assert "overwrite" in refusal(*PRICE, "--market", old, "--output", old)


def test_dev_stdout_appends_where_the_shell_does(old):
    with old.open("a") as file:
        run(*PRICE, "--output", "/dev/stdout", stdout=file)
    assert old.read_text() == "good" + run(*PRICE).stdout


def test_a_fifo_is_written_to(tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with os.fdopen(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        run(*PRICE, "--output", fifo)
        assert reader.read() == run(*PRICE).stdout
    assert fifo.is_fifo()


@pytest.mark.parametrize("words", [PRICE, ["devices"], ["--help"]])
def test_a_full_disk_is_an_error(words):
    with os.fdopen(os.open("/dev/full", os.O_WRONLY), "w") as full:
        assert "No space left" in run(*words, stdout=full, status=1).stderr


def test_a_closed_pipe_is_an_error():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert "Broken pipe" in run(*PRICE, stdout=pipe, status=1).stderr
