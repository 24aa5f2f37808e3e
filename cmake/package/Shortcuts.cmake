# Three ways round the cost of a Verilated model's eval(), which is a fifth of a run at the pins. All
# reach into the generated code, so each is taken only if that code reads just as expected. Otherwise
# the plain versions in models/fpga/design_file/rtl_instance.h serve, with the same results.

# Appends the C++ for them to `variable`. `files` are the model's evaluation.
function(append_shortcuts variable model files)
  set(code "")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    string(APPEND code "${text}")
  endforeach()
  set(root ${model}___024root)
  if(NOT code MATCHES "\n    ${root}___eval\\(&\\(vlSymsp->TOP\\)\\);")
    return()
  endif()

  # Round that call, eval() only prepares for tracing and for threads.
  string(APPEND ${variable} "
#include <${root}.h>
void ${root}___eval(${root}*);
inline void evaluate_untraced(${model}& model) { ${root}___eval(model.rootp); }
")

  # A clock that nothing but `posedge` looks at can fall without an evaluation.
  set(cases "")
  foreach(clock clk_i mclk_i vclk_i)
    set(before __Vtrigrprev__TOP__${clock})
    string(REGEX REPLACE
      "\\(\\(IData\\)\\(vlSelf->${clock}\\)[ \n]+& \\(~ \\(IData\\)\\(vlSelf->${before}\\)\\)\\)" ""
      rest "${code}")
    string(REPLACE "vlSelf->${before} = vlSelf->${clock};" "" rest "${rest}")
    string(REPLACE "(VL_UNLIKELY((vlSelf->${clock} & 0xfeU)))" "" rest "${rest}")
    if(rest MATCHES "(->|TOP\\.)${clock}[^}A-Za-z0-9_]")
      continue()
    elseif(code MATCHES "vlSelf->${before} =")
      string(APPEND cases "  if (&clock == &model.${clock}) return model.rootp->${before} = 0, true;\n")
    elseif(code MATCHES "TOP\\.${clock}}")
      string(APPEND cases "  if (&clock == &model.${clock}) return true;\n")
    endif()
  endforeach()
  string(APPEND ${variable}
    "inline bool let_fall(${model}& model, const CData& clock) {\n${cases}  return false;\n}\n")

  # Where that clock's rise is the model's one trigger, it leads to the clocked logic and no more.
  if(cases MATCHES "TOP__clk_i = 0" AND code MATCHES "VlTriggerVec<1> __VpreTriggered;" AND
      code MATCHES "___eval_act\\\\n\"\\); \\);\n}")
    string(APPEND ${variable} "void ${root}___eval_nba(${root}*);
inline void rise_untraced(${model}& model) {
  model.rootp->__Vtrigrprev__TOP__clk_i = 1;
  model.rootp->__VnbaTriggered.at(0U) = true;
  ${root}___eval_nba(model.rootp);
}
")
  endif()
  return(PROPAGATE ${variable})
endfunction()
