foreach(topic values options books contracts notation market mutations)
  gpumc_add_c_test(input_${topic} test_${topic}.c support.c)
endforeach()
target_sources(input_mutations PRIVATE fuzz_input.c)
