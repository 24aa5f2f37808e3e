# The examples, as a user's own project would build them. Copy this folder, and run:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=<where rc1000 is> && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(rc1000-examples C CXX)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF) # a path with a space would relink in every build
if(NOT TARGET rc1000::rc1000)
  find_package(rc1000 REQUIRED)
endif()

# Adds a program with the name of its one source file, in the matching folder of the build tree.
function(add_example source library)
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH folder)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE rc1000::${library})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
endfunction()

# Adds a library for pci.devices with the name of its one source file, in the given build folder.
function(add_example_device source folder)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE rc1000::device)
  set_target_properties(${name} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
endfunction()

file(GLOB drivers RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
  drivers/*.c drivers/mistakes/*.c drivers/mistakes/*.cpp)
foreach(driver IN LISTS drivers)
  add_example(${driver} rc1000)
endforeach()
rc1000_add_design(never_idle TOP never_idle SOURCES drivers/mistakes/never_idle.v
  DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/drivers/mistakes")
rc1000_add_design(faulty_slave TOP faulty_slave SOURCES drivers/mistakes/faulty_slave.v
  DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/drivers/mistakes")

add_example(drivers/races/two_channels.c rc1000)
add_example(drivers/races/ring_test.c rc1000)
target_sources(ring_test PRIVATE drivers/races/ring.c)

add_example(timer/timer_host.c rc1000)

rc1000_add_design(blur TOP blur SOURCES blur/blur.v)
add_example(blur/blur_host.c rc1000)
add_example(pp1000/blur_pp1000.c pp1000)

add_example(device/crc32_driver.c rc1000)
add_example(cluster/ping_pong.c rc1000)
add_example(ctr_module/ctr_module_host.c pp1000)
add_example(fastaes/every_device.c fastaes)

rc1000_add_design(rot13 TOP rot13 SOURCES rot13/rot13.sv PARAMETERS Lanes=2)

if(TARGET rc1000::systemc)
  add_example_device(drivers/mistakes/devices/incomplete.cpp drivers/mistakes)
  add_example_device(device/crc32.cpp device)
  add_example(systemc/own_platform.cpp systemc)
endif()
