"""Finds faster ways to evaluate a Verilated model than its public eval().

    direct-eval  calls the scheduling loop, without eval()'s work for tracing, threads and classes
    skip-fall    omits the evaluation at a clock's falling edge, if the RTL uses only the rising one
    direct-rise  runs the clocked logic once, if the rising edge of clk_i is the only trigger
    find-idle    compares a bus design's memory across cycles, so that it needs no idle_o
    snapshot     copies the model's variables to another instance, for a waveform's trigger
    read-assert  reads a variable in place of the calls that ask whether assertions are enabled

Each depends on Verilator's generated code, which is not a public interface. So a shortcut applies
only with the versions that have been tested, and only if every use of the code that it bypasses is
recognised. Otherwise the model gets PublicEvaluation (models/fpga/design_file/evaluation.h).
"""

import re
from dataclasses import dataclass

from .generated_code import dpi_functions
from .workspace import Workspace

TESTED_VERSIONS = ("5.006", "5.020", "5.032", "5.052")


@dataclass(frozen=True)
class Shortcut:
    name: str
    member: str  # of the specialization of Evaluation
    declarations: tuple[str, ...] = ()  # of the generated functions that it calls
    needs_symbol_table: bool = False


def required_options(version: str) -> list[str]:
    """Returns the options of Verilator that the shortcuts depend on."""
    # Change detection would compare every input at every edge.
    return ["-fno-ico-change-detect"] if version == "5.052" else []


def find_shortcuts(
    workspace: Workspace, version: str, model: str, evaluation_files: list[str]
) -> list[Shortcut]:
    if version not in TESTED_VERSIONS:
        return []
    analysis = _Analysis(workspace, version, model, evaluation_files)
    if not analysis.has_plain_eval():
        return []
    direct_eval = analysis.direct_eval()
    skip_fall = analysis.skip_fall()
    direct_rise = analysis.direct_rise() if direct_eval else None
    found = (direct_eval, skip_fall, direct_rise, analysis.find_idle(), analysis.snapshot())
    return [shortcut for shortcut in found if shortcut]


def apply_read_assert(workspace: Workspace, version: str, model: str) -> bool:
    """Edits a model's generated files, and returns whether any has changed."""
    if version not in TESTED_VERSIONS:
        return False
    query = re.compile(
        r"vlSymsp->_vm_contextp__->assert(?:OnGet\(|CtlGet\(VerilatedAssertCtlQuery::"
        r"ASSERT_CTL_(?:FAIL_)?ON, )[0-9]+, [0-9]+\)"
    )
    edited = {}
    for name in workspace.names(f"{model}_*.cpp"):
        code, count = query.subn("rc1000::design_file::assertions_are_on", workspace.read(name))
        if "__->assert" in code:
            return False  # any other call may be one that changes the answer, such as $assertoff
        if count > 0:
            edited[name] = code
    for name, code in edited.items():
        workspace.write(name, code)
    return bool(edited)


def evaluation_specialization(model: str, shortcuts: list[Shortcut]) -> str:
    if not shortcuts:
        return ""
    declarations = "".join(f"{line};\n" for one in shortcuts for line in one.declarations)
    members = "".join(f"  static {one.member}\n" for one in shortcuts)
    header = "__Syms" if any(one.needs_symbol_table for one in shortcuts) else "___024root"
    return (
        f"#include <{model}{header}.h>\n{declarations}template <>\n"
        f"struct rc1000::design_file::Evaluation<{model}> : PublicEvaluation<{model}> {{\n"
        f"{members}}};\n"
    )


def _normalised(code: str) -> str:
    """Removes comments, debugging code and white space."""
    code = re.sub(r"#ifdef VL_DEBUG[^#]*#endif", "", code)
    ignored = re.compile(
        r"^ *(VL_DEBUG_IF|//)|// Prevent unused|std::ref\(\*vlSelf\)| vlSymsp VL_ATTR_UNUSED"
    )
    code = "".join(line for line in code.split("\n") if not ignored.search(line))
    return code.replace(" ", "").replace("vlSelfRef.", "vlSelf->")


