# An outside project, which gets gpumc from REPOSITORY if that is set, and else from an installation.
cmake_minimum_required(VERSION 4.4)
project(pricer LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(gpumc GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(gpumc)
else()
  find_package(gpumc 0.1 REQUIRED ${COMPONENTS})
endif()

add_executable(pricer main.c)
if(COMPONENTS STREQUAL "static")
  target_link_libraries(pricer PRIVATE gpumc::static)
else()
  target_link_libraries(pricer PRIVATE gpumc::gpumc)
endif()
