find_package(GTest CONFIG REQUIRED)
set(Python3_FIND_UNVERSIONED_NAMES FIRST) # `./dev` installs the tests' packages for `python3`
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

rc1000_headers(tests)

# Designs that only the tests load.
set(designs "${CMAKE_CURRENT_BINARY_DIR}/designs")
rc1000_add_design(aes_two_lanes DIRECTORY "${designs}"
  TOP aes_datapath PARAMETERS Lanes=2
  DESCRIPTION "Half of aes" CIPHER AES KEY_BITS 128 RATED_CLOCK_HZ 50000000)
rc1000_add_design(not_aes DIRECTORY "${designs}"
  TOP not_aes SOURCES rtl/not_aes.sv
  DESCRIPTION "Wrong on purpose" CIPHER AES KEY_BITS 128 RATED_CLOCK_HZ 100000000)
rc1000_add_design(bursty DIRECTORY "${designs}"
  TOP bursty SOURCES rtl/bursty.sv
  DESCRIPTION "Works in bursts" CIPHER AES KEY_BITS 128 RATED_CLOCK_HZ 100000000)
rc1000_add_design(faulty DIRECTORY "${designs}" TOP faulty SOURCES rtl/faulty.sv)
rc1000_own_code(design_faulty)
add_subdirectory(rtl/verilators)
foreach(name other_abi no_entry)
  add_library(${name} MODULE rtl/other_abi.c)
  rc1000_own_code(${name} tests)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${designs}")
endforeach()
target_compile_definitions(no_entry PRIVATE rc1000_design_entry=some_other_function)

add_library(test_device MODULE platform/test_device.cpp)
rc1000_own_code(test_device tests)
target_compile_options(test_device PRIVATE -O0)
target_link_libraries(test_device PRIVATE rc1000::device)
set_target_properties(test_device PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${designs}")

add_library(rc1000_test_data STATIC support/data.cpp)
rc1000_own_code(rc1000_test_data tests)
target_link_libraries(rc1000_test_data PRIVATE rc1000_base)
target_compile_definitions(rc1000_test_data PUBLIC "RC1000_TEST_DESIGNS=\"${designs}\"")

# A test program. Its tests can run one to a process, as ctest does, or all in one.
function(rc1000_add_tests name)
  add_executable(${name} ${ARGN})
  rc1000_own_code(${name} tests)
  rc1000_compile_in_units(${name} 10)
  # Expected values are plain literals. gtest's main must come before SystemC's.
  target_compile_options(${name} PRIVATE -O0 -Wno-sign-compare)
  target_link_libraries(${name} PRIVATE
    GTest::gmock_main rc1000_test_data rc1000_simulator rc1000_sw_fastaes)
  target_compile_definitions(${name} PRIVATE
    SC_INCLUDE_DYNAMIC_PROCESSES
    "RC1000_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
    "RC1000_AES_DESIGN=\"$<TARGET_FILE:rc1000_design_aes>\""
    "RC1000_BLUR_DESIGN=\"$<TARGET_FILE:design_blur>\""
    "RC1000_ROT13_DESIGN=\"$<TARGET_FILE:design_rot13>\"")
  add_dependencies(${name} other_abi no_entry test_device rc1000_designs
    design_aes_two_lanes design_not_aes design_bursty design_faulty design_blur design_rot13)
  gtest_discover_tests(${name} TEST_FILTER "-Slow*" DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  gtest_discover_tests(${name} TEST_FILTER "Slow*" DISCOVERY_TIMEOUT 60 PROPERTIES LABELS slow)
endfunction()

rc1000_add_tests(model_tests
  base/diagnostics_test.cpp
  base/text_test.cpp
  base/vector_queue_test.cpp
  models/tlm/tlm_test.cpp
  models/board/banks_test.cpp
  models/board/board_control_test.cpp
  models/board/plx9080_test.cpp
  models/fpga/board_design_test.cpp
  models/fpga/design_file_test.cpp
  models/fpga/fpga_test.cpp
  models/fpga/two_shells_test.cpp
  models/gpu/gpu_test.cpp
  models/host/host_test.cpp
  models/network/network_test.cpp
  models/pci/bus_test.cpp
  models/pci/express_link_test.cpp
  rtl/aes_datapath_test.cpp
  rtl/every_datapath_test.cpp
  rtl/finalists_test.cpp
  traces/fst_file_test.cpp
  traces/recorder_test.cpp
  traces/waveform_test.cpp)

rc1000_add_tests(machine_tests
  drivers/drivers_test.cpp
  fuzz/corpus_test.cpp
  fuzz/parsers.cpp
  platform/cards_test.cpp
  platform/checker_test.cpp
  platform/fresh_kernel_test.cpp
  platform/hangs_test.cpp
  platform/host_api_test.cpp
  platform/mappings_test.cpp
  platform/messages_test.cpp
  platform/settings_test.cpp
  platform/user_device_test.cpp
  sw/fastaes/job_test.cpp
  sw/fastaes/split_test.cpp
  system/cluster_test.cpp
  system/fragments_test.cpp
  system/ctr_module_test.cpp
  system/designs_test.cpp
  system/fast_test.cpp
  system/faults_test.cpp
  system/board_designs_test.cpp
  system/fidelity_test.cpp
  system/figures_test.cpp
  system/properties_test.cpp
  system/recording_test.cpp
  system/shared_job_test.cpp
  system/shortcuts_test.cpp
  system/vectors_test.cpp)
target_link_libraries(machine_tests PRIVATE rc1000_sw_cli SQLite::SQLite3)

# Programs for the tests below. Those that the tests compile for themselves are here for the linters.
foreach(source support/faulty_driver sdk/random_traffic sdk/pp1000_calls sdk/fastaes_calls)
  cmake_path(GET source FILENAME name)
  add_executable(${name} sw/${source}.c)
  rc1000_own_code(${name} tests)
  target_link_libraries(${name} PRIVATE rc1000::rc1000 Threads::Threads)
endforeach()
add_executable(guest_calls EXCLUDE_FROM_ALL sw/linux/guest_calls.c)
rc1000_own_code(guest_calls drivers/linux)
target_link_libraries(guest_calls PRIVATE -static)
target_link_libraries(pp1000_calls PRIVATE rc1000::pp1000)
target_link_libraries(fastaes_calls PRIVATE rc1000::fastaes)

function(rc1000_add_program_tests name tier module)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B run.py ${tier} ${module}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/sw")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC1000_BUILD=${PROJECT_BINARY_DIR}")
  if(tier STREQUAL slow)
    set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 1800)
  endif()
