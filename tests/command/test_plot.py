from xml.etree import ElementTree

import pytest
from command import book, flags, refusal, run


def shapes(picture, style):
    found = [shape.get("points").split() for shape in picture.iter() if shape.get("class") == style]
    return [[tuple(map(float, point.split(","))) for point in points] for points in found]


def plot(tmp_path, *more, **changes):
    words = ["price", *flags(**changes), *more]
    assert run(*words, "--plot", tmp_path / "plot.svg").stdout == run(*words).stdout
    return ElementTree.parse(tmp_path / "plot.svg").getroot()


@pytest.mark.parametrize("more", [["--tol", "1e-5"], ["--plain", "--paths", "1e6"]])
def test_the_band_narrows_and_the_paths_fan_out(tmp_path, more):
    picture = plot(tmp_path, *more, payoff="asian", fixings=12)
    (band,) = shapes(picture, "band")
    middle = len(band) // 2
    assert middle >= 3
    assert band[-1][1] - band[0][1] > 2 * (band[middle][1] - band[middle - 1][1])
    assert band[-2][1] - band[1][1] > (band[-1][1] - band[0][1]) / 10
    paths = shapes(picture, "asset0")
    assert len({path[0] for path in paths}) == 1
    assert len({path[-1] for path in paths}) > 20
    assert len({y for _, y in shapes(picture, "bar")[0]}) > 10


def test_an_id_stays_text(tmp_path):
    picture = plot(tmp_path, id="<script>&]]>\x01")
    assert "<script>&]]>\ufffd" in "".join(picture.itertext())


@pytest.mark.parametrize("changes", [{"vol": 0}, {"maturity": 0}, {"strike": 1e6}])
def test_a_trade_without_risk_stays_in_the_picture(tmp_path, changes):
    picture = plot(tmp_path, "--paths", "4096", **changes)
    for style in ("band", "line", "mark", "bar", "asset0"):
        assert all(0 <= x <= 1200 and 0 <= y <= 400 for shape in shapes(picture, style) for x, y in shape)


def test_a_plot_is_of_one_trade_and_has_its_own_file(tmp_path):
    path = tmp_path / "plot.svg"
    assert "one trade" in refusal("price", "-", "--plot", path, input=book({}, {}))
    assert "both" in refusal("price", *flags(), "--plot", path, "--output", path)
    assert not path.exists()
