# Install rules for the command, the libraries, their headers, the CMake package and the pkg-config file.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gpumc)
set(layer_folder ${CMAKE_INSTALL_INCLUDEDIR}/gpumc/portability)

install(DIRECTORY include/gpumc TYPE INCLUDE PATTERN symmetric.h EXCLUDE) # its library is inside the command
install(DIRECTORY portability/ DESTINATION ${layer_folder} PATTERN *.py EXCLUDE)
foreach(kind shared static)
  install(TARGETS gpumc_${kind} EXPORT gpumc-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT gpumc-${kind} NAMESPACE gpumc:: DESTINATION ${package_folder})
endforeach()
install(TARGETS gpumc)
install(FILES NOTICE TYPE DOC) # the Sobol table's licence asks for it beside binaries
install(FILES ${PROJECT_BINARY_DIR}/apps/gpumc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/apps/gpumc.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME gpumc)
# GPU toolkits live outside the loader's default folders.
set_target_properties(gpumc gpumc_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# That leaves out folders inside the checkout, where a virtual environment may hold NVSHMEM.
if(GPUMC_NVSHMEM)
  cmake_path(GET GPUMC_NVSHMEM_LIBRARY PARENT_PATH nvshmem_folder)
  set_property(TARGET gpumc APPEND PROPERTY INSTALL_RPATH ${nvshmem_folder})
endif()

configure_package_config_file(cmake/gpumc-config.cmake.in gpumc-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS layer_folder)
write_basic_package_version_file(gpumc-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gpumc-config.cmake ${PROJECT_BINARY_DIR}/gpumc-config-version.cmake
  cmake/Backend.cmake cmake/Dependencies.cmake cmake/EnableCuda.cmake cmake/EnableHip.cmake
  cmake/GpuKernelSources.cmake cmake/Layer.cmake cmake/Runtime.cmake DESTINATION ${package_folder})

# The paths start from the file's own place, so that a tarball works wherever it is unpacked.
file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(runtime_flags "")
if(GPU_KERNEL_LANGUAGE STREQUAL "CUDA")
  set(runtime_flags "-L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lstdc++ -lrt")
elseif(GPU_KERNEL_LANGUAGE STREQUAL "HIP")
  cmake_path(GET GPUMC_HIP_LIBRARY PARENT_PATH rocm_libraries)
  set(runtime_flags "-L${rocm_libraries} -lamdhip64 -lstdc++")
endif()
configure_file(cmake/gpumc.pc.in gpumc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gpumc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
