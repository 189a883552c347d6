# A program that links gpumc_command links one of these too: gpumc_alone, or gpumc_team for MPI where it is on.

add_library(gpumc_alone OBJECT alone.c)
target_include_directories(gpumc_alone PUBLIC ..)
target_link_libraries(gpumc_alone PUBLIC gpumc::static)
if(NOT GPUMC_MPI)
  add_library(gpumc_team ALIAS gpumc_alone)
  return()
endif()

find_package(MPI 3.0 REQUIRED COMPONENTS C)
add_library(gpumc_team OBJECT fingerprint.c mpi.c roll_call.c)
target_include_directories(gpumc_team PUBLIC ..)
target_link_libraries(gpumc_team PUBLIC gpumc::static MPI::MPI_C $<TARGET_NAME_IF_EXISTS:gpumc_symmetric>)
target_compile_definitions(gpumc_team PRIVATE GPUMC_NVSHMEM=$<BOOL:${GPUMC_NVSHMEM}>)
