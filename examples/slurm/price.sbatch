#!/bin/sh
# Prices a book on 16 GPUs, one rank to each. usage: sbatch price.sbatch BOOK.csv MARKET.json
#SBATCH --job-name=gpumc
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:15:00
# A minute before the limit, the ranks stop and print the estimates so far.
#SBATCH --signal=INT@60

# --mpi=pmix suits Open MPI, and --mpi=pmi2 MPICH. Each rank takes the GPU of its place on the node.
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit \
    gpumc price "$1" --market "$2" --device gpu --greeks --rel-tol 1e-5 --output "prices-$SLURM_JOB_ID.json"
