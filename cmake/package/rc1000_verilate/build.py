"""The sequence of steps from a request to the generated sources."""

import os
import re
from dataclasses import replace
from pathlib import Path

from . import embedding, generated_code, interfaces, messages, shortcuts, wrapper
from .bus_design import wrap
from .parameters import Parameter, as_options, as_overrides
from .ports import Port, elaborate, read_ports
from .request import Request
from .sources import Sources, add_primitives, find_sources, reject_shipped_modules
from .verilator import MAX_TRACED_BITS, Result, Verilator
from .workspace import DesignError, Workspace, encode, read_text

MAX_TRACING_CODE_BYTES = 16_000_000
VERILOG_2005 = "+1364-2005ext+v"


def build(request: Request, workspace: Workspace) -> None:
    """Raises DesignError if the design is at fault."""
    verilator = Verilator(request.verilator, workspace)
    workspace.inputs.update(request.sources)
    sources = find_sources(request, translate_vhdl(request, workspace), verilator)
    parameters = [Parameter.parse(assignment) for assignment in request.parameters]
    ports = elaborate_top(request, verilator, sources, parameters)
    ports = [with_vhdl_range(port, request) for port in ports]
    interface = check_interface(request, ports, workspace)
    lanes = interface.lanes if interface else 0
    if lanes > 0 or interface is None:
        check_module_names(request, sources)
    verilator.options.append("--coverage" if request.coverage else "--coverage-user")

    top, inputs, controls, bus_interfaces = request.top, sources.arguments, [], ""
    if interface is None:
        bus = wrap(request, ports, parameters, sources, workspace)
        top, parameters, inputs = wrapper.TOP, [], bus.arguments + inputs
        controls, bus_interfaces = [bus.control_file], bus.interfaces
    warnings = verilate_top(
        verilator,
        ["--top-module", top, *as_options(parameters), *controls, *sources.unprocessed, *inputs],
    )
    workspace.report(messages.warnings_in(warnings, request.lint))
    workspace.report(
        generated_code.untraced_signals_warning(
            workspace, "Vdesign", verilator.max_traced_entries, MAX_TRACED_BITS
        )
    )

    if lanes == 0:
        models = ["Vdesign"]
        verilog = embedding.verilog_for_synthesis(
            request, verilator, "Vdesign", inputs, top, parameters
        )
    else:
        models = ["Vdesign", "Vshell"]
        verilog = verilate_shell(request, verilator, sources, parameters, lanes)

    memory_files = embedding.find_memory_files(request, sources, verilator)
    texts = {
        "CombinationalLoops": embedding.describe_combinational_loops(warnings, verilator.workspace),
        "Interfaces": bus_interfaces,
        "CoveredFiles": covered_files(request, verilator),
    }
    workspace.write("this_verilog.h", embedding.verilog_header(verilog))
    workspace.write("this_sources.h", embedding.sources_header(memory_files, texts))
    note_inputs(request, sources, verilator, models[-1])
    write_design_header(request, verilator, models, verilog, lanes, interface is None)


def check_module_names(request: Request, sources: Sources) -> None:
    """Verilator would use only one of two modules with the same name."""
    folders = [request.rtl_directory / name for name in ("shell", "bridges")]
    ours = {file.stem: file.resolve() for folder in folders for file in folder.glob("*.sv")}
    given = {file.resolve() for file in sources.files}
    for name in re.findall(r"(?m)^\s*module\s+(\w+)", sources.text):
        if name in ours and ours[name] not in given:
            raise DesignError(
                f"%Error: the board's own RTL also has a module {name}; rename yours\n"
            )


def translate_vhdl(request: Request, workspace: Workspace) -> list[Path]:
    if not request.vhdl_sources:
        return []
    from .vhdl import translate

    vhdl, verilog = (
        [file.absolute() for file in files]
        for files in (request.vhdl_sources, request.verilog_sources)
    )
    translation = translate(vhdl, verilog, request.top, request.parameters, workspace)
    request.top, request.parameters = translation.top, translation.parameters
    return translation.files


def with_vhdl_range(port: Port, request: Request) -> Port:
    """GHDL renumbers each vector from 0, but an address such as (31 downto 2) counts words."""
    for text in map(read_text, request.vhdl_sources):
        entity = re.search(rf"(?is)\bentity\s+{re.escape(request.top)}\s+is\b.*?\bend\b", text)
        declaration = rf"(?i)\b{re.escape(port.name)}\b[\w\s,]*:[^;]*\bdownto\s+([0-9]+)\s*\)"
        if entity and (low := re.search(declaration, entity[0])):
            return replace(port, low_index=int(low[1]))
    return port


def elaborate_top(
    request: Request, verilator: Verilator, sources: Sources, parameters: list[Parameter]
) -> list[Port]:
    """Returns the top module's ports, and chooses the language of .v files."""

    def attempt(language: list[str]) -> Result:
        top = [*language, "--top-module", request.top, *as_options(parameters)]
        result = elaborate(verilator, top + sources.all_arguments)
        if add_primitives(request, sources, verilator.workspace, result.messages):
            return elaborate(verilator, top + sources.all_arguments)
        return result

    # A .v file may be Verilog that uses `bit` as a name, or it may be SystemVerilog. If both
    # attempts fail, the one with fewer errors is reported.
    language = [VERILOG_2005]
    result = attempt(language)
    if not result.succeeded and any(file.suffix == ".v" for file in sources.files):
        retry = attempt([])
        if retry.succeeded or retry.messages.count("%Error") < result.messages.count("%Error"):
            language, result = [], retry
    if not result.succeeded:
        reject_shipped_modules(request, verilator.workspace, result.messages)
        raise DesignError(messages.errors_in(result.messages, verilator.version))
    verilator.options += language
    return read_ports(verilator)


