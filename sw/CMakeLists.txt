add_library(rc1000_fastaes STATIC fastaes/device.cpp fastaes/job.cpp fastaes/reference.cpp)
rc1000_own_code(rc1000_fastaes sw)
target_link_libraries(rc1000_fastaes PUBLIC rc1000_drivers OpenSSL::Crypto)

add_executable(rc1000
  cli/command_line.cpp
  cli/console.cpp
  cli/descriptor.cpp
  cli/design_build.cpp
  cli/design_request.cpp
  cli/input.cpp
  cli/interrupt.cpp
  cli/job_commands.cpp
  cli/job_report.cpp
  cli/listing_commands.cpp
  cli/main.cpp
  cli/options.cpp
  cli/output.cpp
  cli/recording_options.cpp
  cli/trace_commands.cpp
  cli/trace_diff.cpp
  cli/trace_filter.cpp
  cli/trace_text.cpp
  cli/workshop.cpp)
rc1000_own_code(rc1000 sw)
rc1000_compile_in_units(rc1000 10)
target_link_libraries(rc1000 PRIVATE
  rc1000_fastaes rc1000_platform rc1000_trace_readers CLI11::CLI11)
target_compile_definitions(rc1000 PRIVATE "RC1000_VERSION=\"${PROJECT_VERSION}\"")
add_dependencies(rc1000 rc1000_design_runtime)
install(TARGETS rc1000)

if(RC1000_BUILD_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples)
  get_directory_property(examples DIRECTORY examples BUILDSYSTEM_TARGETS)
  list(FILTER examples EXCLUDE REGEX "^design_")
  foreach(example IN LISTS examples)
    rc1000_own_code(${example} sw)
  endforeach()
endif()
