set(devices cpu)
if(NOT GPU_BACKEND STREQUAL "cpu")
  list(APPEND devices gpu)
endif()

foreach(device IN LISTS devices)
  foreach(topic exact routes errors dividends)
    gpumc_add_pytest(greeks_${topic}_${device} test_${topic}.py --device ${device})
    set_tests_properties(greeks_${topic}_${device} PROPERTIES
      SKIP_REGULAR_EXPRESSION "there is no GPU|No module named 'numpy'")
  endforeach()
endforeach()
