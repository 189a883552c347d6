# The vendor's run-time library and headers, as gpumc::runtime. The installed package reads this file too.

if(TARGET gpumc::runtime)
  return()
endif()
add_library(gpumc::runtime INTERFACE IMPORTED GLOBAL)

if(GPU_BACKEND STREQUAL "hip")
  get_filename_component(gpumc_rocm_built_with "${gpumc_hip_built_with}" DIRECTORY)
  set(gpumc_rocm_places HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT} ENV ROCM_PATH
    PATHS /opt/rocm /opt/rocm/core ${gpumc_rocm_releases} ${gpumc_hip_built_with} ${gpumc_rocm_built_with})
  find_path(GPUMC_HIP_INCLUDE_DIR hip/hip_runtime_api.h REQUIRED ${gpumc_rocm_places} PATH_SUFFIXES include
    DOC "The folder that holds hip/ and hiprand/")
  string(TOUPPER ${GPUMC_HIP_PLATFORM} gpumc_platform)
  target_include_directories(gpumc::runtime INTERFACE ${GPUMC_HIP_INCLUDE_DIR})
  target_compile_definitions(gpumc::runtime INTERFACE __HIP_PLATFORM_${gpumc_platform}__)
endif()

if(GPU_BACKEND STREQUAL "hip" AND GPUMC_HIP_PLATFORM STREQUAL "amd")
  find_library(GPUMC_HIP_LIBRARY amdhip64 REQUIRED ${gpumc_rocm_places} PATH_SUFFIXES lib)
  target_link_libraries(gpumc::runtime INTERFACE ${GPUMC_HIP_LIBRARY} stdc++)
elseif(NOT GPU_BACKEND STREQUAL "cpu")
  find_package(CUDAToolkit 13 REQUIRED GLOBAL)
  # The static runtime loads the driver only when asked, so the program still starts where there is none.
  target_link_libraries(gpumc::runtime INTERFACE CUDA::cudart_static stdc++)
endif()
