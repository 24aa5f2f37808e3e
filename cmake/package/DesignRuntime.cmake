# The library that every design file links: Verilator's runtime, and the project's hooks into it.
include_guard(GLOBAL)

# Sets `result` to the program whose version matches the headers in VERILATOR_ROOT. Verilator's CMake
# package may have found a different installation's program on the PATH.
function(_rc1000_verilator_program result)
  set(${result} "${VERILATOR_BIN}")
  foreach(program "${VERILATOR_BIN}" "${VERILATOR_ROOT}/../../bin/verilator_bin")
    execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE version ERROR_QUIET)
    if(version MATCHES "^Verilator ${verilator_VERSION} ")
      cmake_path(SET ${result} NORMALIZE "${program}")
      break()
    endif()
  endforeach()
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()

# Sets up `target` as that library. `root` contains models/fpga/design_file and rtl. The sources are
# added unless the target is imported.
function(_rc1000_design_runtime target root)
  set(folder "${root}/models/fpga/design_file")
  get_target_property(imported ${target} IMPORTED)
  set(scope INTERFACE)
  if(NOT imported)
    set(scope PUBLIC)
    target_sources(${target} PRIVATE
      "${VERILATOR_ROOT}/include/verilated.cpp"
      "${VERILATOR_ROOT}/include/verilated_cov.cpp"
      "${VERILATOR_ROOT}/include/verilated_dpi.cpp"
      "${VERILATOR_ROOT}/include/verilated_threads.cpp"
      "${VERILATOR_ROOT}/include/verilated_vcd_c.cpp"
      "${folder}/bus_events.cpp"
      "${folder}/coverage.cpp"
      "${folder}/fixed_point.cpp"
      "${folder}/loop_limit.cpp"
      "${folder}/read_memory.cpp"
      "${folder}/signal_tap.cpp"
      "${folder}/verilator_hooks.cpp")
    set_source_files_properties("${VERILATOR_ROOT}/include/verilated_vcd_c.cpp" PROPERTIES
      COMPILE_OPTIONS -fno-sanitize=alignment) # as in Designs.cmake
    set_target_properties(${target} PROPERTIES
      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
  target_include_directories(${target} SYSTEM ${scope}
    "${VERILATOR_ROOT}/include" "${VERILATOR_ROOT}/include/vltstd")
  target_compile_features(${target} ${scope} cxx_std_20)
  target_compile_options(${target} ${scope} "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include \"${folder}/verilator_hooks.h\">"
    $<$<CXX_COMPILER_ID:Clang>:-fbracket-depth=4096>)
  target_link_libraries(${target} ${scope} -pthread)
  _rc1000_verilator_program(verilator)
  set_target_properties(${target} PROPERTIES
    RC1000_DESIGN_FILE_DIR "${folder}"
    RC1000_RTL_DIR "${root}/rtl"
    RC1000_VERILATOR "${verilator}")
endfunction()
