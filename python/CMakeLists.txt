# The Python binding: for a wheel, or as an importable package in this folder of the build, for the tests.
if(SKBUILD)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
elseif(GPUMC_TESTS AND NOT GPUMC_SANITIZE) # Python cannot load a sanitizer's runtime late
  find_package(Python3 3.10 COMPONENTS Interpreter OPTIONAL_COMPONENTS Development.Module)
endif()
if(NOT Python3_Development.Module_FOUND)
  return()
endif()

Python3_add_library(gpumc_python MODULE WITH_SOABI engine.c)
set_target_properties(gpumc_python PROPERTIES OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY gpumc)
target_link_libraries(gpumc_python PRIVATE gpumc::static)
# Keeps the static CUDA runtime from clashing with that of another extension.
target_link_options(gpumc_python PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS gpumc_python DESTINATION gpumc COMPONENT python)
else()
  foreach(file __init__.py _errors.py _labels.py _results.py _tables.py _text.py)
    configure_file(gpumc/${file} gpumc/${file} COPYONLY)
  endforeach()
endif()
