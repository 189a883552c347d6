# One folder a topic; see cmake/TestHelpers.cmake.
add_subdirectory(layer)
add_subdirectory(install)
add_subdirectory(input)
add_subdirectory(market)
add_subdirectory(command)
add_subdirectory(python)
add_subdirectory(random)
