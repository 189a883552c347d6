# Settles GPU_BACKEND and enables its language. GPU_KERNEL_LANGUAGE becomes CUDA, HIP or C.
# It is included, not called, because enable_language() needs file scope.

set(GPU_BACKEND "" CACHE STRING "cuda, hip or cpu; empty for this machine's GPU, or else cpu")
set_property(CACHE GPU_BACKEND PROPERTY STRINGS "" cuda hip cpu)
set(GPUMC_HIP_PLATFORM amd CACHE STRING "Whose GPUs the hip back end is built for: amd or nvidia")
set_property(CACHE GPUMC_HIP_PLATFORM PROPERTY STRINGS amd nvidia)

find_program(GPUMC_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH
  PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
# From 7.14 ROCm is in /opt/rocm/core-X.Y, and only its packages add links from /opt/rocm.
file(GLOB gpumc_rocm_releases /opt/rocm/core-*)
list(SORT gpumc_rocm_releases COMPARE NATURAL ORDER DESCENDING)
find_program(GPUMC_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm /opt/rocm/core ${gpumc_rocm_releases}
  PATH_SUFFIXES bin)
mark_as_advanced(GPUMC_NVCC GPUMC_HIPCC)
set(gpumc_has_cuda OFF)
set(gpumc_has_hip OFF)
if(GPUMC_NVCC OR CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
  set(gpumc_has_cuda ON)
endif()
if(GPUMC_HIPCC OR CMAKE_HIP_COMPILER OR DEFINED ENV{HIPCXX})
  set(gpumc_has_hip ON)
endif()

if(gpumc_has_cuda AND NOT GPU_BACKEND STREQUAL "cpu")
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE gpumc_nvidia_gpus ERROR_QUIET)
endif()

# A GPU build for no GPU in particular compiles every kernel for many architectures, so it has to be asked for.
if(NOT GPU_BACKEND)
  if(gpumc_has_cuda AND (gpumc_nvidia_gpus MATCHES "GPU 0" OR EXISTS /dev/nvidiactl
      OR CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS} OR CMAKE_CUDA_COMPILER))
    set_property(CACHE GPU_BACKEND PROPERTY VALUE cuda)
  elseif(gpumc_has_hip AND (EXISTS /dev/kfd OR EXISTS /dev/dxg OR CMAKE_HIP_ARCHITECTURES OR CMAKE_HIP_COMPILER))
    set_property(CACHE GPU_BACKEND PROPERTY VALUE hip)
  else()
    set_property(CACHE GPU_BACKEND PROPERTY VALUE cpu)
    foreach(gpumc_backend cuda hip)
      if(gpumc_has_${gpumc_backend})
        string(TOUPPER ${gpumc_backend} gpumc_language)
        message(NOTICE "gpumc: a ${gpumc_language} toolkit is installed but no GPU is present, so this build is for "
          "the CPU.\nTo build for another machine's GPU, pass -DGPU_BACKEND=${gpumc_backend}; "
          "-DCMAKE_${gpumc_language}_ARCHITECTURES=... shortens that build.")
      endif()
    endforeach()
  endif()
endif()

if(NOT GPUMC_HIP_PLATFORM MATCHES "^(amd|nvidia)$")
  message(FATAL_ERROR "GPUMC_HIP_PLATFORM is '${GPUMC_HIP_PLATFORM}'; it must be amd or nvidia.")
elseif(GPU_BACKEND STREQUAL "cpu")
  set(GPU_KERNEL_LANGUAGE C CACHE INTERNAL "")
elseif(GPU_BACKEND STREQUAL "hip" AND GPUMC_HIP_PLATFORM STREQUAL "amd")
  include(${CMAKE_CURRENT_LIST_DIR}/EnableHip.cmake)
  set(GPU_KERNEL_LANGUAGE HIP CACHE INTERNAL "")
elseif(GPU_BACKEND MATCHES "^(cuda|hip)$")
  include(${CMAKE_CURRENT_LIST_DIR}/EnableCuda.cmake)
  set(GPU_KERNEL_LANGUAGE CUDA CACHE INTERNAL "")
else()
  message(FATAL_ERROR "GPU_BACKEND is '${GPU_BACKEND}'; it must be cuda, hip or cpu.")
endif()
message(STATUS "gpumc back end: ${GPU_BACKEND} ${CMAKE_${GPU_KERNEL_LANGUAGE}_ARCHITECTURES}")
