target_sources(gpumc_objects PRIVATE arena.c error.c)
add_subdirectory(market)
add_subdirectory(input)
