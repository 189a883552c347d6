import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "command"))


@pytest.fixture(scope="session", autouse=True)
def _device(tmp_path_factory):
    from command import has_gpu
    from options import DEVICE

    if DEVICE == "gpu" and not has_gpu():
        pytest.exit("there is no GPU", returncode=77)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
