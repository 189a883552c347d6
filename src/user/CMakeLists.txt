target_sources(gpumc_objects PRIVATE bytes.c cache.c cpu_compiler.c kernels.c payoff.c source.c tokens.c translate.c)

if(NOT GPU_BACKEND STREQUAL "cpu")
  target_sources(gpumc_objects PRIVATE gpu_compiler.c)
  set(compiler_folder ${CUDAToolkit_LIBRARY_DIR})
  if(GPU_KERNEL_LANGUAGE STREQUAL "HIP")
    cmake_path(GET GPUMC_HIP_LIBRARY PARENT_PATH compiler_folder)
  endif()
  set_source_files_properties(gpu_compiler.c TARGET_DIRECTORY gpumc_objects
    PROPERTIES COMPILE_DEFINITIONS GPU_COMPILER_FOLDER="${compiler_folder}")
endif()

# The kernels' sources go into the library, each as the byte list that #embed would give. GCC 13 has no #embed.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/kernels/*.[ch] ${PROJECT_SOURCE_DIR}/portability/gpu*.h)
set(bin2c ${CMAKE_COMMAND} -E bin2c --trailing-comma)
set(embedded_names "")
set(embedded_texts "")
set(byte_lists ${CMAKE_CURRENT_BINARY_DIR}/checksums.inc)
foreach(source IN LISTS sources)
  string(MAKE_C_IDENTIFIER ${source} stem)
  add_custom_command(OUTPUT ${stem}.inc COMMAND ${bin2c} ${PROJECT_SOURCE_DIR}/${source} ${stem}.inc
    DEPENDS ${PROJECT_SOURCE_DIR}/${source} VERBATIM)
  list(APPEND byte_lists ${CMAKE_CURRENT_BINARY_DIR}/${stem}.inc)
  string(REGEX REPLACE "^portability/" "" name ${source})
  string(APPEND embedded_names "    \"${name}\",\n")
  string(APPEND embedded_texts "    (const char *)(const unsigned char[]){\n#include \"${stem}.inc\"\n        0},\n")
endforeach()
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE source_paths)
add_custom_command(OUTPUT checksums.inc
  COMMAND ${CMAKE_COMMAND} -E sha256sum ${sources} | ${bin2c} - ${CMAKE_CURRENT_BINARY_DIR}/checksums.inc
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DEPENDS ${source_paths} VERBATIM)
configure_file(embedded.c.in embedded.c @ONLY)
add_custom_target(gpumc_embedded DEPENDS ${byte_lists})
add_dependencies(gpumc_objects gpumc_embedded)
target_sources(gpumc_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
