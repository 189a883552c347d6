if(NOT TARGET gpumc_python)
  return()
endif()

gpumc_add_pytest(python_binding test_binding.py)
gpumc_add_pytest(python_arrays test_arrays.py)
gpumc_add_pytest(python_labels test_labels.py)
gpumc_add_pytest(python_every_kernel test_every_kernel.py)
gpumc_add_pytest(python_wheel test_wheel.py)
add_test(NAME example_python COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/examples/python/tour.py)
set_property(TEST python_binding python_arrays python_labels python_every_kernel example_python
  APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
# The C build needs none of these, so they may be absent.
set_property(TEST python_wheel APPEND PROPERTY SKIP_REGULAR_EXPRESSION "1 skipped")
set_property(TEST python_arrays python_labels example_python
  PROPERTY SKIP_REGULAR_EXPRESSION "No module named '(numpy|pandas)'")
