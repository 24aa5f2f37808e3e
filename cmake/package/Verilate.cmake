# A script: Verilates the design that the file REQUEST describes (Designs.cmake), in the folder OUT.
#
#   Vdesign        the top module, whose ports are checked
#   Vshell         for a datapath, the same inside the RTL shell
#   this_design.h  the models' headers, and the design's facts
#   this_sources.h its memories' files, and what a message needs to locate a loop
#   this_verilog.h its Verilog, for synthesis
#   messages.txt   all that the user should see, which is printed too
#
# The names of Verilator's files depend on the design, and a build rule's outputs cannot. So each
# model's are gathered in two: <model>.fast.cpp evaluates it, and <model>.slow.cpp sets it up and
# traces it.
cmake_minimum_required(VERSION 3.25)
include("${REQUEST}")
include("${CMAKE_CURRENT_LIST_DIR}/Embed.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Ports.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Shortcuts.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Sources.cmake")

# Each entry of a memory takes some 400 bytes of tracing code, and that has to be compiled.
set(most_traced_entries 16384)
set(MOST_TRACING_CODE_BYTES 16000000)
set(MOST_TRACED_BITS 65536)
file(REMOVE_RECURSE "${OUT}")
file(MAKE_DIRECTORY "${OUT}")

# Verilator cuts a path at a space, and expands what follows a $. So it sees each folder, and each
# source with such a name, through a link. The real names are put back in what it says.
set(links "")
set(targets "")
function(link_to target result)
  if(NOT target IN_LIST targets)
    list(LENGTH targets number)
    set(link link${number})
    if(NOT IS_DIRECTORY "${target}")
      file(MAKE_DIRECTORY "${OUT}/${link}")
      cmake_path(GET target FILENAME name)
      string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "_" name "${name}")
      string(APPEND link "/${name}")
    endif()
    file(CREATE_LINK "${target}" "${OUT}/${link}" SYMBOLIC)
    list(APPEND links "${link}")
    list(APPEND targets "${target}")
  endif()
  list(FIND targets "${target}" number)
  list(GET links ${number} ${result})
  return(PROPAGATE links targets ${result})
endfunction()

function(unlink_paths variable)
  foreach(link target IN ZIP_LISTS links targets)
    if(IS_DIRECTORY "${target}")
      string(APPEND link /)
      string(APPEND target /)
    endif()
    string(REPLACE " ${link}" " ${target}" ${variable} "${${variable}}")
  endforeach()
  return(PROPAGATE ${variable})
endfunction()

function(tell text)
  unlink_paths(text)
  file(APPEND "${OUT}/messages.txt" "${text}")
  string(STRIP "${text}" text)
  if(NOT text STREQUAL "")
    message("${text}")
  endif()
endfunction()

function(give_up text)
  tell("${text}")
  message(FATAL_ERROR "The design ${NAME} cannot be built")
endfunction()

function(remove_model model)
  file(GLOB files "${OUT}/${model}*")
  file(REMOVE ${files})
endfunction()

