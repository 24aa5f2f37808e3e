# From SystemVerilog to a design file.
#
# Verilator's own verilate() would compile its runtime again for every design, so the two steps are
# spelt out here and the runtime is built once.

set(RC1000_DESIGN_FILE_DIR "${PROJECT_SOURCE_DIR}/models/fpga/design_file")
set(RC1000_DESIGNS_DIR "${CMAKE_INSTALL_LIBDIR}/rc1000/designs")

add_library(rc1000_verilator STATIC
  "${VERILATOR_ROOT}/include/verilated.cpp"
  "${VERILATOR_ROOT}/include/verilated_threads.cpp"
  "${VERILATOR_ROOT}/include/verilated_vcd_c.cpp")
target_include_directories(rc1000_verilator SYSTEM PUBLIC
  "${VERILATOR_ROOT}/include" "${VERILATOR_ROOT}/include/vltstd")
target_compile_options(rc1000_verilator PUBLIC
  "SHELL:-include \"${RC1000_DESIGN_FILE_DIR}/verilator_hooks.h\"")
target_link_libraries(rc1000_verilator PUBLIC Threads::Threads)

# An object library, because the runtime needs the hooks and they need the runtime.
add_library(rc1000_design_runtime OBJECT
  "${RC1000_DESIGN_FILE_DIR}/signal_tap.cpp"
  "${RC1000_DESIGN_FILE_DIR}/verilator_hooks.cpp")
rc1000_own_code(rc1000_design_runtime models)
target_link_libraries(rc1000_design_runtime PUBLIC rc1000_verilator)
target_sources(rc1000_design_runtime INTERFACE $<TARGET_OBJECTS:rc1000_design_runtime>)

# rc1000_verilate(<target> TOP <module> SOURCES <file>... [ARGS <verilator argument>...])
#
# A static library with the class Vdesign, in <Vdesign.h>.
function(rc1000_verilate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP" "SOURCES;ARGS")
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${target}.verilated")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Verilate.cmake")
  list(TRANSFORM arg_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" REGEX "^[^/]")
  # Loops that fill a ROM are not worth unrolling; generate loops have a far higher limit.
  set(arguments --top-module ${arg_TOP} -O3 --x-assign fast --x-initial fast --unroll-count 32
    --assert ${arg_ARGS})
  add_custom_command(
    OUTPUT "${out}/fast.cpp" "${out}/slow.cpp" "${out}/Vdesign.h"
    COMMAND "${CMAKE_COMMAND}" "-DVERILATOR=${VERILATOR_BIN}" "-DOUT=${out}"
      "-DARGUMENTS=${arguments}" "-DSOURCES=${arg_SOURCES}" -P "${script}"
    DEPENDS ${arg_SOURCES} "${script}"
    COMMENT "Verilating ${arg_TOP} for ${target}"
    VERBATIM)
  add_library(${target} STATIC "${out}/fast.cpp" "${out}/slow.cpp")
  set_source_files_properties("${out}/slow.cpp" PROPERTIES COMPILE_OPTIONS -O0)
  target_include_directories(${target} SYSTEM PUBLIC "${out}")
  target_link_libraries(${target} PUBLIC rc1000_design_runtime)
endfunction()

# rc1000_add_design(<name> TOP <module> SOURCES <file>... DESCRIPTION <text> CIPHER AES|NONE
#                   KEY_BITS <128|192|256>... RATED_CLOCK_HZ <rate>
#                   [PARAMETERS <name>=<value>...] [DIRECTORY <folder>])
#
# The design file <name>.so, as the target design_<name>. Without DIRECTORY it is a shipped design,
# which is installed and can be chosen by name.
function(rc1000_add_design name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP;DESCRIPTION;CIPHER;RATED_CLOCK_HZ;DIRECTORY"
    "SOURCES;KEY_BITS;PARAMETERS")
  set(target design_${name})
  list(TRANSFORM arg_PARAMETERS PREPEND -G)
  rc1000_verilate(${target}_model TOP ${arg_TOP} SOURCES ${arg_SOURCES}
    ARGS --cc --trace ${arg_PARAMETERS})

  set(key_sizes 0)
  foreach(bits IN LISTS arg_KEY_BITS)
    math(EXPR key_sizes "${key_sizes} | (1 << (${bits} - 128) / 64)")
  endforeach()

  add_library(${target} MODULE "${RC1000_DESIGN_FILE_DIR}/entry.cpp")
  rc1000_own_code(${target} models)
  target_link_libraries(${target} PRIVATE ${target}_model)
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${RC1000_DESIGN_FILE_DIR}/exports.map" LINKER:--no-undefined
    LINKER:--wrap=__cxa_atexit)
  target_compile_definitions(${target} PRIVATE
    "RC1000_THIS_NAME=\"${name}\""
    "RC1000_THIS_DESCRIPTION=\"${arg_DESCRIPTION}\""
    RC1000_THIS_CIPHER=RC1000_CIPHER_${arg_CIPHER}
    RC1000_THIS_KEY_SIZES=${key_sizes}
    RC1000_THIS_RATED_CLOCK_HZ=${arg_RATED_CLOCK_HZ})
  if(NOT arg_DIRECTORY)
    set(arg_DIRECTORY "${PROJECT_BINARY_DIR}/${RC1000_DESIGNS_DIR}")
    install(TARGETS ${target} LIBRARY DESTINATION "${RC1000_DESIGNS_DIR}")
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
endfunction()
