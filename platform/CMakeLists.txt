# The platform's libraries, and librc1000, which users' programs link.

add_compile_definitions(SC_INCLUDE_DYNAMIC_PROCESSES "RC1000_VERSION=\"${PROJECT_VERSION}\"")

rc1000_library(platform/settings USES base PRIVATE tomlplusplus::tomlplusplus)
rc1000_library(platform/kernel USES models/tlm PRIVATE Threads::Threads EXCEPT sc_main.cpp)
rc1000_library(platform/recording USES platform/settings platform/kernel)
rc1000_library(platform/compiler USES models/gpu/simt)
rc1000_embed(rc1000_platform_compiler compiler/prelude.cl)
rc1000_library(platform/machine
  USES platform/recording platform/compiler models/board models/gpu models/host models/network
  PRIVATE ${CMAKE_DL_LIBS})
rc1000_library(platform/checker USES platform/machine PRIVATE PkgConfig::XXHASH)
rc1000_library(platform/stress USES platform/checker)
rc1000_library(platform/guest USES platform/checker PRIVATE PkgConfig::LIBDW)

# These are objects and not archives, because the drivers, SystemC and users' programs refer to
# their functions without depending on these targets.
rc1000_library(platform/host_api OBJECT USES platform/stress)
rc1000_library(platform/systemc OBJECT USES platform/checker)
add_library(rc1000_sc_main OBJECT kernel/sc_main.cpp)
rc1000_own_code(rc1000_sc_main platform/kernel)

# What a program or a shared library links to contain the simulator.
add_library(rc1000_simulator INTERFACE)
foreach(objects rc1000_platform_host_api rc1000_platform_systemc rc1000_sc_main)
  target_sources(rc1000_simulator INTERFACE $<TARGET_OBJECTS:${objects}>)
  target_link_libraries(rc1000_simulator INTERFACE ${objects})
endforeach()

set_source_files_properties(host_api/debugger.cpp PROPERTIES
  COMPILE_OPTIONS "-O0;-g;-fdebug-prefix-map=${PROJECT_BINARY_DIR}=.;-fdebug-prefix-map=${PROJECT_SOURCE_DIR}=.")

# Lets the error for a shipped design that is not built yet differ from that for an unknown name.
get_target_property(designs rc1000_designs RC1000_NAMES)
list(JOIN designs " " designs)
target_compile_definitions(rc1000_platform_machine PRIVATE "RC1000_SHIPPED_DESIGNS=\" ${designs} \"")

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(rc1000_platform_machine PRIVATE "RC1000_BIN_TO_LIB=\"${bin_to_lib}\"")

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
target_include_directories(rc1000_platform_settings PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# librc1000: the host API and the card as a module, for users' own programs.
add_library(rc1000_shared SHARED)
add_library(rc1000::rc1000 ALIAS rc1000_shared)
target_link_libraries(rc1000_shared PRIVATE rc1000_simulator)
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

# What a user's device is compiled with. It needs no library of ours.
add_library(rc1000_device INTERFACE)
add_library(rc1000::device ALIAS rc1000_device)
rc1000_offer(rc1000_device PkgConfig::SYSTEMC)
