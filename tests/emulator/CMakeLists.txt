# The hip back end on a mock of HIP that runs on the CPU. The target emulator_tests builds it all.
if(NOT GPU_BACKEND STREQUAL "cpu")
  message(FATAL_ERROR "GPUMC_EMULATOR_TESTS needs -DGPU_BACKEND=cpu, but GPU_BACKEND is ${GPU_BACKEND}.")
endif()
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17) # as nvcc and HIP compile the kernels
include(${PROJECT_SOURCE_DIR}/kernels/KernelSets.cmake)

# The scheduler identifies a barrier by its call stack, so nothing may inline or duplicate a call.
add_library(emulator OBJECT runtime.c scheduler.c)
target_include_directories(emulator PUBLIC . ${PROJECT_SOURCE_DIR}/portability)
target_compile_definitions(emulator PUBLIC GPU_BACKEND_HIP INTERFACE $<$<COMPILE_LANGUAGE:CXX>:__HIP__>)
target_compile_options(emulator PUBLIC -fno-omit-frame-pointer INTERFACE -O0)
# Kernel structs have a member `job` of type job, which nvcc and clang accept.
target_compile_options(emulator INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-changes-meaning>)
target_link_libraries(emulator PUBLIC Threads::Threads m)
add_custom_target(emulator_tests)

function(add_emulator_test name)
  foreach(warp_size 32 64)
    add_test(NAME ${name}_${warp_size} COMMAND ${ARGN})
    set_tests_properties(${name}_${warp_size} PROPERTIES LABELS emulator TIMEOUT 300
      ENVIRONMENT "EMULATOR_WARP_SIZE=${warp_size};GPUMC=${CMAKE_CURRENT_BINARY_DIR}/emulator_gpumc")
  endforeach()
endfunction()

foreach(source test_divergence.c ../layer/test_grid.c ../layer/test_numbers.c ../layer/test_sampling.c
    ../layer/test_warp.c)
  string(REGEX REPLACE ".*test_(.*)\\.c" "emulator_\\1" name ${source})
  add_executable(${name})
  gpu_kernel_sources(${name} ${source} LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE emulator gpumc::cmocka)
  add_dependencies(emulator_tests ${name})
  add_emulator_test(${name} ${name})
endforeach()

# The command, in which the host files that depend on the back end override the static library's.
set(host_files exercise/fit.c exercise/fit_gpu.c run/choice.c run/devices.c run/gpu_context.c run/gpu_run.c)
list(TRANSFORM host_files PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_executable(emulator_gpumc ${PROJECT_SOURCE_DIR}/apps/command/main.c ${host_files})
gpumc_add_gpu_kernels(emulator_gpumc CXX gpu_sets)
file(CONFIGURE OUTPUT kernel_sets.h CONTENT "#define GPU_SETS(X)@gpu_sets@\n" @ONLY)
target_include_directories(emulator_gpumc PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(emulator_gpumc PRIVATE emulator gpumc_command gpumc_alone)
add_dependencies(emulator_tests emulator_gpumc)
add_emulator_test(emulator_drivers
  ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider -o pythonpath=${PROJECT_SOURCE_DIR}/tests/command
  ${CMAKE_CURRENT_SOURCE_DIR}/test_drivers.py)
