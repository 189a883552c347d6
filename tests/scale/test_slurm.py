"""Tasks that srun starts without PMI do not silently repeat the job."""

import os

import pytest
from command import flags, refusal, run

TRADE = ["price", *flags()]
HAS_MPI = bool(os.environ.get("MPIEXEC"))
BATCH_SCRIPT = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}


@pytest.mark.parametrize("task", ["0", "3"])
def test_several_tasks_are_reported(task):
    environment = os.environ | BATCH_SCRIPT | {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": task}
    if HAS_MPI:
        assert "srun --mpi=pmix" in refusal(*TRADE, env=environment)
    else:
        assert "-DGPUMC_MPI=ON" in run(*TRADE, env=environment).stderr


@pytest.mark.parametrize(
    "step", [{}, {"SLURM_STEP_NUM_TASKS": "1"}, {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PTY_PORT": "1"}]
)
def test_a_single_process_runs_as_usual(step):
    assert "several" not in run(*TRADE, env=os.environ | BATCH_SCRIPT | step).stderr
