# The designs of test_verilator.py, test_clocking.py, test_rtl_language.py and test_buses.py.
# The project's own build makes them with its Verilator, and
# .ci/verilators.sh makes them with others, as a user's project would.
cmake_minimum_required(VERSION 3.25)
project(rc1000-verilator-tests CXX)
if(NOT TARGET rc1000::rc1000)
  find_package(rc1000 REQUIRED)
  rc1000_add_design(aes TOP aes_datapath CIPHER AES KEY_BITS 128 192 256 RATED_CLOCK_HZ 71800000)
endif()

rc1000_add_design(falling_edge TOP scheduling SOURCES ../scheduling.sv PARAMETERS FallingEdge=1'b1)
rc1000_add_design(sampled TOP scheduling SOURCES ../scheduling.sv PARAMETERS Sampled=1'b1)
rc1000_add_design(asynchronous TOP scheduling SOURCES ../scheduling.sv DEFINES ASYNCHRONOUS)
rc1000_add_design(language TOP language SOURCES ../language.sv)
rc1000_add_design(every_bus TOP every_bus SOURCES ../every_bus.sv)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(clocking "${CMAKE_CURRENT_BINARY_DIR}/clocking.sv")
add_custom_command(OUTPUT "${clocking}" DEPENDS ../clocking.py
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/../clocking.py" 1 "${clocking}" VERBATIM)
rc1000_add_design(clocking TOP odd_clocks SOURCES "${clocking}")
