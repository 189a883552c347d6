# Options for all of the project's own code. There is no fast maths: kernels ask for each shortcut by name.

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
try_compile(has_c23 SOURCE_FROM_CONTENT c23.c
  "enum code : int { OK }; [[nodiscard]] int f(void); int main(void) { constexpr void *p = nullptr; return !p; }"
  NO_CACHE)
if(NOT has_c23)
  message(FATAL_ERROR "gpumc is written in C23 and requires GCC 13 or later, or clang 19 or later, but "
    "${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Install one (Debian 12: clang-19) and "
    "pass -DCMAKE_C_COMPILER=NAME, or run ./quickstart, which does both.")
endif()

set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
foreach(language C CUDA HIP)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> GPUMC_VERSION="${PROJECT_VERSION}")
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,HIP>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>"
  "$<$<COMPILE_LANGUAGE:C>:-fopenmp-simd>")
# A kernel that takes any model has loops whose length is not known, and clang warns that they stay rolled.
add_compile_options($<$<COMPILE_LANGUAGE:HIP>:-Wno-pass-failed>)
# CMake repeats the architectures when it links HIP objects.
add_link_options($<$<LINK_LANGUAGE:HIP>:-Wno-unused-command-line-argument>)

if(GPUMC_WERROR)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

if(GPUMC_SANITIZE)
  # Checks keep the CPU engines from using vectors, are slow to compile at -O3, and cause false warnings.
  set(is_engine $<BOOL:$<TARGET_PROPERTY:GPUMC_IS_ENGINE>>)
  set(is_checked $<AND:$<COMPILE_LANGUAGE:C>,$<OR:$<NOT:${is_engine}>,$<BOOL:${GPUMC_SANITIZE_ENGINES}>>>)
  add_compile_options(
    "$<${is_checked}:-fsanitize=${GPUMC_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer;-g1;-O1;-w>")
  string(REPLACE "," ";" sanitizers ${GPUMC_SANITIZE})
  list(TRANSFORM sanitizers PREPEND -fsanitize=)
  add_link_options(${sanitizers})
endif()
