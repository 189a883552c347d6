"""The GPU's points, through memory that it shares with Vulkan."""

import math

import pytest
from command import has_gpu
from view import read_png, view


@pytest.fixture(autouse=True, scope="module")
def gpu():
    if not has_gpu():
        pytest.exit("there is no GPU", returncode=77)


def test_sharing_shows_what_copying_does(tmp_path):
    def draw(name, *words):
        path = tmp_path / f"{name}.png"
        return view("--headless", "--frames", 5, "--points", 300001, "--output", path, *words), read_png(path)

    shared, picture = draw("shared", "--device", "gpu")
    copied, copy = draw("copied", "--device", "gpu", "--copy")
    on_cpu, _ = draw("cpu", "--device", "cpu")
    assert "sharing memory" in shared.said, shared.said
    assert "copying" in copied.said
    assert picture.shows_the_circle()
    assert picture.coloured() == copy.coloured()
    assert shared.estimate == copied.estimate
    assert shared.estimate == pytest.approx(
        on_cpu.estimate, abs=1e-5
    )  # rounding may move a point on the edge
    assert abs(shared.estimate - math.pi) < 4 * shared.error
