set(GPUMC_VIEWER AUTO CACHE STRING "Build gpumc-view: ON, OFF, or AUTO for when its libraries are found")
if(NOT GPUMC_VIEWER)
  return()
endif()

find_package(Vulkan QUIET)
find_package(glfw3 3.3 QUIET)
find_package(PNG QUIET)
find_program(GPUMC_GLSLANG glslangValidator)
find_path(GPUMC_STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb)
if(NOT (Vulkan_FOUND AND glfw3_FOUND AND PNG_FOUND AND GPUMC_GLSLANG AND GPUMC_STB_INCLUDE_DIR))
  set(needs "Vulkan, GLFW, glslang, libpng and stb (libvulkan-dev libglfw3-dev glslang-tools libpng-dev libstb-dev)")
  if(NOT GPUMC_VIEWER STREQUAL "AUTO")
    message(FATAL_ERROR "gpumc-view needs ${needs}.")
  endif()
  message(STATUS "gpumc-view is left out: it needs ${needs}")
  return()
endif()

foreach(shader count compose)
  add_custom_command(OUTPUT ${shader}.spv.h
    COMMAND ${GPUMC_GLSLANG} --quiet --target-env vulkan1.1 --vn ${shader}_code -o ${shader}.spv.h
      ${CMAKE_CURRENT_SOURCE_DIR}/${shader}.comp
    DEPENDS ${shader}.comp bindings.glsl VERBATIM)
endforeach()

add_executable(gpumc-view canvas.c graphics.c main.c panels.c pi_scene.c renderer.c trade_scene.c window.c
  count.spv.h compose.spv.h)
target_include_directories(gpumc-view PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(gpumc-view SYSTEM PRIVATE ${GPUMC_STB_INCLUDE_DIR})
target_link_libraries(gpumc-view PRIVATE gpumc_command gpumc_alone Vulkan::Vulkan glfw PNG::PNG)
if(GPUMC_INSTALL)
  set_target_properties(gpumc-view PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS gpumc-view)
endif()