def verilate_top(verilator: Verilator, arguments: list[str]) -> str:
    """Generates Vdesign, and returns Verilator's warnings."""
    result = verilator.run("Vdesign", ["--cc", "--trace", *arguments])
    if not result.succeeded:
        raise DesignError(messages.errors_in(result.messages, verilator.version))
    for entries in (1024, 32):
        size = generated_code.tracing_code_bytes(verilator.workspace, "Vdesign")
        if size > MAX_TRACING_CODE_BYTES:
            verilator.max_traced_entries = entries
            verilator.remove("Vdesign")
            result = verilator.run("Vdesign", ["--cc", "--trace", *arguments])
    return result.messages


def check_interface(
    request: Request, ports: list[Port], workspace: Workspace
) -> interfaces.Interface | None:
    """Returns None for a bus design."""
    interface = None if request.has_bus_options else interfaces.closest_interface(ports)
    errors = interfaces.port_errors(request.top, ports, interface) if interface else ""
    warnings = interfaces.port_warnings(request.top, ports, interface) if interface else ""
    if request.key_bits and not (interface and interface.lanes):
        kind = interface.kind if interface else "a bus design"
        errors += f"%Error: {request.top} is {kind}, and only a datapath has a cipher or a key\n"
    if errors:
        raise DesignError(errors + warnings)
    workspace.report(warnings)
    return interface


def covered_files(request: Request, verilator: Verilator) -> str:
    """Returns two lines for each of the user's files: Verilator's name for it, and its path."""
    if not generated_code.has_coverage(verilator.workspace, "Vdesign"):
        return ""
    paths = {link: verilator.workspace.source_of(link) for link in verilator.files_read("Vdesign")}
    is_shipped = request.rtl_directory / "bridges", request.rtl_directory / "shell"
    return "".join(
        f"{link}\n{os.path.abspath(path) if request.coverage else path.name}\n"
        for link, path in paths.items()
        if path.parent not in is_shipped
    )


def verilate_shell(
    request: Request,
    verilator: Verilator,
    sources: Sources,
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
    result = verilator.run("Vshell", request.shell_options + options + sources.unprocessed + inputs)
    if not result.succeeded:
        raise DesignError(
            f"%Error: {request.top} cannot be put in the RTL shell\n"
            + messages.errors_in(result.messages, verilator.version)
        )
    return embedding.verilog_for_synthesis(
        request, verilator, "Vshell", inputs, "shell_top", shell_parameters
    )


def note_inputs(request: Request, sources: Sources, verilator: Verilator, model: str) -> None:
    """Completes the workspace's inputs, and writes those that exist as a rule for make."""
    workspace = verilator.workspace
    links = verilator.files_read(model)
    searched = {*request.include_directories, *(file.parent for file in sources.files)}
    for link in links:
        name = Path(link.partition("/")[2])
        workspace.inputs.add(workspace.source_of(link))
        workspace.inputs |= {
            folder / other
            for folder in searched
            for other in (name, name.with_suffix(".v"), name.with_suffix(".sv"))
        }
    workspace.inputs = {file for file in workspace.inputs if workspace.path not in file.parents}

    def escaped(path: Path) -> str:
        return re.sub("([ #])", r"\\\1", str(path)).replace("$", "$$")

    paths = sorted(filter(os.path.isfile, workspace.inputs))
    if workspace.has_unknown_inputs:
        paths.append(workspace.path / "unknown_inputs")  # a missing file is always out of date
    rule = f"{escaped(workspace.path / 'this_design.h')}: {' '.join(map(escaped, paths))}\n"
    workspace.write("sources.d", rule)


def write_design_header(
    request: Request,
    verilator: Verilator,
    models: list[str],
    verilog: str,
    lanes: int,
    has_buses: bool,
) -> None:
    """Also writes the translation units. This is the last step, as the header marks success."""
    workspace = verilator.workspace
    header = '#include "models/fpga/design_file/rtl_instance.h"\n'
    note = f"Verilator {verilator.version}"
    for model in ("Vdesign", "Vshell"):
        evaluation_files = generated_code.write_translation_units(workspace, model)
        if model not in models:
            continue
        found = shortcuts.find_shortcuts(workspace, verilator.version, model, evaluation_files)
        names = [shortcut.name for shortcut in found]
        if shortcuts.apply_read_assert(workspace, verilator.version, model):
            names.append("read-assert")
        header += f"#include <{model}.h>\n"
        header += shortcuts.evaluation_specialization(model, found)
        header += generated_code.model_facts(workspace, model, verilog)
        note += f", {model} [{' '.join(names)}]"

    if (workspace.path / "Vdesign__Dpi.h").exists():
        workspace.write(f"V{request.top}__Dpi.h", workspace.read("Vdesign__Dpi.h"))
    macros = {
        "BUILD": f'"{note}"',
        "NAME": f'"{request.name}"',
        "DESCRIPTION": embedding.string_literal(encode(request.description)),
        "CIPHER": request.cipher_number,
        "LANES": lanes,
        "HAS_BUSES": int(has_buses),
        "HAS_DPI": int(bool(generated_code.dpi_functions(workspace, "Vdesign"))),
        "KEY_SIZES": request.key_sizes,
        "RATED_CLOCK_HZ": request.rated_clock_hz,
    }
    definitions = "".join(f"#define RC1000_THIS_{name} {text}\n" for name, text in macros.items())
    workspace.write("this_design.h", f"{header}\n{definitions}")
