add_subdirectory(baselines)

if(GPUMC_MPI)
  add_executable(merge_cost merge_cost.c)
  target_link_libraries(merge_cost PRIVATE gpumc_command gpumc_team)
endif()
add_executable(gpumc_bench bench.c timed_job.c)
target_link_libraries(gpumc_bench PRIVATE gpumc::static gpumc_baselines m)
