cmake_minimum_required(VERSION 3.25)
project(gpumc VERSION 0.1.0 DESCRIPTION "Monte Carlo pricing on NVIDIA GPUs, AMD GPUs and CPUs" LANGUAGES C)

option(GPUMC_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GPUMC_WERROR "Treat warnings as errors" OFF)
set(GPUMC_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Backend)
include(GpuKernelSources)
include(CompilerOptions)
include(Dependencies)
add_subdirectory(portability)

# Every folder of the engine adds its sources to this one target.
add_library(gpumc_objects OBJECT)
target_include_directories(gpumc_objects PUBLIC include src .)
target_link_libraries(gpumc_objects PUBLIC gpumc::layer gpumc::dependencies)

foreach(kind shared static)
  string(TOUPPER ${kind} KIND)
  add_library(gpumc_${kind} ${KIND} $<TARGET_OBJECTS:gpumc_objects>)
  set_target_properties(gpumc_${kind} PROPERTIES OUTPUT_NAME gpumc LINKER_LANGUAGE C)
  target_include_directories(gpumc_${kind} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(gpumc_${kind} PRIVATE gpumc::runtime gpumc::dependencies)
endforeach()
set_target_properties(gpumc_shared PROPERTIES
  EXPORT_NAME gpumc VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(gpumc_static PROPERTIES EXPORT_NAME static)
# Keeps the static CUDA runtime from clashing with the copy in a program that loads this library.
target_link_options(gpumc_shared PRIVATE LINKER:--exclude-libs,ALL)
add_library(gpumc::gpumc ALIAS gpumc_shared)
add_library(gpumc::static ALIAS gpumc_static)

if(GPUMC_TESTS)
  enable_testing()
  include(TestHelpers)
endif()

add_subdirectory(src)
add_subdirectory(kernels)
add_subdirectory(apps)
add_subdirectory(python)
if(GPUMC_TESTS)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
