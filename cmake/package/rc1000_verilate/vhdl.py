"""Translates a design's VHDL to Verilog with GHDL's synthesis."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .vhdl_mixed import VerilogSources, wrapper
from .vhdl_netlist import (
    INSTANCE,
    Module,
    VhdlNetlist,
    correct,
    split_modules,
    with_escaped_keywords,
)
from .vhdl_program import find_ghdl
from .vhdl_sources import Entity, Sources, error, without_comments
from .workspace import DesignError, Workspace, decode

LIBRARY = "vhdl_lib"
# GHDL's Verilog has neither the message nor the severity of an assertion, so that a note would stop
# the simulation. --no-formal omits them. Assertions on constants are still checked.
OPTIONS = f"--work={LIBRARY} -fsynopsys -fexplicit -frelaxed -C -Wbinding --latches --no-formal"
STANDARDS = ("08", "93c")
MESSAGE = re.compile(r"^(.+?):(\d+):(\d+):(?!\s*(?:warning|note)\b)(?:error:)? *(.*)", re.MULTILINE)
UNBOUND = re.compile(r'of component "(\w+)" is not bound')
FILE_DECLARATION = re.compile(r"\bfile\s+\w+\s*[:,]", re.IGNORECASE)
LABEL = re.compile(
    r"(?i)\b(\w+)(?=\s*:\s*(?:(?:entity|component|configuration)\s+[\w.]+\s*(?:\(\s*\w+\s*\))?"
    r"|[\w.]+)(?:\s|--.*\n)*\b(?:(?:generic|port)\s+map|use)\b)(?<!\ball)(?<!\bothers)"
)
TRUNCATION = re.compile(
    r"/\* (?P<file>.*):(?P<line>\d+):(?P<column>\d+) +\*/\n +"
    r"(?P<statement>assign n(?P<id>\d+)_o = (?P<net>\w+)\[(?:(?P<high>\d+):)?0\];) +// trunc"
)
UNDEFINED_SIGNAL = re.compile(
    r"(?:/\* (.*\d) +\*/\n)?  (?:assign|always @\*\n   ) (\w+) = \d+'bX; // \(i?signal\)"
)
WARNINGS = ("WIDTH", "UNOPTFLAT", "LATCH", "CASEINCOMPLETE", "CASEOVERLAP", "CMPCONST", "UNSIGNED")
WARNINGS_OFF = "".join(
    f"/* verilator lint_off {name} */\n"
    for name in (*WARNINGS, "MULTIDRIVEN", "PINMISSING", "SYMRSVDWORD", "SELRANGE", "TIMESCALEMOD")
)


@dataclass(frozen=True)
class Translation:
    files: list[Path]  # the generated Verilog
    top: str  # the top module's name in Verilog
    parameters: list[str]  # those that remain for Verilator


class Ghdl:
    """Runs GHDL on copies of the sources."""

    def __init__(self, sources: Sources, verilog: VerilogSources, workspace: Workspace) -> None:
        self._program = find_ghdl(workspace)
        self._sources = sources
        self._verilog = verilog
        self._copies = {f: workspace.path / f"vhdl{n}.vhd" for n, f in enumerate(sources.texts)}
        self._write_copies(rename_labels=False)

    def synthesize(self, entity: Entity, generics: dict[str, str], name: str) -> list[Module]:
        """Returns corrected modules. The last is the entity's, and is called `name`."""
        options = entity.options(generics)
        standard, verilog, messages = self._first_standard(entity, options)
        if any(module.duplicate_names() for module in split_modules(verilog)):
            # GHDL calls an instance's output LABEL_PORT, even if a signal has that name.
            self._write_copies(rename_labels=True)
            standard, verilog, messages = self._first_standard(entity, options)
        netlist = VhdlNetlist(decode(self._run(entity, options, standard, "vhdl").stdout))
        verilog = self._correct_resize(verilog, entity, options, standard)
        self._reject_lost_latches(verilog, messages, entity)
        unbound = set(UNBOUND.findall(messages))
        modules = [m for m in split_modules(verilog) if m.name.lower() not in unbound]
        modules.sort(key=lambda module: module.name.lower() == entity.name.lower())
        if not modules:
            raise error(entity.location, f"GHDL wrote no Verilog for {entity.name}")
        # The prefix prevents conflicts with Verilog modules and with other translations.
        names = {module.name: f"{name}_{module.name}" for module in modules}
        names[modules[-1].name] = name
        for module in modules:
            for duplicate in module.duplicate_names():
                problem = f"GHDL gives two nets in {module.name} the name {duplicate}; rename one"
                raise error(entity.location, problem)
            correct(module, netlist, entity.location)
            text = INSTANCE.sub(lambda match: self._bind(match, names), module.text)
            module.text = text.replace(f"module {module.name}", f"module {names[module.name]}", 1)
            module.name = names[module.name]
        return modules

    def _correct_resize(
        self, verilog: str, entity: Entity, options: list[str], standard: str
    ) -> str:
        """numeric_std's resize keeps the sign of a number that it shortens. GHDL 2.0 does not."""
        lines = {str(f): c.read_text("latin-1").split("\n") for f, c in self._copies.items()}
        calls = [
            gate
            for gate in TRUNCATION.finditer(verilog)
            if gate["file"] in lines
            and re.match(
                r"(?i)(?:\w+\.)*resize\b",
                lines[gate["file"]][int(gate["line"]) - 1].expandtabs()[int(gate["column"]) - 1 :],
            )
        ]
        if not calls:
            return verilog
        # Only the raw netlist says which truncations are signed.
        raw = decode(self._run(entity, options, standard, "raw").stdout)
        signed = set(re.findall(r"%(\d+):\$o\S* := \$strunc", raw))
        for gate in calls:
            if gate["id"] in signed:
                net, high = gate["net"], int(gate["high"] or 0)
                value = f"$signed({net}) < 0"
                value = f"{{{value}, {net}[{high - 1}:0]}}" if high else value
                verilog = verilog.replace(gate["statement"], f"assign n{gate['id']}_o = {value};")
        return verilog

    def _reject_lost_latches(self, verilog: str, messages: str, entity: Entity) -> None:
        """GHDL 2.0 replaces some latches with an undefined constant, and prints no message."""
        for module in split_modules(verilog):
            for signal in UNDEFINED_SIGNAL.finditer(module.text):
                where, name = signal[1] or entity.location, signal[2]
                is_read = re.search(rf"(?:= |\().*\b{name}\b", module.text)
                is_unassigned = re.search(rf"{re.escape(where)}:.*assign", messages)
                is_explicit = self._sources.contain(
                    rf"""\b{name}\s*<=\s*(?:\(\s*others\s*=>\s*)*['"][-XU]"""
                )
                if is_read and not is_unassigned and not is_explicit:
                    raise error(
                        where,
                        f"GHDL cannot translate the latch {name}; "
                        "assign the signal in every branch, or use a clocked process",
                    )

    def _write_copies(self, rename_labels: bool) -> None:
        for file, copy in self._copies.items():
            text = self._sources.for_synthesis(file, LIBRARY)
            copy.write_text(LABEL.sub(r"\1_inst", text) if rename_labels else text, "latin-1")

    def _run(
        self, entity: Entity, options: list[str], standard: str, language: str
    ) -> subprocess.CompletedProcess[bytes]:
        return self._program.run(
            entity.file.parent,  # for the files that initialise memories
            *("--synth", f"--std={standard}", f"--out={language}", *OPTIONS.split(), *options),
            *self._copies.values(),
            *("-e", entity.name),
        )

    def _with_real_paths(self, data: bytes) -> str:
        text = decode(data)
        for file, copy in self._copies.items():
            text = text.replace(str(copy), str(file))
        return text

    def _first_standard(self, entity: Entity, options: list[str]) -> tuple[str, str, str]:
        """Returns the first standard in which the design is valid, its Verilog, and messages."""
        failures = []
        for standard in STANDARDS:
            process = self._run(entity, options, standard, "verilog")
            messages = self._with_real_paths(process.stderr)
            if process.returncode == 0:
                return standard, self._with_real_paths(process.stdout), messages
            failures.append(messages)
        # In the wrong standard, GHDL rejects correct syntax, and so reports an earlier error.
        files = [str(file) for file in self._copies]

        def progress(messages: str) -> tuple[bool, int]:
            first = MESSAGE.search(messages)
            if not first or first[1] not in files:
                return True, 0
            syntax = re.search("expect|missing|vhdl ?(20)?08|reserved", first[4], re.IGNORECASE)
            return not syntax, int(first[2]) if syntax else 0

        raise _failure(entity, max(failures, key=progress))

    def _bind(self, instance: re.Match[str], names: dict[str, str]) -> str:
        """Makes an instance refer to a renamed entity, or to a Verilog module in its spelling."""
        component = instance[1]
        text = instance[0].removeprefix(f"  {component}")
        if component in names:
            return f"  {names[component]}{text}"

        def integer(match: re.Match[str]) -> str:
            """GHDL writes an integer as 32 unsigned bits."""
            pattern = rf"\b{match[1]}\b[\w\s,]*:\s*(?:in\s+)?(?:integer|natural|positive)\b"
            return f".{match[1]}(32'sb" if self._sources.contain(pattern) else match[0]

        text = re.sub(r"\.(\w+)\(32'b(?=[01]+\))", integer, text) if instance[2] else text
        module = self._verilog.find_module(component)
        if module is None:  # Verilator may find it in a library directory
            return f"  {component}{text}"
        spelling = self._verilog.spelling
        return f"  {module}" + re.sub(r"\.(\w+)\(", lambda m: f".{spelling(module, m[1])}(", text)


