"""What `cmake --install` and `cpack` give is complete, and works wherever it is put."""

import os
import shlex
import shutil
import subprocess
import tarfile

import pytest
from outside import BUILD, CMAKE, PRICER, SOURCE, assert_prices_the_call, build, run

NO_GPU = 77
FILES = [
    "bin/gpumc",
    "include/gpumc/gpumc.h",
    "include/gpumc/portability/gpu.h",
    "libgpumc.so.0",
    "libgpumc.a",
    "cmake/gpumc/gpumc-config.cmake",
    "pkgconfig/gpumc.pc",
    "share/man/man1/gpumc.1",
    "share/bash-completion/completions/gpumc",
    "share/doc/gpumc/NOTICE",
]


def missing_from(paths):
    return [name for name in FILES if not any(str(path).endswith("/" + name) for path in paths)]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(CMAKE, "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_everything_is_installed_and_the_command_runs(prefix):
    assert missing_from(list(prefix.rglob("*"))) == []
    assert "cpu" in run(prefix / "bin/gpumc", "devices").lower()


def test_the_shared_library_exports_only_the_api(prefix):
    library = next(prefix.rglob("libgpumc.so"))
    symbols = [line.split()[-1] for line in run("nm", "--dynamic", "--defined-only", library).splitlines()]
    assert "gpumc_price" in symbols
    assert [name for name in symbols if not name.startswith("gpumc_")] == []


@pytest.mark.parametrize("component", ["", "static"])
def test_a_project_prices_through_find_package(prefix, tmp_path, component):
    assert_prices_the_call(build(PRICER, tmp_path, "pricer", CMAKE_PREFIX_PATH=prefix, COMPONENTS=component))


@pytest.mark.parametrize("static", [False, True])
def test_a_program_prices_through_pkg_config(prefix, tmp_path, static):
    folder = next(prefix.rglob("pkgconfig"))
    query = ["pkg-config", "--cflags", "--libs", "gpumc", *["--static"] * static]
    flags = shlex.split(run(*query, env=os.environ | {"PKG_CONFIG_PATH": str(folder)}))
    if static:
        flags[flags.index("-lgpumc")] = "-l:libgpumc.a"
    run("cc", PRICER / "main.c", "-o", tmp_path / "pricer", *flags, f"-Wl,-rpath,{folder.parent}")
    assert_prices_the_call(tmp_path / "pricer")


@pytest.mark.parametrize(("backend", "compiler"), [("cpu", "cc"), ("cuda", "nvcc"), ("hip", "hipcc")])
def test_a_kernel_builds_on_the_layer_alone(prefix, tmp_path, backend, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    project = shutil.copytree(SOURCE / "examples/layer", tmp_path / "project")
    options = {"CMAKE_PREFIX_PATH": prefix, "CMAKE_BUILD_TYPE": "Release", "GPUMC_HIP_PLATFORM": "amd"}
    program = build(project, tmp_path / "build", "range_option", GPU_BACKEND=backend, **options)
    done = subprocess.run([program], capture_output=True, text=True, check=False)
    if backend == "cpu" or done.returncode != NO_GPU:
        assert float(done.stdout.split()[0]) == pytest.approx(0.4179, abs=0.004)


def pack(generator, folder, pattern):
    run(CMAKE.with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    return next(folder.glob(pattern))


def test_the_tarball_holds_everything(tmp_path):
    with tarfile.open(pack("TGZ", tmp_path, "*.tar.gz")) as tarball:
        assert missing_from(tarball.getnames()) == []


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_the_deb_holds_everything_and_names_its_dependencies(tmp_path):
    package = pack("DEB", tmp_path, "*.deb")
    assert (
        missing_from([line.split()[5] for line in run("dpkg-deb", "--contents", package).splitlines()]) == []
    )
    assert "libjansson" in run("dpkg-deb", "--field", package, "Depends")
