# The portability layer, whose headers are in gpumc_layer_folder, as gpumc::layer. The installed package reads this
# file too, so a project may use the layer on any back end, whichever one gpumc was built for.

include(${CMAKE_CURRENT_LIST_DIR}/Backend.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Runtime.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/GpuKernelSources.cmake)

if(TARGET gpumc::layer)
  return()
endif()
add_library(gpumc::layer INTERFACE IMPORTED GLOBAL)
set_target_properties(gpumc::layer PROPERTIES SYSTEM OFF)
string(TOUPPER ${GPU_BACKEND} gpumc_backend)
target_compile_definitions(gpumc::layer INTERFACE GPU_BACKEND_${gpumc_backend})
target_include_directories(gpumc::layer INTERFACE ${gpumc_layer_folder})
target_link_libraries(gpumc::layer INTERFACE gpumc::runtime m)
if(GPU_BACKEND STREQUAL "hip" AND GPUMC_HIP_PLATFORM STREQUAL "nvidia")
  target_include_directories(gpumc::layer SYSTEM INTERFACE ${gpumc_layer_folder}/hip_on_cuda13)
endif()
