# Enables HIP for the AMD GPUs in this machine or, with none, for all that ROCm supports.

if(NOT gpumc_has_hip)
  message(FATAL_ERROR "The hip back end needs ROCm 7 or later, and hipcc was not found. Install ROCm with hipRAND, "
    "set ROCM_PATH, or build with -DGPU_BACKEND=cpu.")
endif()

# Generic targets cover one Radeon generation each: RDNA 2, RDNA 3 and 3.5, and RDNA 4.
set(gpumc_architectures gfx908 gfx90a gfx942 gfx950 gfx10-3-generic gfx11-generic gfx12-generic)
set(CMAKE_HIP_PLATFORM amd CACHE STRING "The HIP platform")

if(GPUMC_HIPCC)
  file(REAL_PATH ${GPUMC_HIPCC} gpumc_rocm_bin)
  cmake_path(GET gpumc_rocm_bin PARENT_PATH gpumc_rocm_bin)
  execute_process(COMMAND ${gpumc_rocm_bin}/rocm_agent_enumerator OUTPUT_VARIABLE gpumc_gpus ERROR_QUIET)
  string(REGEX MATCHALL "gfx[1-9][0-9a-f][0-9a-f]+" gpumc_gpus "${gpumc_gpus}")
  if(gpumc_gpus)
    list(REMOVE_DUPLICATES gpumc_gpus)
    set(gpumc_architectures ${gpumc_gpus})
  endif()
endif()

# CMake finds ROCm's clang by itself only if hipconfig is on the PATH.
if(NOT CMAKE_HIP_COMPILER AND NOT DEFINED ENV{HIPCXX})
  execute_process(COMMAND ${gpumc_rocm_bin}/hipconfig --version OUTPUT_VARIABLE gpumc_hip_version
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT gpumc_hip_version VERSION_GREATER_EQUAL 7)
    message(FATAL_ERROR "The hip back end needs ROCm 7 or later, but ${GPUMC_HIPCC} belongs to HIP "
      "'${gpumc_hip_version}'. Install a newer ROCm and set ROCM_PATH, or build with -DGPU_BACKEND=cpu.")
  endif()
  execute_process(COMMAND ${gpumc_rocm_bin}/hipconfig --hipclangpath OUTPUT_VARIABLE gpumc_clang_directory
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(CMAKE_HIP_COMPILER ${gpumc_clang_directory}/clang++ CACHE FILEPATH "The HIP compiler")
endif()

if(NOT CMAKE_HIP_ARCHITECTURES)
  set(CMAKE_HIP_ARCHITECTURES "${gpumc_architectures}" CACHE STRING "HIP architectures" FORCE)
endif()
enable_language(HIP)
