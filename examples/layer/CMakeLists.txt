# Builds inside gpumc's tree, or by itself against an installed gpumc.
cmake_minimum_required(VERSION 4.4)
project(range_option LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(gpumc REQUIRED COMPONENTS layer)
endif()

add_executable(range_option)
gpu_kernel_sources(range_option range_option.c)
target_link_libraries(range_option PRIVATE gpumc::layer)

# Without a GPU toolkit, OpenMP spreads the blocks over the cores.
find_package(OpenMP QUIET COMPONENTS C)
if(GPU_BACKEND STREQUAL "cpu" AND OpenMP_C_FOUND)
  target_link_libraries(range_option PRIVATE OpenMP::OpenMP_C)
endif()
