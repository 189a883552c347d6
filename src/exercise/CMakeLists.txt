target_sources(gpumc_objects PRIVATE bound.c boundary.c certain.c continuity.c dates.c dense_steps.c fit.c fit_cpu.c
                                     passing_time.c tables.c)
if(NOT GPU_BACKEND STREQUAL "cpu")
  target_sources(gpumc_objects PRIVATE fit_gpu.c)
endif()
