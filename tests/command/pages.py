"""The manual's listings, and running its commands."""

import os
import re
import subprocess
from pathlib import Path

from command import GPUMC, ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def run_script(script, folder):
    """Runs it as at the top of a checkout, and returns its output."""
    if not (folder / "examples").exists():
        (folder / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(GPUMC).parent}:{os.environ['PATH']}"}
    return subprocess.check_output(["sh", "-ec", script], cwd=folder, env=environment, encoding="utf-8")
