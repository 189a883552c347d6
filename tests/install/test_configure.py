"""How the build chooses its back end and compilers. These tests only configure."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from outside import CMAKE, SOURCE

NVCC = shutil.which("nvcc")
HAS_GPU = any(Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg"))
REFUSE_HOST = 'echo "error: gcc versions later than 15 are not supported" >&2; exit 1'


def write_script(directory, name, body):
    path = directory / name
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def write_mock_nvcc(directory, release):
    version = f'[ "$1" != --version ] || exec echo "Cuda compilation tools, release {release}"'
    return write_script(directory, "nvcc", f"{version}\n{REFUSE_HOST}")


def configure(directory, *options, status=0):
    """Returns CMake's output on one line. Programs in `directory` come first on the PATH."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
    environment["PATH"] = f"{directory}:{os.environ['PATH']}"
    command = [CMAKE, "-S", SOURCE, "-B", directory / "build", "-DGPUMC_TESTS=OFF", "-DGPUMC_VIEWER=OFF"]
    done = subprocess.run([*command, *options], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.skipif(HAS_GPU, reason="needs a machine without a GPU")
def test_a_toolkit_without_a_gpu_builds_for_the_cpu(tmp_path):
    write_mock_nvcc(tmp_path, "13.0")
    output = configure(tmp_path)
    assert "back end: cpu" in output
    assert "-DGPU_BACKEND=cuda" in output


def test_a_gpu_selects_cuda_and_an_old_toolkit_is_refused(tmp_path):
    write_mock_nvcc(tmp_path, "12.4")
    write_script(tmp_path, "nvidia-smi", "echo 'GPU 0: mock'")
    assert "requires CUDA 13 or later" in configure(tmp_path, status=1)


def test_a_missing_host_compiler_is_named(tmp_path):
    write_mock_nvcc(tmp_path, "13.0")
    assert "Install g++-15 or an earlier g++" in configure(tmp_path, "-DGPU_BACKEND=cuda", status=1)


@pytest.mark.skipif(not NVCC, reason="needs nvcc")
def test_a_supported_host_compiler_is_found(tmp_path):
    body = f'case "$*" in *-ccbin* | --version | -v*) exec {NVCC} "$@";; esac\n{REFUSE_HOST}'
    output = configure(
        tmp_path, "-DGPU_BACKEND=cuda", f"-DCMAKE_CUDA_COMPILER={write_script(tmp_path, 'nvcc', body)}"
    )
    assert "refuses its default host compiler; using" in output
    assert "back end: cuda" in output


def test_a_compiler_without_c23_is_refused(tmp_path):
    compiler = write_script(tmp_path, "old-cc", 'exec cc "$@" -std=c17')
    output = configure(tmp_path, "-DGPU_BACKEND=cpu", f"-DCMAKE_C_COMPILER={compiler}", status=1)
    assert "requires GCC 13 or later" in output
