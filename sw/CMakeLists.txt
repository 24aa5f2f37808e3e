rc1000_library(sw/fastaes USES base drivers/rc1000 drivers/gpu EXCEPT library.cpp
  LIBRARIES OpenSSL::Crypto PkgConfig::CRYPTOPP PkgConfig::XXHASH)
rc1000_headers(sw/cli)
rc1000_headers(sw/bench)

# libfastaes: the same job path, for users' own programs.
add_library(rc1000_fastaes_shared SHARED fastaes/library.cpp)
add_library(rc1000::fastaes ALIAS rc1000_fastaes_shared)
rc1000_own_code(rc1000_fastaes_shared)
target_link_libraries(rc1000_fastaes_shared PRIVATE rc1000::rc1000 rc1000_sw_fastaes)
rc1000_offer(rc1000_fastaes_shared rc1000::rc1000)
target_link_options(rc1000_fastaes_shared PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/fastaes/exports.map")
set_target_properties(rc1000_fastaes_shared PROPERTIES
  OUTPUT_NAME fastaes SOVERSION 1 INSTALL_RPATH $ORIGIN)
install(TARGETS rc1000_fastaes_shared)

# All of the program but its main(), so that tests can call its parsers.
add_library(rc1000_cli STATIC
  cli/application_options.cpp
  cli/bench_command.cpp
  cli/command_line.cpp
  cli/conclusion.cpp
  cli/console.cpp
  cli/core_timing.cpp
  cli/crypt_machine.cpp
  cli/descriptor.cpp
  cli/design/design_build.cpp
  cli/design/design_options.cpp
  cli/design/design_request.cpp
  cli/design/designs_command.cpp
  cli/design_fit.cpp
  cli/device_names.cpp
  cli/exploration_options.cpp
  cli/failure.cpp
  cli/file_commands.cpp
  cli/files.cpp
  cli/image/image.cpp
  cli/image/image_command.cpp
  cli/image/image_note.cpp
  cli/image/image_page.cpp
  cli/input.cpp
  cli/interrupt.cpp
  cli/job_commands.cpp
  cli/job_report.cpp
  cli/key_text.cpp
  cli/listing_commands.cpp
  cli/machine_run.cpp
  cli/option_groups.cpp
  cli/option_values.cpp
  cli/options.cpp
  cli/output.cpp
  cli/page.cpp
  cli/password.cpp
  cli/programs.cpp
  cli/qemu/guest_debugger.cpp
  cli/qemu/guest_request.cpp
  cli/qemu/initramfs.cpp
  cli/qemu/qemu_command.cpp
  cli/qemu/qemu_options.cpp
  cli/qemu/qemu_process.cpp
  cli/qemu/serial_ports.cpp
  cli/recording_options.cpp
  cli/reproduce/cluster_paper.cpp
  cli/reproduce/core_papers.cpp
  cli/reproduce/figures.cpp
  cli/reproduce/figures_page.cpp
  cli/reproduce/figures_text.cpp
  cli/reproduce/finalists_paper.cpp
  cli/reproduce/module_timing.cpp
  cli/reproduce/rc1000_paper.cpp
  cli/reproduce/reproduce_command.cpp
  cli/reproduce/workload.cpp
  cli/shared_files.cpp
  cli/shell/completion.cpp
  cli/shell/manual_page.cpp
  cli/sweep/axis_text.cpp
  cli/sweep/journal.cpp
  cli/sweep/plan.cpp
  cli/sweep/plot.cpp
  cli/sweep/ranks.cpp
  cli/sweep/results.cpp
  cli/sweep/sweep_command.cpp
  cli/sweep/sweep_page.cpp
  cli/sweep/tasks.cpp
  cli/synth/netlist.cpp
  cli/synth/synth_command.cpp
  cli/synth/yosys.cpp
  cli/trace/trace_commands.cpp
  cli/trace/trace_diff.cpp
  cli/trace/trace_filter.cpp
  cli/trace/trace_options.cpp
  cli/trace/trace_text.cpp
  cli/workshop.cpp)
rc1000_own_code(rc1000_cli sw/cli)
rc1000_compile_in_units(rc1000_cli 38)
# A run spends almost none of its time in these files, and the demo's build spends a third.
target_compile_options(rc1000_cli PRIVATE $<$<CONFIG:Release>:-O1>)
rc1000_embed(rc1000_cli cli/page.css cli/qemu/init.sh
  cli/reproduce/papers/cluster.toml cli/reproduce/papers/finalists.toml
  cli/reproduce/papers/hls.toml cli/reproduce/papers/parallelism.toml cli/reproduce/papers/rc1000.toml)
target_link_libraries(rc1000_cli
  PUBLIC rc1000_sw_fastaes rc1000_platform_guest rc1000_platform_host_api_headers rc1000_traces_report
  PRIVATE CLI11::CLI11 Threads::Threads tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_definitions(rc1000_cli PRIVATE "RC1000_VERSION=\"${PROJECT_VERSION}\"")

add_executable(rc1000 cli/main.cpp)
rc1000_own_code(rc1000)
target_link_libraries(rc1000 PRIVATE rc1000_cli rc1000_simulator)
add_dependencies(rc1000 rc1000_design_aes) # the other designs are built only with everything
install(TARGETS rc1000)

set(manual "${CMAKE_INSTALL_MANDIR}/man1")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${manual}")
add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/${manual}/rc1000.1"
  COMMAND rc1000 __manual > "${PROJECT_BINARY_DIR}/${manual}/rc1000.1" DEPENDS rc1000 VERBATIM)
add_custom_target(rc1000_manual ALL DEPENDS "${PROJECT_BINARY_DIR}/${manual}/rc1000.1")
install(FILES "${PROJECT_BINARY_DIR}/${manual}/rc1000.1" DESTINATION "${manual}")

# What `rc1000 image` loads.
add_library(rc1000_image MODULE cli/image/codec_module.cpp)
rc1000_own_code(rc1000_image sw/cli)
target_link_libraries(rc1000_image PRIVATE fmt::fmt PkgConfig::GRAPHICSMAGICK)
set_target_properties(rc1000_image PROPERTIES PREFIX "" OUTPUT_NAME image
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
add_dependencies(rc1000_cli rc1000_image)
install(TARGETS rc1000_image LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")

# What `rc1000 sweep` loads under mpirun.
if(OPENMPI_FOUND)
  add_library(rc1000_mpi MODULE cli/sweep/mpi_module.c)
  rc1000_own_code(rc1000_mpi sw/cli)
  target_link_libraries(rc1000_mpi PRIVATE PkgConfig::OPENMPI)
  set_target_properties(rc1000_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
  install(TARGETS rc1000_mpi LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")
endif()

# What the Python package needs for its simulated threads.
add_library(rc1000_python_relay MODULE python/relay.c)
rc1000_own_code(rc1000_python_relay)
target_link_libraries(rc1000_python_relay PRIVATE PkgConfig::FFI Threads::Threads)
set_target_properties(rc1000_python_relay PROPERTIES PREFIX "" OUTPUT_NAME python_relay
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
install(TARGETS rc1000_python_relay LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")

# A program for the Linux guest, which has no shared libraries.
add_executable(rc1000-crypt EXCLUDE_FROM_ALL guest/rc1000_crypt.c)
rc1000_own_code(rc1000-crypt drivers/linux)
target_link_options(rc1000-crypt PRIVATE -static)
set_target_properties(rc1000-crypt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/guest")

if(RC1000_BUILD_TESTS)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_subdirectory(examples)
  get_directory_property(examples DIRECTORY examples BUILDSYSTEM_TARGETS)
  list(FILTER examples EXCLUDE REGEX "^design_")
  foreach(example IN LISTS examples)
    rc1000_own_code(${example})
  endforeach()
endif()
