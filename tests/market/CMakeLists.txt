gpumc_add_c_test(test_curves test_curves.c)
gpumc_add_c_test(test_surface test_surface.c smiles.c)

foreach(topic quantlib local_vol faults running_book)
  gpumc_add_pytest(market_${topic} test_${topic}.py)
endforeach()

add_executable(pde_prices pde_prices.c)
target_include_directories(pde_prices PRIVATE $<TARGET_PROPERTY:gpumc_objects,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(pde_prices PRIVATE gpumc::static gpumc::layer gpumc::dependencies)
