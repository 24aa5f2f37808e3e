# The examples, as a user's own project would build them. Copy this folder, and run:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=<where rc1000 is> && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(rc1000-examples C CXX)
if(NOT TARGET rc1000::rc1000)
  find_package(rc1000 REQUIRED)
endif()

add_executable(first_driver first_driver.c)
target_link_libraries(first_driver PRIVATE rc1000::rc1000)

rc1000_add_design(blur TOP blur SOURCES blur/blur.v)
add_executable(blur_host blur/blur_host.c)
target_link_libraries(blur_host PRIVATE rc1000::rc1000)

rc1000_add_design(rot13 TOP rot13 SOURCES rot13/rot13.sv PARAMETERS Lanes=2)
