target_sources(gpumc_objects PRIVATE points.c ${PROJECT_SOURCE_DIR}/kernels/scatter.c)
if(NOT GPU_BACKEND STREQUAL "cpu")
  gpu_kernel_sources(gpumc_objects ${PROJECT_SOURCE_DIR}/kernels/scatter.c)
endif()
