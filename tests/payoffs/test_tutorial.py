"""The tutorial and the page on payoffs: their commands run, and print what the pages say."""

import re
from math import hypot

import pytest
from command import ROOT, rows
from pages import blocks, run_script


def figures(text):
    return {
        name: (float(x), float(error))
        for name, x, error in re.findall(r"^(\S.*?)  +(\S+) ± (\S+)", text, re.M)
    }


def test_the_tutorial_prints_what_it_shows(tmp_path):
    trial, *runs = blocks("tutorial.md", "sh")
    assert float(rows(run_script(trial, tmp_path))[0]["price"]) == pytest.approx(131.27, rel=5e-3)
    for script, shown in zip(runs, blocks("tutorial.md", "text"), strict=True):
        printed = figures(run_script(script, tmp_path))
        assert figures(shown)
        for name, (value, error) in figures(shown).items():
            assert abs(printed[name][0] - value) < 5 * hypot(error, printed[name][1]), name


def test_the_page_on_payoffs(tmp_path):
    for script in blocks("payoffs.md", "sh"):
        assert "price" in run_script(script, tmp_path)


@pytest.mark.parametrize(
    ("page", "language", "file"),
    [
        ("tutorial.md", "json", "tutorial/market.json"),
        ("tutorial.md", "c", "tutorial/range_accrual.c"),
        ("payoffs.md", "c", "payoffs/accumulator.c"),
    ],
)
def test_the_listings_are_the_examples(page, language, file):
    assert (ROOT / "examples" / file).read_text() in blocks(page, language)
