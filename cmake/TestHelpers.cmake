# How tests join CTest. A test that cannot run here, for want of a GPU say, exits with 77.

gpumc_import_library(cmocka cmocka.h libcmocka-dev)
# cmocka 2 deprecates macros such as assert_in_range, whose replacements cmocka 1.1 lacks.
set_property(TARGET gpumc::cmocka PROPERTY INTERFACE_COMPILE_DEFINITIONS CMOCKA_DISABLE_DEPRECATION_WARNINGS)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A cmocka program, with the target and the test both called `name`. It sees the engine's internal headers and
# symbols, and takes from the static library only the objects that it uses.
function(gpumc_add_c_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:gpumc_objects,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${name} PRIVATE gpumc::static gpumc::layer gpumc::dependencies gpumc::cmocka)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# A pytest file, which finds the command in the environment variable GPUMC. Further arguments go to pytest.
function(gpumc_add_pytest name file)
  cmake_path(ABSOLUTE_PATH file)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${file} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT GPUMC=${PROJECT_BINARY_DIR}/gpumc)
endfunction()
