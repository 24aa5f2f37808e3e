"""Reads and edits Verilator's C++, where its public interface has no equivalent.

This is done with every version. docs/install.md says what happens if a name is not recognised.
"""

import re

from .workspace import Workspace

MAX_REPORTED_SIGNALS = 5
MAX_OPTIMISED_TRACING_BYTES = 1_000_000
STOP_OPTIMISING = """#ifdef __clang__
#pragma clang optimize off
#else
#pragma GCC optimize("O0")
#endif
"""


def write_translation_units(workspace: Workspace, model: str) -> list[str]:
    """Includes all of a model's files in two, and returns the names of those in the first.

    Verilator's file names depend on the design, and a build rule needs fixed outputs.
    <model>.fast.cpp evaluates the model, and <model>.slow.cpp constructs and traces it. Of the
    latter, only the code that detects changes is worth the time to optimise. Neither has any code
    if there is no such model.
    """
    parts = workspace.names(f"{model}*.cpp")
    hooks = ["models/fpga/design_file/model_hooks.h"] if parts else []
    slow = [part for part in parts if re.search("__Slow|__Syms|__Trace", part)]
    fast = [part for part in parts if part not in slow]
    detection = [part for part in slow if re.fullmatch(r"\w+__Trace__[0-9]+\.cpp", part)]
    if sum(len(workspace.read(part)) for part in detection) > MAX_OPTIMISED_TRACING_BYTES:
        detection = []

    def includes(files: list[str]) -> str:
        return "".join(f'#include "{file}"\n' for file in files)

    workspace.write(f"{model}.fast.cpp", includes(hooks + fast))
    rest = [part for part in slow if part not in detection]
    workspace.write(
        f"{model}.slow.cpp", includes(hooks + detection) + STOP_OPTIMISING + includes(rest)
    )
    return fast


def limit_loops(workspace: Workspace, model: str) -> bool:
    """Makes the RTL's loops count their iterations (loop_limit.h). Returns whether it has any."""
    # Verilator's own loops are excluded by removing the space. Counting one would only cost time.
    internal = r"while \(([A-Za-z>.-]*__V[A-Za-z]*(Continue|Result)\)|\([0-9]+U >=? n\)\))"
    has_loops = False
    for name in workspace.names(f"{model}*.cpp"):
        if "__Syms" in name or "__Trace" in name:
            continue
        code = re.sub(internal, r"while(\1", workspace.read(name))
        code, count = re.subn(r"(\n *(} )?)while \(", r"\1RC1000_WHILE(", code)
        if count > 0:
            workspace.write(name, code)
            has_loops = True
    return has_loops


def edge_detectors(workspace: Workspace, model: str) -> list[str]:
    """Returns the variables that hold the previous level of each edge-sensitive signal."""
    headers = "".join(map(workspace.read, workspace.names(f"{model}___024root.h")))
    return re.findall(r"CData/\*0:0\*/ (__Vtrigr?prev\w+)", headers)


def reset_statements(workspace: Workspace, model: str, verilog: str) -> list[str]:
    """Returns the body of ModelFacts::assert_resets().

    In a four-state simulator, a reset that starts at 0 has a falling edge from X. With two states
    it has none. So each edge detector that is not for a clock is set to detect a falling edge. If
    the Verilog uses its signal as a reset, it is inverted, so that it detects either polarity.
    """
    clocks = re.findall(r"@[ \t]*\([ \t]*negedge\s+([A-Za-z_]\w*)[ \t]*\)", verilog)
    resets = re.findall(r"(?:,|\sor)\s*(?:pos|neg)edge\s+([A-Za-z_]\w*)", verilog)
    statements = []
    for detector in edge_detectors(workspace, model):
        path = re.sub(r"__[0-9]+$", "", detector)
        signal = re.sub(r".*(TOP|DOT)__", "", path)
        if re.search(r"TOP__[mv]?clk_i$", path):
            continue
        if signal in resets:
            statements.append(f"model.rootp->{detector} ^= 1;")
        elif signal not in clocks:
            statements.append(f"model.rootp->{detector} = 1;")
    return statements


def model_facts(workspace: Workspace, model: str, verilog: str) -> str:
    """Limits the model's loops, and returns its specialization of ModelFacts (evaluation.h)."""
    has_loops = limit_loops(workspace, model)
    body = "".join(f"    {line}\n" for line in reset_statements(workspace, model, verilog))
    include = f"#include <{model}___024root.h>\n" if body else ""
    inputs = re.findall(r"VL_IN(W?)[0-9]*\(&(\w+),", workspace.read(f"{model}.h"))
    clears = "".join(
        f"    std::ranges::fill_n(model.{name}.data(), sizeof model.{name} / 4, 0);\n"
        if is_wide
        else f"    model.{name} = 0;\n"
        for is_wide, name in inputs
    )
    report = "report_coverage(context);" if has_coverage(workspace, model) else ""
    return (
        f"{include}template <>\n"
        f"struct rc1000::design_file::ModelFacts<{model}> {{\n"
        f"  static constexpr bool kHasLoops = {str(has_loops).lower()};\n"
        f"  static void assert_resets([[maybe_unused]] {model}& model) {{\n{body}  }}\n"
        f"  static void clear_inputs([[maybe_unused]] {model}& model) {{\n{clears}  }}\n"
        f"  static void finish([[maybe_unused]] RtlContext& context) {{ {report} }}\n"
        "};\n"
    )


def has_coverage(workspace: Workspace, model: str) -> bool:
    return "__Vcoverage[" in workspace.read(f"{model}__Syms.h")


def dpi_functions(workspace: Workspace, model: str) -> list[str]:
    """Returns the names of the DPI functions that a model has, other than the bridges' own."""
    header = "".join(map(workspace.read, workspace.names(f"{model}__Dpi.h")))
    return re.findall(r'(?m)^ *extern [^"(\n]*\b(?!rc1000_bus_)(\w+)\(', header)


def tracing_code_bytes(workspace: Workspace, model: str) -> int:
    return sum(file.stat().st_size for file in workspace.path.glob(f"{model}__Trace*.cpp"))


def untraced_signals_warning(
    workspace: Workspace, model: str, max_entries: int, max_bits: int
) -> str:
    """Returns a warning if any signal is too large for a waveform, or else ""."""
    headers = "".join(map(workspace.read, workspace.names(f"{model}_*.h")))
    names = []
    for member, name in re.findall(r"^ *(Vl(?:Unpacked|Wide)<.* )(\w+);$", headers, re.MULTILINE):
        highest_bit = re.search(r"/\*([0-9]+):0\*/", member)
        entries = re.search(r", ([0-9]+)> $", member)
        is_too_wide = highest_bit and int(highest_bit[1]) >= max_bits
        is_too_long = entries and int(entries[1]) > max_entries
        if "__V" not in name and (is_too_wide or is_too_long):
            names.append(name.replace("__DOT__", "."))
    if not names:
        return ""
    return (
        f"%Warning: waveforms will leave out each signal with more than {max_entries} entries or "
        f"{max_bits} bits ({len(names)} in all): {', '.join(names[:MAX_REPORTED_SIGNALS])}\n"
    )
