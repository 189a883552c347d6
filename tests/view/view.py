"""Running the viewer under Vulkan's validation layer, and reading its pictures."""

import math
import os
import re
import struct
import subprocess
import zlib
from typing import NamedTuple

import pytest
from command import GPUMC

VIEW = GPUMC + "-view"
VALIDATED = os.environ | {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LOADER_DEBUG": "layer",
}
LAYER_IS_ON = re.compile('Insert instance layer "?VK_LAYER_KHRONOS_validation')
SUMMARY = re.compile(r"(\S+) \+/- (\S+) from (\d+) samples; (\d+) frames, (\S+) frames a second\n")


class Summary(NamedTuple):
    estimate: float
    error: float
    samples: int
    frames: int
    rate: float
    said: str


def require(present, what):
    """CI installs everything, so there a lack is a failure."""
    if not present:
        pytest.exit(f"these tests need {what}", returncode=1 if "CI" in os.environ else 77)


def summary_of(printed, complaints):
    """The layer prints its findings on standard output, where only the summary may be."""
    assert LAYER_IS_ON.search(complaints), complaints
    found = SUMMARY.fullmatch(printed)
    assert found, printed
    return Summary(*map(float, found.groups()), "\n".join(re.findall("^gpumc: .*", complaints, re.M)))


def view(*words, status=0, env=VALIDATED, **more):
    done = subprocess.run(
        [VIEW, *map(str, words)], capture_output=True, text=True, env=env, timeout=120, **more
    )
    assert done.returncode == status, done.stderr
    return done.stderr if status else summary_of(done.stdout, done.stderr)


class Picture(NamedTuple):
    width: int
    height: int
    rgba: bytes

    def coloured(self):
        """The places of the blue pixels and of the orange ones, in the left half."""
        blue, orange = [], []
        for y in range(self.height):
            for x in range(self.width // 2):
                at = 4 * (y * self.width + x)
                lean = self.rgba[at + 2] - self.rgba[at]
                if abs(lean) > 20:
                    (blue if lean > 0 else orange).append((x, y))
        return blue, orange

    def shows_the_circle(self):
        blue, orange = self.coloured()
        xs, ys = zip(*blue, *orange, strict=True)
        centre, radius = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2), (max(xs) - min(xs)) / 2
        return (
            len(xs) > 5000
            and max(xs) - min(xs) == max(ys) - min(ys)
            and abs(len(blue) / len(xs) - math.pi / 4) < 0.015
            and max(math.dist(place, centre) for place in blue) < radius + 2
            and min(math.dist(place, centre) for place in orange) > radius - 2
        )


def read_png(path):
    data = path.read_bytes()
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    width, height, depth, kind = struct.unpack_from(">IIBB", data, 16)
    assert (depth, kind) == (8, 6)
    at, packed = 8, b""
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += length + 12
    lines, stride = zlib.decompress(packed), 4 * width + 1
    assert lines[::stride] == bytes(height)  # no line is filtered
    return Picture(width, height, b"".join(lines[y * stride + 1 : (y + 1) * stride] for y in range(height)))
