import math
import os

import pytest
from command import BLACK_SCHOLES, book, flags
from view import read_png, view

SMALL = ["--headless", "--device", "cpu", "--width", 600, "--height", 400]


def test_pi_and_new_points_each_frame(tmp_path):
    pictures = []
    for frames in 3, 4:
        path = tmp_path / f"{frames}.png"
        result = view(*SMALL, "--frames", frames, "--points", "3e4", "--output", path)
        assert (result.frames, result.samples) == (frames, frames * 30000)
        assert result.error == pytest.approx(math.sqrt(math.pi * (4 - math.pi) / result.samples), rel=0.02)
        assert abs(result.estimate - math.pi) < 4 * result.error
        assert "copying points from cpu" in result.said
        pictures.append(read_png(path))
    assert all(picture[:2] == (600, 400) and picture.shows_the_circle() for picture in pictures)
    before, after = (set(picture.coloured()[0]) for picture in pictures)
    assert len(before & after) < 0.5 * len(before)


def test_a_trade_converges_as_its_error_says(tmp_path):
    path = tmp_path / "trade.png"
    one = view(*SMALL, *flags(), "--plain", "--frames", 1)
    many = view(*SMALL, "-", "--plain", "--frames", 16, "--output", path, input=book({}))
    assert many.samples == 16 * one.samples
    assert many.estimate != one.estimate
    assert many.error == pytest.approx(one.error / 4, rel=0.1)
    assert abs(many.estimate - BLACK_SCHOLES) < 4 * many.error
    paying, worthless = read_png(path).coloured()
    assert min(len(paying), len(worthless)) > 500
    assert min(y for _, y in paying) < min(y for _, y in worthless)


@pytest.mark.parametrize(
    "words",
    [
        ["--width", 1, "--height", 1, "--points", 1],
        flags(vol=0),
        flags(maturity=0),
        flags(payoff="best-of", spot="100 90 80 70", vol="0.2 0.2 0.2 0.2", correlation=0.3),
    ],
)
def test_odd_scenes_are_drawn(words):
    assert view(*SMALL, "--frames", 2, *words).frames == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--points", "2e7"], "from 1 to 16777216"),
        (["--frames", "0"], "--frames: '0'"),
        (["--width", "1.5"], "--width"),
        (["--steps", "5"], "--steps needs a trade"),
        ([*flags(), "--points", "5"], "for pi"),
        (["-"], "the book has 2"),
        (["--output", "/missing/view.png"], "cannot write"),
        (["--frame", "3"], "--frames (see 'gpumc-view --help')"),
        (flags(vol=-1), "vol"),
    ],
)
def test_bad_input_is_named(words, cause):
    assert cause in view(*SMALL, *words, status=2, input=book({}, {}))


def test_no_display_and_no_driver():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    assert "--headless" in view("--device", "cpu", status=1, env=bare)
    none = {"VK_DRIVER_FILES": "/missing.json", "VK_ICD_FILENAMES": "/missing.json"}
    assert "no driver" in view(*SMALL, status=1, env=bare | none)