endfunction()

# Every test in a slow_*.py is marked @slow, and some in a test_*.py may be.
file(GLOB modules CONFIGURE_DEPENDS sw/*/test_*.py sw/*/slow_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(file IN LISTS modules)
  cmake_path(GET file STEM module)
  string(REGEX REPLACE "^(test|slow)_" "" name ${module})
  file(STRINGS "${file}" marks REGEX "^ *@slow$")
  if(module MATCHES "^test_")
    rc1000_add_program_tests(Program.${name} quick ${module})
  endif()
  if(marks OR module MATCHES "^slow_")
    rc1000_add_program_tests(SlowProgram.${name} slow ${module})
  endif()
endforeach()

set_tests_properties(Program.linux SlowProgram.linux Program.uml SlowProgram.uml Program.firefox
  SlowProgram.firefox
  PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=")

# The longest start first, so that no core is left idle at the end.
set_tests_properties(Program.linux Program.design_build Program.report Program.sdk Program.synth
  Program.docs Program.mistakes Program.python PROPERTIES COST 100)

# The RTL in Icarus and Yosys.
foreach(test shell.Shell shell.Fifo shell.SlowShell shell.SlowFifo cores.Cores cores.SlowFinalists
    primitives.Primitives bridges.SlowBridges)
  string(REGEX REPLACE ".*\\." "" name ${test})
  add_test(NAME Rtl.${name}
    COMMAND Python3::Interpreter -B -m unittest -v test_${test}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/rtl")
endforeach()
set_tests_properties(Rtl.SlowShell Rtl.SlowFifo Rtl.SlowFinalists Rtl.SlowBridges PROPERTIES
  LABELS slow TIMEOUT 1800)
