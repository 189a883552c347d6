# The examples are built and run with the tests.
add_subdirectory(layer)
