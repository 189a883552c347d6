foreach(topic usage formats output interrupts plot pi docs limits engines notes xlsx)
  gpumc_add_pytest(command_${topic} test_${topic}.py)
endforeach()

add_test(NAME selftest_cpu COMMAND gpumc selftest --device cpu)
add_test(NAME selftest_gpu COMMAND sh -c
  "\"$0\" devices --format csv | grep -q '^0,' || exit 77; exec \"$0\" selftest --device gpu" $<TARGET_FILE:gpumc>)
set_tests_properties(selftest_gpu PROPERTIES SKIP_RETURN_CODE 77)
