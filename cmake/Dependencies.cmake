# The libraries that libgpumc needs, as gpumc::dependencies. The installed package reads this file too.

# Makes the target gpumc::<name>, or stops and says which Debian package has the library.
function(gpumc_import_library name header package)
  if(TARGET gpumc::${name})
    return()
  endif()
  find_path(GPUMC_${name}_INCLUDE_DIR ${header})
  find_library(GPUMC_${name}_LIBRARY ${name})
  mark_as_advanced(GPUMC_${name}_INCLUDE_DIR GPUMC_${name}_LIBRARY)
  if(NOT GPUMC_${name}_INCLUDE_DIR OR NOT GPUMC_${name}_LIBRARY)
    message(FATAL_ERROR "gpumc needs lib${name} and ${header}. Install them (on Debian and Ubuntu: ${package}), "
      "or add their prefix to CMAKE_PREFIX_PATH.")
  endif()
  add_library(gpumc::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(gpumc::${name} PROPERTIES
    IMPORTED_LOCATION ${GPUMC_${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${GPUMC_${name}_INCLUDE_DIR})
endfunction()

if(NOT TARGET gpumc::dependencies)
  find_package(Threads REQUIRED)
  gpumc_import_library(csv csv.h libcsv-dev)
  gpumc_import_library(expat expat.h libexpat1-dev)
  gpumc_import_library(jansson jansson.h libjansson-dev)
  gpumc_import_library(zip zip.h libzip-dev)
  add_library(gpumc::dependencies INTERFACE IMPORTED GLOBAL)
  target_link_libraries(gpumc::dependencies INTERFACE
    gpumc::csv gpumc::expat gpumc::jansson gpumc::zip
    ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endif()
