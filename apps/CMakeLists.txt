if(SKBUILD) # a wheel holds the binding alone
  return()
endif()

# The command lands at the top of the build folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

gpumc_import_library(popt popt.h libpopt-dev)

# The selftest's cases, as the bytes of an array.
set(reference_prices ${PROJECT_SOURCE_DIR}/tests/data/reference-prices.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reference_prices})
file(READ ${reference_prices} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes ${bytes})
file(CONFIGURE OUTPUT reference_prices.inc CONTENT ${bytes})

add_library(gpumc_command OBJECT
  command/arguments.c command/axis.c command/chart.c command/commands.c command/devices.c command/inputs.c
  command/messages.c command/output.c command/pi.c command/plot.c command/price.c command/prices.c
  command/progress.c command/report.c command/selftest.c command/sheet.c command/sheet_csv.c command/sheet_json.c
  command/sheet_table.c command/text.c)
target_include_directories(gpumc_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gpumc_command PUBLIC gpumc::static gpumc::popt gpumc::csv gpumc::jansson m)

add_subdirectory(team)

add_executable(gpumc command/main.c)
target_link_libraries(gpumc PRIVATE gpumc_command gpumc_team)

# The man page and the completion take their flags from the tables that the command parses with.
add_executable(gpumc_fill_template command/fill_template.c)
target_link_libraries(gpumc_fill_template PRIVATE gpumc_command gpumc_alone)
set_target_properties(gpumc_fill_template PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(file gpumc.1 gpumc.bash)
  add_custom_command(OUTPUT ${file}
    COMMAND gpumc_fill_template ${CMAKE_CURRENT_SOURCE_DIR}/${file}.in ${file}
    DEPENDS gpumc_fill_template ${file}.in VERBATIM)
endforeach()
add_custom_target(gpumc_manual ALL DEPENDS gpumc.1 gpumc.bash)

add_subdirectory(view)
