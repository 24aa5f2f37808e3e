# What every design file links: Verilator's runtime, and our hooks into it.
include_guard(GLOBAL)

# Sets up `target` as that library. `root` has models/fpga/design_file and rtl. Unless the
# target is imported, it gets the sources.
function(_rc1000_design_runtime target root)
  set(folder "${root}/models/fpga/design_file")
  get_target_property(imported ${target} IMPORTED)
  set(scope INTERFACE)
  if(NOT imported)
    set(scope PUBLIC)
    target_sources(${target} PRIVATE
      "${VERILATOR_ROOT}/include/verilated.cpp"
      "${VERILATOR_ROOT}/include/verilated_threads.cpp"
      "${VERILATOR_ROOT}/include/verilated_vcd_c.cpp"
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
  target_compile_options(${target} ${scope} "SHELL:-include \"${folder}/verilator_hooks.h\"")
  target_link_libraries(${target} ${scope} -pthread)
  set_target_properties(${target} PROPERTIES
    RC1000_DESIGN_FILE_DIR "${folder}"
    RC1000_RTL_DIR "${root}/rtl"
    RC1000_VERILATOR "${VERILATOR_BIN}")
endfunction()
