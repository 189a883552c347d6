"""The real window, on an X server of the test's own."""

import ctypes
import os
import shutil
import signal
import struct
import subprocess
import time

import pytest
from view import VALIDATED, VIEW, Picture, read_png, require, summary_of


class Screen:
    def __init__(self, display, folder):
        self.display, self.folder = display, folder
        self.environment = VALIDATED | {"DISPLAY": display, "XDG_SESSION_TYPE": "x11"}
        self.environment.pop("WAYLAND_DISPLAY", None)

    def xdotool(self, *words):
        return subprocess.check_output(
            ["xdotool", *words], env=self.environment, text=True, timeout=60
        ).strip()

    def picture(self, width, height):
        """The top left corner of Xvfb's screen, which it keeps in a file of the XWD format."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        start, stride = header[0] + 12 * header[19], header[12]
        pixels = bytearray().join(
            data[start + y * stride : start + y * stride + 4 * width] for y in range(height)
        )
        pixels[0::4], pixels[2::4] = pixels[2::4], pixels[0::4]
        return Picture(width, height, bytes(pixels))

    def wait_for_circle(self, width, height):
        """It must fill the window's left half, but for the margins."""
        for _ in range(150):
            picture = self.picture(width, height)
            right = max((x for x, _ in picture.coloured()[1]), default=0)
            if width // 2 - 25 < right < width // 2 - 15 and picture.shows_the_circle():
                return
            time.sleep(0.2)
        pytest.fail(f"no circle in a window of {width} by {height}")

    def click_close(self, window):
        """Sends what a window manager does. xdotool can only destroy a window."""
        x11, long = ctypes.CDLL("libX11.so.6"), ctypes.c_long
        x11.XOpenDisplay.restype = x11.XInternAtom.restype = long
        server = long(x11.XOpenDisplay(self.display.encode()))
        kind, request = (x11.XInternAtom(server, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
        client_message = (long * 24)(33, 0, 0, 0, int(window), kind, 32, request)
        x11.XSendEvent(server, long(int(window)), 0, long(0), client_message)
        x11.XCloseDisplay(server)


@pytest.fixture(autouse=True, scope="module")
def tools():
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool")


@pytest.fixture
def screen(tmp_path):
    words = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x600x24", "-fbdir", tmp_path]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        yield Screen(":" + server.stdout.readline().strip(), tmp_path)
        server.terminate()


@pytest.fixture
def viewer(screen, tmp_path):
    words = [VIEW, "--device", "cpu", "--width", "500", "--height", "400", "--output", tmp_path / "last.png"]
    with (
        (tmp_path / "said").open("w") as said,
        subprocess.Popen(
            words, env=screen.environment, stdout=subprocess.PIPE, stderr=said, text=True
        ) as process,
    ):
        yield process
        process.kill()


def check_closes_cleanly(viewer, tmp_path, size):
    printed = viewer.communicate(timeout=60)[0]
    assert viewer.returncode == 0
    assert summary_of(printed, (tmp_path / "said").read_text()).frames > 0
    last = read_png(tmp_path / "last.png")
    assert last[:2] == size
    assert last.shows_the_circle()


def test_resizing_and_the_close_button(screen, viewer, tmp_path):
    screen.wait_for_circle(500, 400)
    window = screen.xdotool("search", "--name", "gpumc-view")
    screen.xdotool("windowsize", window, "760", "560")
    screen.wait_for_circle(760, 560)
    for size in ("1", "1"), ("700", "30"), ("420", "380"):
        screen.xdotool("windowsize", window, *size, "sleep", "0.2")
    screen.wait_for_circle(420, 380)
    screen.click_close(window)
    check_closes_cleanly(viewer, tmp_path, (420, 380))


def test_escape(screen, viewer, tmp_path):
    screen.wait_for_circle(500, 400)
    screen.xdotool("mousemove", "50", "50", "key", "Escape")
    check_closes_cleanly(viewer, tmp_path, (500, 400))


def test_ctrl_c(screen, viewer):
    screen.wait_for_circle(500, 400)
    os.kill(viewer.pid, signal.SIGINT)
    assert viewer.wait(timeout=60) == 130
