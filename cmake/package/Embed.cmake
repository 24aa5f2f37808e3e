# The Verilog of a design's whole FPGA as one text, which its file carries for `rc1000 synth`.
# Verilate.cmake includes this.

# `#(.A(1), .B(2))` for A=1;B=2.
function(as_overrides result)
  set(overrides ${ARGN})
  list(TRANSFORM overrides REPLACE "^([^=]*)=(.*)$" ".\\1(\\2)")
  list(JOIN overrides ", " overrides)
  if(NOT overrides STREQUAL "")
    set(overrides "#(${overrides})")
  endif()
  set(${result} "${overrides}" PARENT_SCOPE)
endfunction()

# Sets `verilog` to what a synthesis tool would see of these arguments, or to nothing.
function(preprocess)
  execute_process(COMMAND "${VERILATOR}" -E -DSYNTHESIS -UVERILATOR -Uverilator ${ARGN}
    WORKING_DIRECTORY "${OUT}" RESULT_VARIABLE failed OUTPUT_VARIABLE verilog ERROR_QUIET)
  if(failed)
    set(verilog "")
  endif()
  return(PROPAGATE verilog)
endfunction()

# Writes this_verilog.h, and sets `verilog`. `model` was made of the module `top`, from the further arguments.
function(embed_verilog model top parameters)
  preprocess(${ARGN})

  # Verilator also finds a module in a file of its name, which its preprocessor alone does not.
  files_read_for(${model} files)
  list(FILTER files INCLUDE REGEX "\\.s?v$")
  set(found "")
  foreach(file IN LISTS files)
    string(FIND "${verilog}" " \"${file}\" " place)
    if(place EQUAL -1)
      list(APPEND found "${file}")
    endif()
  endforeach()
  preprocess(${ARGN} ${found})

  if(NOT verilog STREQUAL "")
    as_overrides(overrides ${parameters})
    string(APPEND verilog "module rc1000_fpga;\n"
      "  (* keep, keep_hierarchy *) ${top} ${overrides} u_top ();\nendmodule\n")
  endif()
  file(WRITE "${OUT}/this_verilog.h"
    "inline constexpr char kThisVerilog[] = R\"rc1000_verilog(${verilog})rc1000_verilog\";\n")
  return(PROPAGATE verilog)
endfunction()
