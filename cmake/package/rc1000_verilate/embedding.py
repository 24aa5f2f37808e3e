"""Generates the headers that embed data from the sources in a design file."""

import os
import re
from pathlib import Path

from . import primitives
from .parameters import Parameter, as_overrides
from .request import Request
from .sources import Sources
from .verilator import Verilator
from .workspace import Workspace, encode, read_text

MAX_MEMORY_FILE_BYTES = 32 << 20
MAX_REPORTED_LOOPS = 5


def string_literal(data: bytes) -> str:
    return '"\\x' + data.hex(" ").replace(" ", "\\x") + '"' if data else '""'


def verilog_for_synthesis(
    request: Request,
    verilator: Verilator,
    model: str,
    arguments: list[str],
    top: str,
    parameters: list[Parameter],
) -> str:
    """Returns the Verilog of the whole FPGA as one text, or "" if it cannot be preprocessed.

    `model` was Verilated from `arguments`, with this top module and these parameters.
    """
    verilog = verilator.preprocess(arguments)
    # Verilator finds a missing module in a file of the same name, but its preprocessor does not.
    found_by_name = [
        file
        for file in verilator.files_read(model)
        if file.endswith((".v", ".sv"))
        and f' "{file}" ' not in verilog
        and request.rtl_directory / "primitives" != verilator.workspace.source_of(file).parent
    ]
    if found_by_name:
        verilog = verilator.preprocess(arguments + found_by_name)
    verilog += primitives.verilog_for_synthesis(request.rtl_directory, verilog)
    instance = f"(* keep, keep_hierarchy *) {top} {as_overrides(parameters)} u_top ();"
    return f"{verilog}module rc1000_fpga;\n  {instance}\nendmodule\n" if verilog else ""


def verilog_header(verilog: str) -> str:
    return f'inline constexpr char kThisVerilog[] = R"rc1000_verilog({verilog})rc1000_verilog";\n'


def find_memory_files(request: Request, sources: Sources, verilator: Verilator) -> dict[str, Path]:
    """Returns the files that $readmem may read, by the name that the Verilog uses.

    A name may reach $readmem through a parameter. So every string is a candidate, except those that
    are passed to `include or to another system task.
    """
    text = "\n".join(map(verilator.workspace.read, verilator.files_read("Vdesign")))
    if "$readmem" not in text:
        return {}
    text = text.replace("$readmem", "")
    text = re.sub(r'(`include|\$[a-z]+ *\() *"[^"\n]*"', "", text)
    text = re.sub(r"([^:])//.*", r"\1", text)
    text = "\n".join([text, *request.parameters, *request.defines])
    directories = [
        request.working_directory,
        *request.include_directories,
        *(file.parent for file in sources.files),
    ]
    files = {}
    for name in re.findall(r'"([^][";\\\n]+)"', text):
        paths = [directory / name for directory in directories]
        verilator.workspace.inputs.update(paths)
        # Unlike Path.is_file(), these functions accept a string that is too long for a file name.
        path = next((p for p in paths if os.path.isfile(p) and os.access(p, os.R_OK)), None)
        if path and path.stat().st_size <= MAX_MEMORY_FILE_BYTES:
            files[name] = path
    return files


def describe_combinational_loops(warnings: str, workspace: Workspace) -> str:
    """Lists the signals and the assignments of the loops in Verilator's warnings."""
    loops = []
    for warning in warnings.split("%Warning-UNOPTFLAT")[1:]:
        # A step of the path is a signal, or an upper-case kind of statement such as ASSIGNW.
        steps = re.findall(r"(\S+):(\d+):\d+: +Example path: ([\w.$]+)", warning)
        statements = {(file, int(line)) for file, line, step in steps if _is_statement(step)}
        declared = [
            (file, int(line), step) for file, line, step in steps if not _is_statement(step)
        ]
        signals = [name for _, _, name in declared]
        # A recent Verilator gives an assignment that it has rewritten the line of the declaration.
        if rewritten := statements & {(file, line) for file, line, _ in declared}:
            statements -= rewritten
            statements |= {
                (file, _first_assignment(workspace.path / file, line, name))
                for file, line, name in declared
                if "__V" not in name
            }
        if signals:
            names = ", ".join(name for name in dict.fromkeys(signals) if "__V" not in name)
            lines = " and ".join(f"{Path(file).name}:{n}" for file, n in sorted(statements))
            loops.append(f"{names}, assigned at {lines}")
    return ". Or: ".join(loops[:MAX_REPORTED_LOOPS])


def _first_assignment(file: Path, declaration: int, signal: str) -> int:
    """Returns the line of the declaration if no assignment is found after it."""
    lines = read_text(file).split("\n")[declaration - 1 :] if file.is_file() else []
    assignment = re.compile(rf"\b{re.escape(signal.rpartition('.')[2])}\s*(\[.*\])?\s*=(?!=)")
    numbers = (n for n, line in enumerate(lines, declaration) if assignment.search(line))
    return next(numbers, declaration)


def _is_statement(step: str) -> bool:
    return step.isalpha() and step.isupper()


def sources_header(memory_files: dict[str, Path], texts: dict[str, str]) -> str:
    """Each of `texts` becomes a constant, whose name starts with kThis."""
    constants = "".join(
        f"inline constexpr char kThis{name}[] = {string_literal(encode(text))};\n"
        for name, text in texts.items()
    )
    entries = ""
    for name, path in memory_files.items():
        data = path.read_bytes()
        entries += f'    {{"{name}", {{{string_literal(data)}, {len(data)}}}}},\n'
    array = f"std::array<rc1000::design_file::SourceFacts::File, {len(memory_files)}>"
    return (
        "#include <array>\n\n"
        '#include "models/fpga/design_file/source_facts.h"\n'
        f"{constants}inline constexpr {array} kThisMemoryFiles{{{{\n{entries}}}}};\n"
    )
