"""Several workers or ranks on GPU 0, against one."""

import functools

import pytest
from command import book, has_gpu, run
from ranks import JOBS, figures, launch, on_ranks

# More words in one merge than the symmetric memory holds at a time.
LONG_BOOK = (["price", "-", "--paths", "1000"], book(*({"strike": 50 + i / 100} for i in range(12000))))
ALL_JOBS = JOBS | {"long book": LONG_BOOK}


@pytest.fixture(autouse=True, scope="module")
def gpu():
    if not has_gpu():
        pytest.exit("there is no GPU", returncode=77)


@functools.cache
def on_device(job, device):
    words, text = ALL_JOBS[job]
    return figures(run(*words, "--device", device, "--format", "json", input=text).stdout)


def check_ranks(job, count, way):
    words, text = ALL_JOBS[job]
    device, result = on_ranks(count, [*words, "--device", "0", "--reduce", way], text)
    assert "gpu 0" in device
    assert result == on_device(job, "0")[1]


@pytest.mark.parametrize(("job", "count"), list(zip(JOBS, [2, 3, 2, 2], strict=True)))
def test_workers_on_one_gpu(job, count):
    device, result = on_device(job, ",".join("0" * count))
    assert device.startswith(f"{count} gpus")
    assert result == on_device(job, "0")[1]


@pytest.mark.parametrize(("job", "count"), list(zip(JOBS, [3, 2, 2, 7], strict=True)))
def test_mpi_ranks_share_a_gpu(job, count):
    check_ranks(job, count, "mpi")


def test_mpi_refuses_a_mix_of_devices():
    done = launch((1, ["pi", "--device", "0"]), (1, ["pi", "--device", "cpu"]), status=1)
    assert "only 1 of 2 ranks have a GPU" in done.stderr


@pytest.mark.parametrize(("job", "count"), [("pi", 1), ("greeks to a tolerance", 2), ("long book", 3)])
def test_nvshmem_gives_the_same_bits(job, count):
    check_ranks(job, count, "nvshmem")
