# These need a GPU in a GPU build, and run on the emulated grid in a cpu build.
foreach(topic runtime block numbers)
  gpumc_add_c_test(layer_${topic})
  gpu_kernel_sources(layer_${topic} test_${topic}.c)
  set_tests_properties(layer_${topic} PROPERTIES LABELS layer)
endforeach()

gpumc_add_c_test(layer_plain_c test_plain_c.c)
gpumc_add_pytest(layer_example test_example.py)
set_property(TEST layer_example APPEND PROPERTY ENVIRONMENT EXAMPLE=$<TARGET_FILE:range_option>)
set_tests_properties(layer_example PROPERTIES SKIP_REGULAR_EXPRESSION "1 skipped")
set_tests_properties(layer_plain_c layer_example PROPERTIES LABELS layer)

if(GPU_BACKEND STREQUAL "cuda" OR GPU_KERNEL_LANGUAGE STREQUAL "HIP")
  gpumc_add_c_test(layer_runtime_compiler test_runtime_compiler.c)
  if(GPU_BACKEND STREQUAL "cuda")
    target_link_libraries(layer_runtime_compiler PRIVATE CUDA::nvrtc)
  elseif(EXISTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/libhiprtc.so) # older ROCm has it inside the HIP library
    target_link_libraries(layer_runtime_compiler PRIVATE ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/libhiprtc.so)
  endif()
  target_compile_definitions(layer_runtime_compiler PRIVATE LAYER_FOLDER="${PROJECT_SOURCE_DIR}/portability")
  set_tests_properties(layer_runtime_compiler PROPERTIES LABELS layer)
endif()
