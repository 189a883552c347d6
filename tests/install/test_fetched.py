"""gpumc builds inside another project, through FetchContent."""

import shutil

from outside import PRICER, SOURCE, assert_prices_the_call, build, run


def what_is_not_source(folder, names):
    return [name for name in names if name[0] == "." or (folder == str(SOURCE) and name.startswith("build"))]


def test_a_project_fetches_gpumc_from_git_and_prices(tmp_path):
    repository = shutil.copytree(SOURCE, tmp_path / "gpumc", ignore=what_is_not_source)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Snapshot")
    # With no build type, as here, the outside project leaves gpumc unoptimised and so quick to compile.
    options = {"REPOSITORY": repository.as_uri(), "GPU_BACKEND": "cpu", "GPUMC_CPU_INSTRUCTIONS": ""}
    pricer = build(PRICER, tmp_path / "build", "pricer", **options)
    assert_prices_the_call(pricer)