def _plain_variables(headers: str, module: str) -> list[str] | None:
    """Returns the names of a class's variables in order, or None if one has another type."""
    members = re.search(
        rf"(?m)^class [^\n]*\b{module} final(.*?)// INTERNAL VARIABLES", headers, re.DOTALL
    )
    if not members:
        return None
    number = r"(?:[CSIQ]Data|double|VlWide<[0-9]+>|VlTriggerVec<[0-9]+>)"
    plain = rf"VL_(?:IN|OUT|INOUT)\w*\((\w+),.*|(?:VlUnpacked<)*{number}(?:, [0-9]+>)* (\w+);"
    state = re.sub(r"/\*.*?\*/|//.*", "", members[1].partition("// DESIGN SPECIFIC STATE")[2])
    lines = [
        line for line in map(str.strip, state.split("\n")) if line not in ("", "struct {", "};")
    ]
    matches = [match for line in lines if (match := re.fullmatch(plain, line))]
    return [match[1] or match[2] for match in matches] if len(matches) == len(lines) else None


class _Analysis:
    def __init__(self, workspace: Workspace, version: str, model: str, files: list[str]) -> None:
        self.version = version
        self.model = model
        self.root = f"{model}___024root"
        self.code = _normalised("".join(map(workspace.read, files)))
        self.headers = "".join(map(workspace.read, workspace.names(f"{model}_*.h")))
        self.dpi_functions = dpi_functions(workspace, model)
        # For each clock whose fall can be skipped, the variable that holds its previous level.
        self.edge_detectors: dict[str, str] = {}

    def has_plain_eval(self) -> bool:
        """Returns whether eval() does nothing that a shortcut would miss.

        It does more in a model with named events, which it clears, or objects, which it frees.
        """
        model = self.model
        function = re.search(
            rf"{model}::eval_step\(\){{(.*?)}}(void{model}::evalStatic|bool{model}::eventsPending)",
            self.code,
        )
        if not function or re.search("VlClassRef|VL_NEW", self.code):
            return False
        body = function[1]
        for recognised in (
            r"if\(VL_UNLIKELY\(!vlSymsp->__Vm_didInit\)\){[^{}]*}",
            r"vlSymsp->__Vm_(activity=true|deleter\.deleteAll\(\));",
            r"Verilated::(mtaskId|endOfThreadMTask|endOfEval)\([^;]*\);",
            rf"{self.root}___eval\(&\(vlSymsp->TOP\)\);|m_evalLoop\.eval\(\);",
            rf"}}void{model}::eval(Begin|End)\(\){{",
        ):
            body = re.sub(recognised, "", body)
        return not body

    def direct_eval(self) -> Shortcut | None:
        root = self.root
        declarations: tuple[str, ...]
        if self.version != "5.052":
            declarations = (f"void {root}___eval({root}*)",)
            call = f"{root}___eval(model.rootp)"
        elif self._are_empty("sample", "inact", "obs", "react", "postponed"):
            ico, act, nba = (f"{root}___eval_{region}" for region in ("ico", "act", "nba"))
            declarations = (
                f"bool {ico}({root}*, CData)",
                f"bool {act}({root}*)",
                f"bool {nba}({root}*)",
            )
            call = f"evaluate_regions<{ico}, {act}, {nba}>(model)"
        else:
            return None
        member = f"void evaluate({self.model}& model) {{ {call}; }}"
        return Shortcut("direct-eval", member, declarations)

    def skip_fall(self) -> Shortcut | None:
        """Also replaces each recognised test for a rising edge in the code with RISE."""
        cases = ""
        for clock in ("clk_i", "mclk_i", "vclk_i"):
            port_binding = f"{clock}{{vlSymsp->TOP.{clock}}}"
            if port_binding not in self.code:
                continue
            code = self.code.replace(port_binding, "")
            result = "true"
            update = re.search(
                rf"vlSelf->(__Vtrig[a-z]+_+TOP__{clock}(__[0-9]+)?)=vlSelf->{clock};", code
            )
            if update:
                rise = f"((IData)(vlSelf->{clock})&(~(IData)(vlSelf->{update[1]})))"
                code = code.replace(update[0], "").replace(rise, "RISE")
                result = f"model.rootp->{update[1]} = 0, true"
            if re.search(rf"(\W|TOP__){clock}(__[0-9]+)?\W", code):
                continue  # the clock has another use
            cases += f"    if (&clock == &model.{clock}) return {result};\n"
            self.code = code
            if update:
                self.edge_detectors[clock] = update[1]
        signature = f"bool skip_fall({self.model}& model, const CData& clock)"
        member = f"{signature} {{\n{cases}    return false;\n  }}"
        return Shortcut("skip-fall", member) if cases else None

    def direct_rise(self) -> Shortcut | None:
        """Must be called after skip_fall()."""
        if "clk_i" not in self.edge_detectors or not self._has_only_the_rise_trigger():
            return None
        root = self.root
        declarations: tuple[str, ...] = ()
        if self.version == "5.006":
            if not self._are_empty("act"):
                return None
            declarations = (f"void {root}___eval_nba({root}*)",)
            steps = (
                f"model.rootp->{self.edge_detectors['clk_i']} = 1; "
                f"model.rootp->__VnbaTriggered.at(0U) = true; {root}___eval_nba(model.rootp);"
            )
        elif self.version == "5.052":
            steps = f"{root}___eval_act(model.rootp); {root}___eval_nba(model.rootp);"
        else:
            act, nba = f"{root}___eval_phase__act", f"{root}___eval_phase__nba"
            declarations = (f"bool {act}({root}*)", f"bool {nba}({root}*)")
            steps = f"{act}(model.rootp); {nba}(model.rootp);"
        member = f"void evaluate_rise({self.model}& model) {{ {steps} }}"
        return Shortcut("direct-rise", member, declarations)

    def find_idle(self) -> Shortcut | None:
        """The model's next state must depend only on its own memory, and on its inputs.

        Must be called after skip_fall(). Prints and $urandom are detected at run time.
        """
        if "window_done_o" not in self.code or "mclk_i" not in self.edge_detectors:
            return None
        if self._uses_external_state(r"VL_TIME|VL_(READ|WRITE)MEM|\.(at|push_\w+|insert)\("):
            return None
        member = (
            f"std::optional<ModelMemory> memory({self.model}& model) {{ return ModelMemory{{"
            "std::as_bytes(std::span(model.rootp->vlSymsp, 1)), "
            f"{{&model.mclk_i, &model.rootp->{self.edge_detectors['mclk_i']}}}}}; }}"
        )
        return Shortcut("find-idle", member, needs_symbol_table=True)

    def snapshot(self) -> Shortcut | None:
        """Each variable must be a number or an array of numbers, and the RTL must use no file."""
        symbols = re.search(r"// MODULE INSTANCE STATE\n(.*?)\n\n", self.headers, re.DOTALL)
        if not symbols or self._uses_external_state():
            return None
        spans = []
        for module, instance in re.findall(r"(\w+) +(\w+);", symbols[1]):
            names = _plain_variables(self.headers, module)
            if names is None:
                return None
            if names:
                spans.append(
                    f"bytes_of_members(all.{instance}.{names[0]}, all.{instance}.{names[-1]})"
                )
        member = (
            f"ModelVariables variables({self.model}& model) {{ "
            f"auto& all = *model.rootp->vlSymsp; return {{{', '.join(spans)}}}; }}"
        )
        return Shortcut("snapshot", member, needs_symbol_table=True)

    def _uses_external_state(self, *others: str) -> bool:
        """Returns whether the logic uses files, commands, DPI or one of the other patterns."""
        code = re.sub(r'"(?:\\.|[^"\\])*"', "", self.code)
        code = re.sub(r"VL_WRITEF[^;]*;|VL_FATAL_MT|VL_FINISH_MT|Triggered\.at", "", code)
        external = (
            r"VL_RANDOM_W|VL_SYSTEM|VL_F[A-Z]+(_[A-Z]+)*\(|fgetc|Vdpiimwrap_(?!\w*rc1000_bus_)"
        )
        # Verilator 5.052 inlines the wrapper of a DPI function.
        calls = (rf"{name}\(" for name in self.dpi_functions)
        return bool(re.search("|".join((external, *calls, *others)), code))

    def _has_only_the_rise_trigger(self) -> bool:
        code = self.code
        # Sampled values, concurrent assertions and $strobe each have their own scheduling region.
        if re.search(r"__Vsampled|__V(obs|react)Triggered|___eval_postponed\(vlSelf\)", code):
            return False
        # One trigger may represent a whole sensitivity list, so its expression is checked too.
        if self.version == "5.052":
            is_rise = "__VactTriggered[0U]=(QData)((IData)(RISE));" in code
            return is_rise and not re.search(r"__VactTriggered\[[1-9]", code)
        is_rise = bool(re.search(r"__VactTriggered\.(at\(0U\)=RISE|set\(0U,RISE\));", code))
        return is_rise and "VlTriggerVec<1>__VpreTriggered;" in code

    def _are_empty(self, *regions: str) -> bool:
        """Returns whether the functions of these scheduling regions have no logic."""
        root = self.root
        return all(
            re.search(rf"{root}___eval_{region}\({root}\*vlSelf\){{(return\(0U\);)?}}", self.code)
            for region in regions
        )
