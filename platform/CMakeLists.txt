# Objects and not an archive: the drivers and SystemC refer to it without depending on it.
add_library(rc1000_platform OBJECT
  card_module.cpp
  checker/cpu_access.cpp
  checker/device_state.cpp
  checker/dma_ledger.cpp
  checker/loan.cpp
  checker/policies.cpp
  checker/poll_watch.cpp
  checker/program_memory.cpp
  checker/sram_window.cpp
  design_catalog.cpp
  faults.cpp
  fresh_kernel.cpp
  guest/guest_host.cpp
  guest/guest_machine.cpp
  guest/qemu_proxy.cpp
  host_api/call.cpp
  host_api/debugger.cpp
  host_api/dma.cpp
  host_api/dump.cpp
  host_api/errors.cpp
  host_api/interrupts.cpp
  host_api/leaks.cpp
  host_api/loops.cpp
  host_api/machine.cpp
  host_api/messages.cpp
  host_api/pci.cpp
  host_api/sram_pointer.cpp
  host_api/threads.cpp
  host_api/verdicts.cpp
  host_api/waits.cpp
  installation.cpp
  interruption.cpp
  model_params.cpp
  network.cpp
  node.cpp
  open_machine.cpp
  program_settings.cpp
  recording.cpp
  recording_size.cpp
  replay.cpp
  sc_main.cpp
  scheduler.cpp
  settings/quantity.cpp
  settings/settings.cpp
  settings/table.cpp
  settings/text.cpp
  settings/toml_file.cpp)
rc1000_own_code(rc1000_platform platform)
target_link_libraries(rc1000_platform
  PUBLIC rc1000_traces
  PRIVATE rc1000_models Threads::Threads PkgConfig::XXHASH tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_definitions(rc1000_platform PRIVATE
  SC_INCLUDE_DYNAMIC_PROCESSES "RC1000_VERSION=\"${PROJECT_VERSION}\"")
rc1000_compile_in_units(rc1000_platform 14)
set_source_files_properties(host_api/debugger.cpp PROPERTIES
  COMPILE_OPTIONS "-O0;-g;-fdebug-prefix-map=${PROJECT_BINARY_DIR}=.;-fdebug-prefix-map=${PROJECT_SOURCE_DIR}=.")

# So that a design which is shipped, but not built yet, is told from a mistake.
get_target_property(designs rc1000_designs RC1000_NAMES)
list(JOIN designs " " designs)
target_compile_definitions(rc1000_platform PRIVATE "RC1000_SHIPPED_DESIGNS=\" ${designs} \"")

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(rc1000_platform PRIVATE "RC1000_BIN_TO_LIB=\"${bin_to_lib}\"")

# The presets are compiled in, as {section, name, text}.
file(GLOB files CONFIGURE_DEPENDS presets/*/*.toml)
set(presets "")
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME section)
  rc1000_read_as_literal("${file}" text)
  string(APPEND presets "{\"${section}\", \"${name}\", ${text}},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@presets@" @ONLY)
target_include_directories(rc1000_platform PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# librc1000: the host API and the card as a module, for users' own programs.
add_library(rc1000_shared SHARED)
add_library(rc1000::rc1000 ALIAS rc1000_shared)
target_link_libraries(rc1000_shared PRIVATE rc1000_platform)
rc1000_offer(rc1000_shared)
target_link_options(rc1000_shared PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(rc1000_shared PROPERTIES
  OUTPUT_NAME rc1000 SOVERSION 1 LINKER_LANGUAGE CXX)
add_dependencies(rc1000_shared rc1000_design_aes)
install(TARGETS rc1000_shared)

add_library(rc1000_systemc INTERFACE)
add_library(rc1000::systemc ALIAS rc1000_systemc)
target_link_libraries(rc1000_systemc INTERFACE rc1000_shared PkgConfig::SYSTEMC)
