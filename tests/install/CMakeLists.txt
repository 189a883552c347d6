# An outside project would have to be built with the same sanitizer.
if(NOT GPUMC_INSTALL OR GPUMC_SANITIZE)
  return()
endif()

foreach(topic installed fetched configure)
  gpumc_add_pytest(install_${topic} test_${topic}.py)
  set_property(TEST install_${topic} APPEND PROPERTY ENVIRONMENT CMAKE=${CMAKE_COMMAND} BUILD=${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(install_installed PROPERTIES LABELS install)
