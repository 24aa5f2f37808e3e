"""Provides the models of Virtex-E primitives in rtl/primitives to Verilator and to Yosys."""

import re
from pathlib import Path

from .workspace import Workspace, read_text

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r'"(?:\\.|[^"\\\n])*"'
_MODULE = re.compile(r"^(?:\(\*[^\n]*\n)?module (\w+).*?\bendmodule\n", re.MULTILINE | re.DOTALL)
_MACRO = re.compile(r"^`define (\w+)(?:.*\\\n)*.*\n", re.MULTILINE)
# A module's name is followed by parameters, or by an instance's name and its ports or range.
_INSTANCE = re.compile(r"(?<![\w$])(\w+)(?=\s*#|\s+(?:\\\S+\s|[A-Za-z_][\w$]*)\s*[(\[])")
_DEFINITION = re.compile(r"\b(?:macro)?module\s+(?:(?:automatic|static)\s+)?\\?([\w$]+)")


def library_arguments(rtl_directory: Path, workspace: Workspace) -> list[str]:
    """Returns Verilator's arguments that make the primitives available.

    The first definition of a module is used, so they must follow the user's own library files.
    """
    link = workspace.link(rtl_directory / "primitives")
    return [word for file in _files(rtl_directory) for word in ("-v", f"{link}/{file.name}")]


def verilog_for_synthesis(rtl_directory: Path, verilog: str) -> str:
    """Returns the primitives that the preprocessed `verilog` uses and does not define.

    The text includes the modules and macros that they need. Yosys expands the macros.
    """
    library = re.sub(_COMMENT, "", "".join(map(read_text, _files(rtl_directory))), flags=re.DOTALL)
    # Each macro must precede its uses.
    definitions = {
        match[1]: match[0] for pattern in (_MACRO, _MODULE) for match in pattern.finditer(library)
    }
    code = re.sub(f"{_STRING}|{_COMMENT}", " ", verilog, flags=re.DOTALL)
    available = definitions.keys() - set(_DEFINITION.findall(code))
    needed: set[str] = set()
    names = set(_INSTANCE.findall(code))
    while added := (names & available) - needed:
        needed |= added
        names = {word for name in added for word in re.findall(r"\w+", definitions[name])}
    return "".join(text for name, text in definitions.items() if name in needed)


def _files(rtl_directory: Path) -> list[Path]:
    return sorted((rtl_directory / "primitives").glob("*.sv"))
