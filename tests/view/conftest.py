import subprocess

import pytest
from view import LAYER_IS_ON, VALIDATED, VIEW, require


@pytest.fixture(autouse=True, scope="module")
def vulkan():
    words = [VIEW, "--headless", "--frames", "1", "--points", "1", "--device", "cpu"]
    said = subprocess.run(words, capture_output=True, text=True, env=VALIDATED, timeout=120).stderr
    require("there is no driver" not in said, "a Vulkan driver")
    require("copying points" not in said or LAYER_IS_ON.search(said), "Vulkan's validation layer")
