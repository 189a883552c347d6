add_library(engine_support STATIC support.c trades.c)
target_include_directories(engine_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(engine_support PUBLIC DATA_FOLDER="${PROJECT_SOURCE_DIR}/tests/data/")
target_link_libraries(engine_support PUBLIC gpumc::static gpumc::layer gpumc::cmocka Threads::Threads)

# Each program is two tests: on the CPU, and on a GPU if there is one.
foreach(topic pitfalls main_jobs memory same_bits properties barriers todays_fixing interrupts variance_reduction control threads error_bars extremes
    failures)
  add_executable(engine_${topic} test_${topic}.c)
  target_link_libraries(engine_${topic} PRIVATE engine_support)
  foreach(device cpu gpu)
    add_test(NAME engine_${topic}_${device} COMMAND engine_${topic} ${device})
    set_tests_properties(engine_${topic}_${device} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
set_tests_properties(engine_threads_cpu PROPERTIES LABELS threads)
# Other processes would change the GPU's free memory.
set_tests_properties(engine_memory_gpu PROPERTIES RUN_SERIAL ON)

# The linker sends these calls through test_failures.c. HIP's NVIDIA platform calls CUDA.
set(runtime ${GPU_BACKEND})
if(GPU_KERNEL_LANGUAGE STREQUAL "CUDA")
  set(runtime cuda)
endif()
set(device_calls "")
if(NOT runtime STREQUAL "cpu")
  set(device_calls GetDevice SetDevice StreamCreateWithFlags StreamSynchronize Malloc Memcpy MemcpyAsync
    MemcpyToSymbolAsync MemsetAsync OccupancyMaxActiveBlocksPerMultiprocessor GetLastError HostAlloc HostMalloc
    Free FreeHost HostFree)
  list(TRANSFORM device_calls PREPEND ${runtime})
endif()
set(wrapped malloc calloc realloc free pthread_create ${device_calls})
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(engine_failures PRIVATE ${wrapped})
target_link_libraries(engine_failures PRIVATE gpumc::dependencies)
list(TRANSFORM device_calls REPLACE "(.+)" "X(\\1)")
list(JOIN device_calls " " device_calls)
file(CONFIGURE OUTPUT device_calls.h CONTENT "#define DEVICE_CALLS(X) @device_calls@\n" @ONLY)
target_include_directories(engine_failures PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
