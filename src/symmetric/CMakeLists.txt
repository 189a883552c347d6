if(NOT GPUMC_MPI OR NOT GPU_BACKEND STREQUAL "cuda")
  message(FATAL_ERROR "GPUMC_NVSHMEM needs -DGPUMC_MPI=ON and -DGPU_BACKEND=cuda.")
endif()

# The Python package has no unversioned name for the library.
set(hints HINTS ${NVSHMEM_HOME} ENV NVSHMEM_HOME)
find_path(GPUMC_NVSHMEM_INCLUDE_DIR nvshmem_host.h ${hints} PATH_SUFFIXES include nvshmem)
find_library(GPUMC_NVSHMEM_LIBRARY NAMES nvshmem_host libnvshmem_host.so.3 ${hints} PATH_SUFFIXES lib nvshmem)
if(NOT GPUMC_NVSHMEM_INCLUDE_DIR OR NOT GPUMC_NVSHMEM_LIBRARY)
  message(FATAL_ERROR "NVSHMEM 3 was not found. Set NVSHMEM_HOME to the folder that holds its include/ and lib/; "
    "after `pip install nvidia-nvshmem-cu13`, that is site-packages/nvidia/nvshmem.")
endif()

add_library(gpumc_symmetric STATIC symmetric.c)
gpu_kernel_sources(gpumc_symmetric exchange.c)
target_include_directories(gpumc_symmetric PRIVATE $<TARGET_PROPERTY:gpumc_objects,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(gpumc_symmetric SYSTEM PRIVATE ${GPUMC_NVSHMEM_INCLUDE_DIR})
target_link_libraries(gpumc_symmetric PRIVATE gpumc::static gpumc::layer ${GPUMC_NVSHMEM_LIBRARY})
