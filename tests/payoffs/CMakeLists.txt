foreach(topic notes files examples cache tutorial portable)
  gpumc_add_pytest(payoffs_${topic} test_${topic}.py)
  set_tests_properties(payoffs_${topic} PROPERTIES SKIP_REGULAR_EXPRESSION "No module named 'numpy'")
endforeach()

gpumc_add_c_test(payoffs_api test_api.c)
target_compile_definitions(payoffs_api PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples/payoffs/")
set_tests_properties(payoffs_api PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

if(TARGET gpumc_python)
  gpumc_add_pytest(payoffs_python test_python.py)
  set_property(TEST payoffs_python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

if(NOT GPU_BACKEND STREQUAL "cpu")
  gpumc_add_c_test(payoffs_gpu_compiler test_gpu_compiler.c)
  target_compile_definitions(payoffs_gpu_compiler PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples/payoffs/")
  set_tests_properties(payoffs_gpu_compiler PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

  gpumc_add_pytest(payoffs_gpu test_gpu.py)
  set_tests_properties(payoffs_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "there is no GPU|No module named 'numpy'")
endif()
