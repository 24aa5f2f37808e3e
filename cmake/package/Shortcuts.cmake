# Faster ways to evaluate a Verilated model than its public eval(). Verilate.cmake includes this.
#
#   direct-eval  calls the scheduling loop, without eval()'s work for tracing, threads and classes
#   skip-fall    lets a clock fall without an evaluation, if the RTL uses only its rising edge
#   direct-rise  runs the clocked logic once, if that clock's rising edge is the only trigger
#
# Each uses Verilator's generated code, which is not a public interface. So they exist only for the
# versions below, which CI runs, and only for a model in which every use of what they bypass is
# recognised. Anything else gets PublicEvaluation (models/fpga/design_file/evaluation.h).
set(VERSIONS_WITH_SHORTCUTS 5.006 5.020 5.032 5.052)

# Sets `result` to Verilator's options that the shortcuts of VERSION rely on.
function(options_for_shortcuts result)
  set(${result} "")
  if(VERSION STREQUAL 5.052)
    set(${result} -fno-ico-change-detect) # which would compare every input at every edge
  endif()
  return(PROPAGATE ${result})
endfunction()

# Sets `code` to the text of the files without comments, debugging code and white space.
function(read_generated_code)
  set(code "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND code "${text}")
  endforeach()
  string(REGEX REPLACE "#ifdef VL_DEBUG[^#]*#endif" "" code "${code}")
  string(REGEX REPLACE "\n *(VL_DEBUG_IF|//)[^\n]*" "" code "${code}")
  string(REGEX REPLACE "\n[^\n]*(// Prevent unused|std::ref\\(\\*vlSelf\\)| vlSymsp VL_ATTR_UNUSED)[^\n]*"
    "" code "${code}")
  string(REPLACE " " "" code "${code}")
  string(REPLACE "\n" "" code "${code}")
  string(REPLACE "vlSelfRef." "vlSelf->" code "${code}")
  return(PROPAGATE code)
endfunction()

# Sets `result` to whether each of the scheduling functions named has nothing to do.
function(are_empty result)
  set(${result} TRUE)
  foreach(function IN LISTS ARGN)
    if(NOT code MATCHES "${root}___eval_${function}\\(${root}\\*vlSelf\\){(return\\(0U\\);)?}")
      set(${result} FALSE)
    endif()
  endforeach()
  return(PROPAGATE ${result})
endfunction()

# Sets `result` to whether eval() does nothing of its own that a shortcut would miss. It does more
# for named events, which it clears, and for class objects, which it frees.
function(has_plain_eval result)
  set(${result} FALSE PARENT_SCOPE)
  if(code MATCHES "VlClassRef|VL_NEW" OR NOT code MATCHES
      "${model}::eval_step\\(\\){(.*)}(void${model}::evalStatic|bool${model}::eventsPending)")
    return()
  endif()
  string(REGEX REPLACE "}void${model}::evalStatic.*" "" body "${CMAKE_MATCH_1}")
  foreach(known
      "if\\(VL_UNLIKELY\\(!vlSymsp->__Vm_didInit\\)\\){[^{}]*}"
      "vlSymsp->__Vm_(activity=true|deleter\\.deleteAll\\(\\));"
      "Verilated::(mtaskId|endOfThreadMTask|endOfEval)\\([^;]*\\);"
      "${root}___eval\\(&\\(vlSymsp->TOP\\)\\);|m_evalLoop\\.eval\\(\\);"
      "}void${model}::eval(Begin|End)\\(\\){")
    string(REGEX REPLACE "${known}" "" body "${body}")
  endforeach()
  if(body STREQUAL "")
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# The three functions below read the caller's `code`, `model` and `root`. If their shortcut applies,
# they append to `declarations`, `members` and `shortcuts`.

function(add_direct_eval)
  if(VERSION STREQUAL 5.052)
    are_empty(has_three_regions sample inact obs react postponed)
    if(NOT has_three_regions)
      return()
    endif()
    string(APPEND declarations "bool ${root}___eval_ico(${root}*, CData);\n"
      "bool ${root}___eval_act(${root}*);\nbool ${root}___eval_nba(${root}*);\n")
    set(call "evaluate_regions<${root}___eval_ico, ${root}___eval_act, ${root}___eval_nba>(model)")
  else()
    string(APPEND declarations "void ${root}___eval(${root}*);\n")
    set(call "${root}___eval(model.rootp)")
  endif()
  string(APPEND members "  static void evaluate(${model}& model) { ${call}; }\n")
  list(APPEND shortcuts direct-eval)
  return(PROPAGATE declarations members shortcuts)
endfunction()

# Also sets previous_<clock> to the variable that holds the level at the last evaluation, and
# removes the recognised uses of that clock from `code`.
function(add_skip_fall)
  set(cases "")
  foreach(clock clk_i mclk_i vclk_i)
    string(REPLACE "${clock}{vlSymsp->TOP.${clock}}" "" rest "${code}")
    if(rest STREQUAL code)
      continue() # the model has no such port
    endif()
    set(previous "")
    set(action true)
    if(rest MATCHES "vlSelf->(__Vtrig[a-z]+_+TOP__${clock}(__[0-9]+)?)=vlSelf->${clock};")
      set(previous ${CMAKE_MATCH_1})
      set(action "model.rootp->${previous} = 0, true")
      string(REPLACE "vlSelf->${previous}=vlSelf->${clock};" "" rest "${rest}")
      string(REPLACE "((IData)(vlSelf->${clock})&(~(IData)(vlSelf->${previous})))" "RISE" rest "${rest}")
    endif()
    if(NOT rest MATCHES "([^A-Za-z0-9_]|TOP__)${clock}(__[0-9]+)?[^A-Za-z0-9_]")
      string(APPEND cases "    if (&clock == &model.${clock}) return ${action};\n")
      set(previous_${clock} "${previous}" PARENT_SCOPE)
      set(code "${rest}")
    endif()
  endforeach()
  if(NOT cases STREQUAL "")
    string(APPEND members "  static bool skip_fall(${model}& model, const CData& clock) {\n"
      "${cases}    return false;\n  }\n")
    list(APPEND shortcuts skip-fall)
  endif()
  return(PROPAGATE code members shortcuts)
endfunction()

function(add_direct_rise)
  # Sampled values, concurrent assertions and $strobe each have a scheduling region of their own.
  if("${previous_clk_i}" STREQUAL "" OR NOT direct-eval IN_LIST shortcuts OR
      code MATCHES "__Vsampled|__V(obs|react)Triggered|___eval_postponed\\(vlSelf\\)")
    return()
  endif()
  if(VERSION STREQUAL 5.052)
    if(NOT code MATCHES "__VactTriggered\\[0U\\]=\\(QData\\)\\(\\(IData\\)\\(RISE\\)\\);" OR
        code MATCHES "__VactTriggered\\[[1-9]")
      return()
    endif()
    set(steps "${root}___eval_act(model.rootp); ${root}___eval_nba(model.rootp);")
  elseif(NOT code MATCHES "VlTriggerVec<1>__VpreTriggered;" OR
      NOT code MATCHES "__VactTriggered\\.(at\\(0U\\)=RISE|set\\(0U,RISE\\));")
    # One trigger may stand for a whole sensitivity list, so its expression counts too.
    return()
  elseif(VERSION STREQUAL 5.006)
    are_empty(has_only_clocked_logic act)
    if(NOT has_only_clocked_logic)
      return()
    endif()
    string(APPEND declarations "void ${root}___eval_nba(${root}*);\n")
    string(CONCAT steps "model.rootp->${previous_clk_i} = 1; "
      "model.rootp->__VnbaTriggered.at(0U) = true; ${root}___eval_nba(model.rootp);")
  else()
    string(APPEND declarations
      "bool ${root}___eval_phase__act(${root}*);\nbool ${root}___eval_phase__nba(${root}*);\n")
    set(steps "${root}___eval_phase__act(model.rootp); ${root}___eval_phase__nba(model.rootp);")
  endif()
  string(APPEND members "  static void evaluate_rise(${model}& model) { ${steps} }\n")
  list(APPEND shortcuts direct-rise)
  return(PROPAGATE declarations members shortcuts)
endfunction()

# Sets `shortcuts` to those that apply to `model`, which the further arguments evaluate, and
# `specialization` to their C++.
function(find_shortcuts model)
  set(shortcuts "")
  set(specialization "")
  set(root ${model}___024root)
  set(is_recognised FALSE)
  if(VERSION IN_LIST VERSIONS_WITH_SHORTCUTS)
    read_generated_code(${ARGN})
    has_plain_eval(is_recognised)
  endif()
  if(is_recognised)
    set(declarations "")
    set(members "")
    add_direct_eval()
    add_skip_fall()
    add_direct_rise()
    set(specialization "#include <${root}.h>
${declarations}template <>
struct rc1000::design_file::Evaluation<${model}> : PublicEvaluation<${model}> {
${members}};
")
  endif()
  return(PROPAGATE shortcuts specialization)
endfunction()
