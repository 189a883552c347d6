add_library(gpumc_baselines STATIC cpu_peer.c)
target_include_directories(gpumc_baselines PUBLIC ..)
target_link_libraries(gpumc_baselines PRIVATE gpumc::layer)

# The peers get the fast maths that the product does without.
set(native -Ofast -march=native -ffp-contract=fast -fno-plt)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND native -mprefer-vector-width=512)
endif()
set_source_files_properties(cpu_peer.c PROPERTIES COMPILE_OPTIONS "${native}")

if(GPU_BACKEND STREQUAL "cuda")
  target_sources(gpumc_baselines PRIVATE timing.cu textbook.cu tuned.cu)
  target_compile_definitions(gpumc_baselines PUBLIC BASELINES_HAVE_CURAND)
  set_source_files_properties(tuned.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
  add_executable(layer_overhead layer_overhead.cu)
  target_link_libraries(layer_overhead PRIVATE gpumc::layer)
endif()

gpumc_add_c_test(baselines test_baselines.c)
target_link_libraries(baselines PRIVATE gpumc_baselines)
