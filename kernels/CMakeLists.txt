# Compiles the two drivers once for each specialisation, and lists the results in kernel_sets.h.

include(KernelSets.cmake)

# From the widest to the plainest; a run takes the first that the processor has.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(GPUMC_CPU_INSTRUCTIONS avx512 avx2 CACHE STRING "The CPU engines to build besides the baseline one")
endif()
set(options_avx512 -march=x86-64-v4 -mtune=icelake-server -mprefer-vector-width=512)
set(options_avx2 -march=x86-64-v3 -mtune=skylake)

macro(add_cpu_set walk bits draw capacity)
  set(name mc_cpu_${walk}_${bits}_${draw}_${capacity}_${instructions})
  set(driver cpu_driver.c)
  if("${walk}" STREQUAL "twins")
    set(driver twins/cpu_driver.c)
  endif()
  gpu_kernel_sources(${target} ${driver} LANGUAGE C DEFINITIONS
    KERNEL_SET=${name} WALK=${walk_${walk}} REAL_BITS=${bits} DRAW=${draw_${draw}} ASSET_CAPACITY=${capacity})
  string(APPEND cpu_sets " X(${name}, ${walk_${walk}}, ${bits}, ${draw_${draw}}, ${instructions})")
endmacro()

set(cpu_sets "")
set(cpu_regressions "")
foreach(instructions IN ITEMS ${GPUMC_CPU_INSTRUCTIONS} baseline)
  set(target gpumc_${instructions})
  add_library(${target} OBJECT)
  set_target_properties(${target} PROPERTIES GPUMC_IS_ENGINE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE gpumc::layer)
  target_compile_options(${target} PRIVATE
    -fno-math-errno -fno-trapping-math -ffp-contract=fast ${options_${instructions}}
    # Keeps lane copies in vectors, and interleaves the lanes' long chains of polynomials.
    "$<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns;-fschedule-insns;-fsched-pressure>")
  target_sources(gpumc_shared PRIVATE $<TARGET_OBJECTS:${target}>)
  target_sources(gpumc_static PRIVATE $<TARGET_OBJECTS:${target}>)
  foreach(bits 32 64)
    foreach(draw in_order vendor bridge)
      set(capacities 64)
      if(NOT draw STREQUAL "bridge" AND bits EQUAL 32 AND NOT instructions STREQUAL "baseline")
        set(capacities 1 2 64)
      endif()
      foreach(capacity IN LISTS capacities)
        add_cpu_set(end ${bits} ${draw} ${capacity})
      endforeach()
      add_cpu_set(rule ${bits} ${draw} 64)
      if(NOT draw STREQUAL "vendor")
        add_cpu_set(twins ${bits} ${draw} 64)
      endif()
    endforeach()
  endforeach()
  add_cpu_set(study 32 in_order 64)
  set(name mc_regress_${instructions})
  gpu_kernel_sources(${target} exercise/cpu_regression.c LANGUAGE C DEFINITIONS REGRESS_BLOCK=${name})
  string(APPEND cpu_regressions " X(${name}, ${instructions})")
endforeach()

set(gpu_sets "")
if(NOT GPU_BACKEND STREQUAL "cpu")
  gpumc_add_gpu_kernels(gpumc_objects ${GPU_KERNEL_LANGUAGE} gpu_sets)
endif()

file(CONFIGURE OUTPUT kernel_sets.h @ONLY CONTENT [[
#define CPU_SETS(X)@cpu_sets@
#define GPU_SETS(X)@gpu_sets@
#define CPU_REGRESSIONS(X)@cpu_regressions@
]])
target_include_directories(gpumc_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
