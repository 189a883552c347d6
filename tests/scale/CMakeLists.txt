gpumc_add_c_test(scale_launch_limits test_launch_limits.c)
gpumc_add_c_test(scale_team test_team.c)
set_tests_properties(scale_team PROPERTIES LABELS threads)
gpumc_add_c_test(scale_eigensolver test_eigensolver.c)
if(GPU_BACKEND STREQUAL "cuda")
  gpumc_add_c_test(scale_restore_device test_restore_device.c)
endif()
if(GPU_BACKEND STREQUAL "cpu")
  gpumc_add_c_test(scale_exchange test_exchange.c ${PROJECT_SOURCE_DIR}/src/symmetric/exchange.c)
  target_include_directories(scale_exchange BEFORE PRIVATE stand_in)
  set_tests_properties(scale_exchange PROPERTIES LABELS threads)
endif()

# Open MPI's settings, which MPICH ignores: run as root, on few cores, and add nothing to a failure's message.
set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command MPIEXEC=$<$<BOOL:${GPUMC_MPI}>:${MPIEXEC_EXECUTABLE}>
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_orte_execute_quiet=1 OMPI_MCA_odls_base_sigkill_timeout=0
  NVSHMEM_REMOTE_TRANSPORT=none ASAN_OPTIONS=detect_leaks=0)
# mpiexec puts its own directory first on the PATH, and another `cc` rounds a payoff file differently.
list(APPEND environment GPUMC_CC=${CMAKE_C_COMPILER})

function(add_scale_test name file)
  gpumc_add_pytest(scale_${name} ${file} ${ARGN})
  set_property(TEST scale_${name} APPEND PROPERTY ENVIRONMENT ${environment})
  set_tests_properties(scale_${name} PROPERTIES LABELS scale)
endfunction()

add_scale_test(gpus test_gpus.py -k workers)
add_scale_test(slurm test_slurm.py)
if(GPUMC_MPI)
  add_scale_test(ranks test_ranks.py)
  add_scale_test(failures test_failures.py)
  add_scale_test(gpu_ranks test_gpus.py -k mpi)
endif()
if(GPUMC_NVSHMEM)
  add_scale_test(nvshmem test_gpus.py -k nvshmem)
endif()
