# The rules that build a design file from Verilog. The shipped designs and a user's CMake project
# use them. The Python package rc1000_verilate generates the C++.
#
# The properties of the target rc1000_design_runtime give the paths of Verilator and the sources.
# Verilator's own verilate() is not used, because it compiles the runtime again for every design.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

# rc1000_add_design(<name> TOP <module> [SOURCES <file>...] [SHIPPED_RTL]
#                   [INCLUDE_DIRECTORIES <folder>...] [DEFINES <name>[=<value>]...]
#                   [PARAMETERS <name>=<value>...]
#                   [CIPHER AES|MARS|RC6|SERPENT|TWOFISH|NONE] [KEY_BITS <128|192|256>...]
#                   [RATED_CLOCK_HZ <rate>] [DESCRIPTION <text>] [DIRECTORY <folder>]
#                   [CLOCKS <port>...] [RESETS <port>=low|high...] [INTERRUPTS <port>...]
#                   [BUSES <kind>:<prefix>...] [TIES <port>=<value>...] [REGISTERS <file>...]
#                   [WORD_ADDRESSES] [COVERAGE] [LINT])
#
# Builds <name>.so in DIRECTORY, as the target design_<name>. The top module's ports determine the
# kind of design. docs/designs.md has the defaults.
function(rc1000_add_design name)
  set(target ${_rc1000_target_prefix}design_${name})
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHIPPED_RTL;WORD_ADDRESSES;COVERAGE;LINT"
    "TOP;CIPHER;RATED_CLOCK_HZ;DESCRIPTION;DIRECTORY"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINES;PARAMETERS;KEY_BITS;CLOCKS;RESETS;INTERRUPTS;BUSES;TIES;REGISTERS")
  _rc1000_check_arguments()
  _rc1000_verilate(${target} out --cc --trace)

  set(dpi_sources ${arg_SOURCES})
  list(FILTER dpi_sources INCLUDE REGEX "\\.(c|cc|cpp|cxx)$")
  if(dpi_sources)
    enable_language(C)
    set_source_files_properties(${dpi_sources} PROPERTIES OBJECT_DEPENDS "${out}/this_design.h")
  endif()
  add_library(${target}_models STATIC ${dpi_sources}
    "${out}/Vdesign.fast.cpp" "${out}/Vdesign.slow.cpp"
    "${out}/Vshell.fast.cpp" "${out}/Vshell.slow.cpp")
  target_include_directories(${target}_models SYSTEM PUBLIC "${out}")
  target_include_directories(${target}_models PRIVATE ${arg_INCLUDE_DIRECTORIES})
  target_link_libraries(${target}_models PUBLIC rc1000_design_runtime)
  target_compile_options(${target}_models PUBLIC $<$<CONFIG:>:-O2> PRIVATE -w
    "-fmacro-prefix-map=${out}/=")

  get_target_property(folder rc1000_design_runtime RC1000_DESIGN_FILE_DIR)
  add_library(${target} MODULE "${folder}/entry.cpp")
  target_link_libraries(${target} PRIVATE ${target}_models)
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${folder}/exports.map" LINKER:--no-undefined
    LINKER:--wrap=__cxa_atexit)
  set_target_properties(${target} ${target}_models PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Link-time optimisation inlines the model's evaluation into the clock loop.
    set_target_properties(${target} ${target}_models PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
endfunction()

# Validates the caller's arg_* variables. rc1000_verilate/request.py has the other defaults.
macro(_rc1000_check_arguments)
  if(NOT TARGET rc1000_design_runtime)
    message(FATAL_ERROR "To build a design, install Verilator (Debian: verilator)")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rc1000_add_design() has no argument ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_TOP)
    message(FATAL_ERROR "rc1000_add_design() needs TOP")
  endif()
  if(NOT DEFINED arg_DIRECTORY)
    set(arg_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  string(TOUPPER "${arg_CIPHER}" arg_CIPHER)
  if(NOT "${arg_CIPHER}" MATCHES "^(NONE|AES|MARS|RC6|SERPENT|TWOFISH)?$")
    message(FATAL_ERROR "CIPHER is one of NONE, AES, MARS, RC6, SERPENT, TWOFISH, not ${arg_CIPHER}")
  elseif(NOT "${arg_KEY_BITS};" MATCHES "^;$|^((128|192|256);)+$")
    message(FATAL_ERROR "KEY_BITS are among 128, 192 and 256, not ${arg_KEY_BITS}")
  elseif(DEFINED arg_RATED_CLOCK_HZ AND
      (NOT arg_RATED_CLOCK_HZ MATCHES "^[1-9][0-9]*$" OR arg_RATED_CLOCK_HZ LESS 400000))
    message(FATAL_ERROR "RATED_CLOCK_HZ is a whole number from 400000, not ${arg_RATED_CLOCK_HZ}")
  endif()
endmacro()

# Sets `result` to the value of `variable` as a JSON string.
function(_rc1000_json_string variable result)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${${variable}}")
  string(REPLACE "\r" "\\r" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

# Writes the caller's arg_* variables to `file`, as the fields of rc1000_verilate/request.py. In a
# file they need no shell quoting, and a change to them runs the rule again.
function(_rc1000_write_request file)
  set(request "{\"name\": \"${name}\"")
  foreach(key SHIPPED_RTL WORD_ADDRESSES COVERAGE LINT)
    if(arg_${key})
      string(TOLOWER ${key} field)
      string(APPEND request ",\n \"${field}\": true")
    endif()
  endforeach()
  foreach(key DESCRIPTION TOP CIPHER RATED_CLOCK_HZ WORKING_DIRECTORY VERILATOR RTL_DIRECTORY OUT)
    _rc1000_json_string(arg_${key} value)
    string(TOLOWER ${key} field)
    string(APPEND request ",\n \"${field}\": ${value}")
  endforeach()
  foreach(key SOURCES INCLUDE_DIRECTORIES DEFINES PARAMETERS KEY_BITS SHELL_OPTIONS CLOCKS RESETS
      INTERRUPTS BUSES TIES REGISTERS)
    string(TOLOWER ${key} field)
    string(APPEND request ",\n \"${field}\": [")
    set(separator "")
    foreach(item IN LISTS arg_${key})
      _rc1000_json_string(item value)
      string(APPEND request "${separator}${value}")
      set(separator ", ")
    endforeach()
    string(APPEND request "]")
  endforeach()
  file(CONFIGURE OUTPUT "${file}" CONTENT "@request@}\n" @ONLY)
endfunction()

# A validator for find_program(). FindPython3 would start the interpreter a dozen times.
function(_rc1000_is_supported_python result program)
  execute_process(COMMAND "${program}" -c "import sys; sys.exit(sys.version_info < (3, 11))"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Adds the rule that runs rc1000_verilate on the caller's `name` and arg_* variables, and sets
# `out_variable` to its output directory. Further arguments are Verilator's options for Vshell.
function(_rc1000_verilate target out_variable)
  find_program(RC1000_PYTHON python3 VALIDATOR _rc1000_is_supported_python
    DOC "The Python interpreter that builds designs")
  if(NOT RC1000_PYTHON)
    message(FATAL_ERROR "To build a design, install Python 3.11 or later (Debian: python3)")
  endif()

  set(out "${CMAKE_CURRENT_BINARY_DIR}/${target}.verilated")
  set(${out_variable} "${out}" PARENT_SCOPE)
  foreach(paths arg_SOURCES arg_INCLUDE_DIRECTORIES arg_REGISTERS)
    list(TRANSFORM ${paths} PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" REGEX "^[^/]")
  endforeach()
  get_target_property(arg_VERILATOR rc1000_design_runtime RC1000_VERILATOR)
  get_target_property(arg_RTL_DIRECTORY rc1000_design_runtime RC1000_RTL_DIR)
  set(arg_OUT "${out}")
  set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(arg_SHELL_OPTIONS ${ARGN})
  _rc1000_write_request("${out}.json")

  file(GLOB program "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rc1000_verilate/*.py")
  set(slow "${out}/Vdesign.slow.cpp" "${out}/Vshell.slow.cpp")
  add_custom_command(
    OUTPUT "${out}/this_design.h" "${out}/this_verilog.h" "${out}/this_sources.h"
      "${out}/Vdesign.fast.cpp" "${out}/Vshell.fast.cpp" ${slow}
    # These options ignore the user's Python environment and locale, and write no bytecode.
    COMMAND "${RC1000_PYTHON}" -E -S -B -X utf8 -m rc1000_verilate "${out}.json"
    WORKING_DIRECTORY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}"
    DEPENDS "${out}.json" "${arg_VERILATOR}" ${program} ${arg_SOURCES}
    DEPFILE "${out}/sources.d"
    COMMENT "Verilating ${arg_TOP} for ${target}"
    VERBATIM)
  # Verilator's tracer stores 64-bit values at 32-bit boundaries, which UBSan would report.
  set_source_files_properties(${slow} PROPERTIES
    COMPILE_OPTIONS "-O1;-fno-lto;-fno-sanitize=alignment")
endfunction()