def _failure(entity: Entity, messages: str) -> DesignError:
    # A relative path is that of one of GHDL's own packages.
    found = [m for m in MESSAGE.finditer(messages) if Path(m[1]).is_absolute()]
    if errors := list(dict.fromkeys(f"%Error: {m[1]}:{m[2]}:{m[3]}: {m[4]}\n" for m in found)):
        text = "".join(errors[:10])
        if "unhandled" in text:
            text += "%Error: this version of GHDL cannot synthesize that operation\n"
        return DesignError(text)
    lines = re.findall(r"(?m)^(?:\S*ghdl\S*:|error|raised|Message:|Exception ).*", messages)
    detail = "; ".join(lines) or messages.strip()
    return error(entity.location, f"GHDL cannot synthesize {entity.name}: {detail}")


def _text(modules: list[Module]) -> str:
    return with_escaped_keywords("".join(module.text for module in modules))


def translate(
    vhdl: list[Path], verilog: list[Path], top: str, parameters: list[str], workspace: Workspace
) -> Translation:
    """Translates the top, if it is an entity, and each entity that the Verilog instantiates.

    `parameters` are NAME=VALUE, for the top. Raises DesignError.
    """
    for parameter in parameters:
        if "=" not in parameter:
            raise DesignError(f"%Error: the parameter {parameter} is not NAME=VALUE\n")
    values = dict(parameter.split("=", 1) for parameter in parameters)
    sources, others = Sources(vhdl), VerilogSources(verilog)
    # GHDL does not say which files the VHDL has opened.
    workspace.has_unknown_inputs = any(
        FILE_DECLARATION.search(without_comments(text)) for text in sources.texts.values()
    )
    ghdl = Ghdl(sources, others, workspace)
    text = wrappers = ""
    top_entity = None if top in others.modules else sources.entities.get(top.lower())
    if top_entity:
        top, parameters = top_entity.name, []
        text = _text(ghdl.synthesize(top_entity, values, top))
    elif not verilog:
        known = ", ".join(entity.name for entity in sources.entities.values()) or "none"
        raise DesignError(
            f"%Error: the top entity {top} was not found; the sources have: {known}\n"
        )
    for entity in sources.entities.values():
        instances = [] if entity is top_entity else others.instances(entity, top, values)
        variants: dict[str, Module] = {}
        for instance in instances:
            if (key := repr(instance.generics)) not in variants:
                name = f"{entity.name}_vhdl{len(variants)}"
                modules = ghdl.synthesize(entity, instance.generics, name)
                variants[key] = modules[-1]
                text += _text(modules)
        for name in dict.fromkeys(instance.name for instance in instances):
            group = [instance for instance in instances if instance.name == name]
            wrappers += wrapper(
                entity, group, [variants[repr(i.generics)] for i in group], workspace
            )
    header, footer = f"/* verilator lint_save */\n{WARNINGS_OFF}", "/* verilator lint_restore */\n"
    workspace.write("translated_vhdl.sv", header + text + wrappers + footer)
    return Translation([workspace.path / "translated_vhdl.sv"], top, parameters)
