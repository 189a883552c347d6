gpumc_add_c_test(view_points test_points.c)
set_tests_properties(view_points PROPERTIES LABELS "view;threads")

if(TARGET gpumc-view)
  foreach(topic headless window shared)
    gpumc_add_pytest(view_${topic} test_${topic}.py)
    # Vulkan's drivers are unloaded with memory still held.
    set_property(TEST view_${topic} APPEND PROPERTY ENVIRONMENT
      PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command ASAN_OPTIONS=detect_leaks=0)
    set_tests_properties(view_${topic} PROPERTIES LABELS view)
  endforeach()
endif()