# Sets `failed` and `said`. Delays are ignored, as they are by synthesis.
function(verilate model)
  options_for_shortcuts(tuning)
  execute_process(
    COMMAND "${VERILATOR}" --prefix ${model} --Mdir . -O3 --x-assign fast --x-initial fast
      --assert --no-timing --timescale 1ns/1ps --timescale-override /1ps
      --trace-underscore --trace-max-array ${most_traced_entries} --trace-max-width ${MOST_TRACED_BITS}
      --output-split-ctrace 2000
      -Wno-fatal -Werror-USERERROR -Werror-USERFATAL -Wno-ASSIGNDLY -Wno-STMTDLY ${tuning} ${ARGN}
    WORKING_DIRECTORY "${OUT}" RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  string(REGEX REPLACE "- (V e r i l a t i o n|Verilator:) [^\n]*\n" "" said "${said}") # statistics
  # A long loop over an array of registers has to be unrolled. One that fills a ROM is best not.
  if(said MATCHES "BLKLOOPINIT|Loop unrolling took too long" AND NOT "--unroll-count" IN_LIST ARGN)
    verilate(${model} ${ARGN} --unroll-count 65536 --unroll-stmts 10000000)
  elseif(NOT failed AND "--cc" IN_LIST ARGN AND NOT "--x-initial-edge" IN_LIST ARGN)
    # Where no edge detector is recognised, every process runs once at power-up, and so every reset.
    find_edge_detectors(${model})
    if(edge_detectors STREQUAL "")
      remove_model(${model})
      verilate(${model} ${ARGN} --x-initial-edge)
    endif()
  endif()
  return(PROPAGATE failed said)
endfunction()

# Verilator's -G reads a bare number as C does, in 32 bits. This makes it a Verilog literal, which
# means the same there and in the RTL shell.
function(make_literals)
  set(literals "")
  foreach(parameter IN LISTS PARAMETERS)
    if(parameter MATCHES "^([^=]*)=0[xX]([0-9A-Fa-f]+)$")
      string(LENGTH "${CMAKE_MATCH_2}" digits)
      math(EXPR bits "(${digits} + 7) / 8 * 32")
      set(parameter "${CMAKE_MATCH_1}=${bits}'h${CMAKE_MATCH_2}")
    elseif(parameter MATCHES "^([^=]*)=(-?)0*([0-9]+)$")
      set(parameter "${CMAKE_MATCH_1}=${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
      if(CMAKE_MATCH_3 GREATER 2147483648 AND CMAKE_MATCH_2 STREQUAL "-")
        give_up("%Error: ${parameter} does not fit in 32 bits; write it as a sized literal\n")
      elseif(CMAKE_MATCH_3 GREATER 2147483647 AND CMAKE_MATCH_2 STREQUAL "")
        string(LENGTH "${CMAKE_MATCH_3}" digits)
        math(EXPR bits "(${digits} + 18) / 19 * 64")
        set(parameter "${CMAKE_MATCH_1}=${bits}'d${CMAKE_MATCH_3}")
      endif()
    endif()
    list(APPEND literals "${parameter}")
  endforeach()
  set(PARAMETERS "${literals}" PARENT_SCOPE)
endfunction()

# A .v file may be Verilog in which `bit` is a name, or SystemVerilog after all. If it is neither,
# the errors are those of the reading that has fewer.
function(verilate_top)
  set(arguments --cc --trace --top-module ${TOP} ${inputs} ${ARGN})
  set(dialect +1364-2005ext+v)
  verilate(Vdesign ${dialect} ${arguments})
  if(failed AND "${SOURCES};" MATCHES "\\.v;")
    set(as_verilog "${said}")
    set(dialect "")
    verilate(Vdesign ${arguments})
    string(REGEX MATCHALL "%Error" first "${as_verilog}")
    string(REGEX MATCHALL "%Error" second "${said}")
    if(failed AND NOT first STRGREATER second)
      set(said "${as_verilog}")
    endif()
  endif()
  if(failed)
    refuse_shipped_modules("${said}")
    give_up("${said}")
  endif()
  foreach(entries 1024 32)
    size_of_tracing_code(bytes)
    if(bytes GREATER MOST_TRACING_CODE_BYTES)
      set(most_traced_entries ${entries})
      remove_model(Vdesign)
      verilate(Vdesign ${dialect} ${arguments})
    endif()
  endforeach()
  tell("${said}")
  return(PROPAGATE dialect said most_traced_entries)
endfunction()

# Gives up if `errors` say that a source of the user's lacks a module, and a shipped one has its name.
function(refuse_shipped_modules errors)
  string(REGEX MATCHALL "link[0-9]+/[^ :]*:[0-9]+:[0-9]+: Cannot find file containing module: '[^']*'"
    lines "${errors}")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^(link[0-9]+)/.*'(.*)'$" line "${line}")
    set(module "${CMAKE_MATCH_2}")
    file(REAL_PATH "${OUT}/${CMAKE_MATCH_1}" folder)
    file(REAL_PATH "${RTL_DIR}" shipped)
    cmake_path(IS_PREFIX shipped "${folder}" is_shipped)
    file(GLOB_RECURSE namesakes "${RTL_DIR}/${module}.sv")
    if(namesakes AND NOT is_shipped)
      string(REGEX REPLACE ": Cannot.*" "" place "${line}")
      give_up("%Error: ${place}: no source defines the module ${module}. Add its file. To use the \
shipped module of that name, add --shipped-rtl, or SHIPPED_RTL in CMake\n")
    endif()
  endforeach()
endfunction()

function(verilate_shell)
  as_overrides(overrides ${PARAMETERS})
  file(WRITE "${OUT}/shell_datapath.svh" "`define RC1000_DATAPATH ${TOP} ${overrides}\n")
  link_to("${RTL_DIR}/shell" shell)
  # The shell comes first, where no directive of the user's can reach it.
  file(GLOB files RELATIVE "${RTL_DIR}/shell" "${RTL_DIR}/shell/*.sv")
  list(TRANSFORM files PREPEND ${shell}/)
  set(arguments -I${shell} shell_datapath.svh ${files} ${inputs} ${shipped_inputs})
  set(parameters Lanes=${lanes} Cipher=${CIPHER_NUMBER} KeySizes=${key_sizes})
  list(TRANSFORM parameters PREPEND -G OUTPUT_VARIABLE options)
  verilate(Vshell ${OPTIONS} ${dialect} --top-module shell_top ${options} -DRC1000_CHECKS
    ${arguments})
  if(failed)
    give_up("%Error: ${TOP} cannot be put in the RTL shell\n${said}")
  endif()
  embed_verilog(Vshell shell_top "${parameters}" ${arguments})
  return(PROPAGATE links targets verilog)
endfunction()

# Also adds the model to `headers`, and its shortcuts to `build`.
function(gather model)
  file(GLOB parts RELATIVE "${OUT}" "${OUT}/${model}*.cpp")
  set(fast "")
  if(parts)
    set(fast "#include \"models/fpga/design_file/model_hooks.h\"\n")
  endif()
  set(slow "${fast}")
  foreach(part IN LISTS parts)
    if(part MATCHES "__Slow|__Syms|__Trace")
      string(APPEND slow "#include \"${part}\"\n")
    else()
      string(APPEND fast "#include \"${part}\"\n")
      list(APPEND evaluation "${OUT}/${part}")
    endif()
    if(NOT part MATCHES "__Syms|__Trace")
      list(APPEND logic "${OUT}/${part}")
    endif()
  endforeach()
  file(WRITE "${OUT}/${model}.fast.cpp" "${fast}")
  file(WRITE "${OUT}/${model}.slow.cpp" "${slow}")
  if(parts)
    find_shortcuts(${model} ${evaluation})
    limit_loops(${logic})
    reset_statements(${model})
    string(APPEND headers "#include <${model}.h>\n${specialization}")
    if(NOT statements STREQUAL "")
      string(APPEND headers "#include <${model}___024root.h>\n")
    endif()
    string(APPEND headers "template <>
struct rc1000::design_file::ModelFacts<${model}> {
  static constexpr bool kHasLoops = ${has_loops};
  static void assert_resets([[maybe_unused]] ${model}& model) {
${statements}  }
};
")
    list(JOIN shortcuts " " shortcuts)
    string(APPEND build ", ${model} [${shortcuts}]")
  endif()
  return(PROPAGATE headers build)
endfunction()

# Every source that Verilator read, included ones too, by its link. From version 5.040, a quoted
# hash comes before each name.
function(files_read_for model result)
  file(STRINGS "${OUT}/${model}__verFiles.dat" lines REGEX "^S .*\"link[0-9]+/" ENCODING UTF-8)
  list(TRANSFORM lines REPLACE "^[^\"]*(\"[^\"]*\" )?\"(link[0-9]+/.*)\"$" "\\2")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# The same in make's syntax.
function(write_dependencies model)
  files_read_for(${model} files)
  set(rule "")
  foreach(file IN LISTS files memory_files)
    string(PREPEND file " ")
    unlink_paths(file)
    string(SUBSTRING "${file}" 1 -1 file)
    string(REGEX REPLACE "([ #])" "\\\\\\1" file "${file}")
    string(REPLACE "$" "$$" file "${file}")
    string(APPEND rule " ${file}")
  endforeach()
  string(REPLACE " " "\\ " header "${OUT}/this_design.h")
  file(WRITE "${OUT}/sources.d" "${header}:${rule}\n")
endfunction()

# A top module that no source defines may be one of the shipped ones.
function(add_shipped_top)
  foreach(source IN LISTS SOURCES)
    file(STRINGS "${source}" lines REGEX "module[ \t]+${TOP}([^A-Za-z0-9_]|$)")
    if(NOT lines STREQUAL "")
      return()
    endif()
  endforeach()
  foreach(folder IN LISTS shipped_folders)
    if(EXISTS "${folder}/${TOP}.sv")
      list(APPEND SOURCES "${folder}/${TOP}.sv")
      set(top_is_shipped TRUE)
    endif()
  endforeach()
  if(SOURCES STREQUAL "")
    give_up("%Error: no shipped module is called ${TOP}, so name at least one source file\n")
  endif()
  return(PROPAGATE SOURCES top_is_shipped)
endfunction()

execute_process(COMMAND "${VERILATOR}" --version OUTPUT_VARIABLE VERSION COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "^Verilator ([^ \n]+).*" "\\1" VERSION "${VERSION}")

if("--sc" IN_LIST OPTIONS)
  # A Verilator that was built without SystemC asks for these, only for a makefile that is not used.
  set(ENV{SYSTEMC_INCLUDE} unused)
  set(ENV{SYSTEMC_LIBDIR} unused)
endif()

set(shipped_folders common aes aes/family aes/hls aes/polyphony aes/ctr_module shell
  finalists finalists/mars finalists/rc6 finalists/rijndael finalists/serpent finalists/twofish)
list(TRANSFORM shipped_folders PREPEND "${RTL_DIR}/")
add_shipped_top()

# Included files and missing modules are looked for in the folders that were named, and then in the
# sources' own. The shipped RTL comes last, and only for a shipped top or on request.
set(inputs ${DEFINES})
list(TRANSFORM inputs PREPEND -D)
foreach(folder IN LISTS INCLUDE_DIRECTORIES)
  link_to("${folder}" link)
  list(APPEND inputs -I${link})
endforeach()
foreach(source IN LISTS SOURCES)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET source FILENAME name)
  link_to("${folder}" link)
  set(file "${link}/${name}")
  if(NOT name MATCHES "^[A-Za-z0-9_.+-]+$")
    link_to("${source}" file)
  endif()
  list(APPEND inputs -I${link} ${file})
endforeach()
foreach(folder IN LISTS shipped_folders)
  link_to("${folder}" link)
  list(APPEND shipped_inputs -I${link})
endforeach()
list(LENGTH SOURCES source_count)
if(top_is_shipped AND source_count GREATER 1 AND NOT SHIPPED_RTL)
  verilate(Vdesign --lint-only --error-limit 1000 --top-module ${TOP} ${inputs})
  refuse_shipped_modules("${said}")
endif()
if(top_is_shipped OR SHIPPED_RTL)
  list(APPEND inputs ${shipped_inputs})
endif()

set(key_sizes 0)
foreach(bits IN LISTS KEY_BITS)
  math(EXPR key_sizes "${key_sizes} | (1 << (${bits} - 128) / 64)")
endforeach()

make_literals()
list(TRANSFORM PARAMETERS PREPEND -G OUTPUT_VARIABLE overrides)
verilate_top(${overrides})
check_ports("${OUT}/Vdesign.h" ${TOP})
if(lanes EQUAL 0 AND key_sizes GREATER 0)
  string(APPEND findings "%Error: ${TOP} is a board design, and only a datapath has a cipher or a key\n")
endif()
if(findings MATCHES "%Error")
  give_up("${findings}")
endif()
find_untraced_signals()
tell("${findings}${notes}")
describe_sources("${said}")

if(lanes EQUAL 0)
  embed_verilog(Vdesign ${TOP} "${PARAMETERS}" ${inputs})
  write_dependencies(Vdesign)
else()
  verilate_shell()
  write_dependencies(Vshell)
endif()
set(headers "#include \"models/fpga/design_file/evaluation.h\"\n")
set(build "Verilator ${VERSION}")
gather(Vdesign)
gather(Vshell)

literal_of("${DESCRIPTION_HEX}" description)
file(WRITE "${OUT}/this_design.h" "${headers}
#define RC1000_THIS_BUILD \"${build}\"
#define RC1000_THIS_NAME \"${NAME}\"
#define RC1000_THIS_DESCRIPTION ${description}
#define RC1000_THIS_CIPHER ${CIPHER_NUMBER}
#define RC1000_THIS_LANES ${lanes}
#define RC1000_THIS_KEY_SIZES ${key_sizes}
#define RC1000_THIS_RATED_CLOCK_HZ ${RATED_CLOCK_HZ}
")
