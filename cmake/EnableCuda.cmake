# Enables CUDA for the GPU in this machine or, with none, for the common ones.

if(NOT gpumc_has_cuda)
  message(FATAL_ERROR "This back end needs the CUDA toolkit, and nvcc was not found. Install the toolkit, "
    "name it with -DCMAKE_CUDA_COMPILER=/path/to/nvcc, or build with -DGPU_BACKEND=cpu.")
endif()
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${GPUMC_NVCC} CACHE FILEPATH "The CUDA compiler")
endif()

# nvcc refuses a host compiler that is newer than itself, as 13.0 does GCC 16. If it refuses its default, this sets
# CMAKE_CUDA_HOST_COMPILER to the newest that it accepts.
function(gpumc_find_cuda_host_compiler nvcc)
  set(probe ${CMAKE_BINARY_DIR}/CMakeFiles/gpumc_host_probe.cu)
  file(WRITE ${probe} "")
  execute_process(COMMAND ${nvcc} -c ${probe} -o ${probe}.o RESULT_VARIABLE failed ERROR_VARIABLE log OUTPUT_QUIET)
  if(NOT failed)
    return()
  endif()
  set(names g++ clang++)
  foreach(version RANGE 9 30)
    list(INSERT names 1 clang++-${version})
  endforeach()
  foreach(version RANGE 9 30)
    list(PREPEND names g++-${version})
  endforeach()
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST directories)
  foreach(name IN LISTS names)
    foreach(directory IN LISTS directories)
      if(IS_EXECUTABLE ${directory}/${name})
        execute_process(COMMAND ${nvcc} -ccbin ${directory}/${name} -c ${probe} -o ${probe}.o
          RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(NOT failed)
          message(STATUS "nvcc refuses its default host compiler; using ${directory}/${name}")
          set(CMAKE_CUDA_HOST_COMPILER ${directory}/${name} CACHE FILEPATH "The host compiler of nvcc")
          return()
        endif()
      endif()
    endforeach()
  endforeach()
  set(package "an earlier g++")
  if(log MATCHES "gcc versions later than ([0-9]+)")
    set(package "g++-${CMAKE_MATCH_1} or an earlier g++")
  endif()
  message(FATAL_ERROR "nvcc accepts no C++ compiler on the PATH. Install ${package} beside the default one, or name "
    "one with -DCMAKE_CUDA_HOST_COMPILER=/path/to/g++, or build with -DGPU_BACKEND=cpu. nvcc reported:\n${log}")
endfunction()

block()
  set(nvcc "${CMAKE_CUDA_COMPILER}")
  if(NOT nvcc)
    separate_arguments(nvcc UNIX_COMMAND "$ENV{CUDACXX}")
  endif()
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(version MATCHES "Cuda compilation tools, release ([0-9.]+)")
    if(CMAKE_MATCH_1 VERSION_LESS 13)
      message(FATAL_ERROR "gpumc requires CUDA 13 or later, but ${nvcc} belongs to CUDA ${CMAKE_MATCH_1}. Install a "
        "newer toolkit and pass -DCMAKE_CUDA_COMPILER=/path/to/nvcc, or build with -DGPU_BACKEND=cpu.")
    endif()
    if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX}
        AND NOT "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}" MATCHES "-ccbin|-compiler-bindir|-allow-unsupported-compiler")
      gpumc_find_cuda_host_compiler("${nvcc}")
    endif()
  endif()
endblock()

# enable_language() fills in the compiler's own default, so ask first.
set(gpumc_architectures_given "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
enable_language(CUDA)

if(NOT gpumc_architectures_given)
  # Code for X.0 runs on every X.Y, and the driver compiles the 9.0 or 12.0 PTX for other generations.
  set(gpumc_architectures 75-real 80-real 90 100-real 120)
  if(gpumc_nvidia_gpus MATCHES "GPU 0")
    set(gpumc_architectures native)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${gpumc_architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()
