"""The sequence of steps from a request to the generated sources."""

import re
from collections.abc import Iterable
from pathlib import Path

from . import embedding, generated_code, interfaces, shortcuts
from .parameters import Parameter, as_options, as_overrides
from .ports import read_ports
from .request import Request
from .sources import Sources, find_sources, reject_shipped_modules
from .verilator import MAX_TRACED_BITS, Verilator
from .workspace import DesignError, Workspace, encode

MAX_TRACING_CODE_BYTES = 16_000_000
VERILOG_2005 = "+1364-2005ext+v"


def build(request: Request, workspace: Workspace) -> None:
    """Raises DesignError if the design is at fault."""
    verilator = Verilator(request.verilator, workspace)
    sources = find_sources(request, verilator)
    parameters = [Parameter.parse(assignment) for assignment in request.parameters]
    top_arguments = ["--top-module", request.top, *sources.arguments, *as_options(parameters)]

    language, warnings = verilate_top(request, verilator, sources, top_arguments)
    workspace.report(warnings)
    lanes = check_interface(request, verilator, language + top_arguments).lanes
    workspace.report(
        generated_code.untraced_signals_warning(
            workspace, "Vdesign", verilator.max_traced_entries, MAX_TRACED_BITS
        )
    )

    if lanes == 0:
        models = ["Vdesign"]
        verilog = embedding.verilog_for_synthesis(
            verilator, "Vdesign", sources.arguments, request.top, parameters
        )
    else:
        models = ["Vdesign", "Vshell"]
        verilog = verilate_shell(request, verilator, sources, language, parameters, lanes)

    memory_files = embedding.find_memory_files(request, sources, verilator)
    loops = embedding.describe_combinational_loops(warnings)
    workspace.write("this_verilog.h", embedding.verilog_header(verilog))
    workspace.write("this_sources.h", embedding.sources_header(memory_files, loops))
    write_dependencies(workspace, verilator.files_read(models[-1]), memory_files.values())
    write_design_header(request, verilator, models, verilog, lanes)


def verilate_top(
    request: Request, verilator: Verilator, sources: Sources, top_arguments: list[str]
) -> tuple[list[str], str]:
    """Generates Vdesign. Returns the language option that worked, and Verilator's warnings."""
    arguments = ["--cc", "--trace", *top_arguments]
    # A .v file may be Verilog that uses `bit` as a name, or it may be SystemVerilog. If both
    # attempts fail, the one with fewer errors is reported.
    language = [VERILOG_2005]
    result = verilator.run("Vdesign", language + arguments)
    if not result.succeeded and any(file.suffix == ".v" for file in sources.files):
        retry = verilator.run("Vdesign", arguments)
        if retry.succeeded or retry.messages.count("%Error") < result.messages.count("%Error"):
            language, result = [], retry
    if not result.succeeded:
        reject_shipped_modules(request, verilator.workspace, result.messages)
        raise DesignError(result.messages)

    for entries in (1024, 32):
        size = generated_code.tracing_code_bytes(verilator.workspace, "Vdesign")
        if size > MAX_TRACING_CODE_BYTES:
            verilator.max_traced_entries = entries
            verilator.remove("Vdesign")
            result = verilator.run("Vdesign", language + arguments)
    return language, result.messages


def check_interface(
    request: Request, verilator: Verilator, arguments: list[str]
) -> interfaces.Interface:
    ports = read_ports(verilator, arguments)
    interface = interfaces.closest_interface(request.top, ports)
    errors = interfaces.port_errors(request.top, ports, interface)
    warnings = interfaces.port_warnings(request.top, ports, interface)
    if interface.lanes == 0 and request.key_bits:
        errors += (
            f"%Error: {request.top} is a board design, and only a datapath has a cipher or a key\n"
        )
    if errors:
        raise DesignError(errors + warnings)
    verilator.workspace.report(warnings)
    return interface


def verilate_shell(
    request: Request,
    verilator: Verilator,
    sources: Sources,
    language: list[str],
    parameters: list[Parameter],
    lanes: int,
) -> str:
    """Generates Vshell, and returns its Verilog for synthesis."""
    workspace = verilator.workspace
    workspace.write(
        "shell_datapath.svh", f"`define RC1000_DATAPATH {request.top} {as_overrides(parameters)}\n"
    )
    shell = workspace.link(request.rtl_directory / "shell")
    # The shell's files come first, so that the user's compiler directives cannot affect them.
    inputs = [
        f"-I{shell}",
        "shell_datapath.svh",
        *(f"{shell}/{name}" for name in workspace.names(f"{shell}/*.sv")),
        *sources.arguments,
        *sources.shipped_includes,
    ]
    shell_parameters = [
        Parameter("Lanes", str(lanes)),
        Parameter("Cipher", str(request.cipher_number)),
        Parameter("KeySizes", str(request.key_sizes)),
    ]
    options = ["--top-module", "shell_top", *as_options(shell_parameters), "-DRC1000_CHECKS"]
    result = verilator.run("Vshell", request.shell_options + language + options + inputs)
    if not result.succeeded:
        raise DesignError(
            f"%Error: {request.top} cannot be put in the RTL shell\n{result.messages}"
        )
    return embedding.verilog_for_synthesis(
        verilator, "Vshell", inputs, "shell_top", shell_parameters
    )


def write_dependencies(workspace: Workspace, links: list[str], files: Iterable[Path]) -> None:
    def escaped(path: str) -> str:
        return re.sub("([ #])", r"\\\1", path).replace("$", "$$")

    paths = [*map(workspace.with_real_paths, links), *map(str, files)]
    target = escaped(f"{workspace.path}/this_design.h")
    workspace.write("sources.d", f"{target}: {' '.join(map(escaped, paths))}\n")


def write_design_header(
    request: Request, verilator: Verilator, models: list[str], verilog: str, lanes: int
) -> None:
    """Also writes the translation units. This is the last step, as the header marks success."""
    workspace = verilator.workspace
    header = '#include "models/fpga/design_file/evaluation.h"\n'
    note = f"Verilator {verilator.version}"
    for model in ("Vdesign", "Vshell"):
        evaluation_files = generated_code.write_translation_units(workspace, model)
        if model not in models:
            continue
        code = "".join(map(workspace.read, evaluation_files))
        found = shortcuts.find_shortcuts(verilator.version, model, code)
        header += f"#include <{model}.h>\n"
        header += shortcuts.evaluation_specialization(model, found)
        header += generated_code.model_facts(workspace, model, verilog)
        note += f", {model} [{' '.join(shortcut.name for shortcut in found)}]"

    macros = {
        "BUILD": f'"{note}"',
        "NAME": f'"{request.name}"',
        "DESCRIPTION": embedding.string_literal(encode(request.description)),
        "CIPHER": request.cipher_number,
        "LANES": lanes,
        "KEY_SIZES": request.key_sizes,
        "RATED_CLOCK_HZ": request.rated_clock_hz,
    }
    definitions = "".join(f"#define RC1000_THIS_{name} {text}\n" for name, text in macros.items())
    workspace.write("this_design.h", f"{header}\n{definitions}")
