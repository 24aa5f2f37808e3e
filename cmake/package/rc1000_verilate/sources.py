"""Turns a request's sources, directories and macros into arguments for Verilator."""

import re
from dataclasses import dataclass
from pathlib import Path

from .request import Request
from .verilator import Verilator
from .workspace import UNSAFE_CHARACTER, DesignError, Workspace, read_text

# Verilator finds a shipped module in one of these, by its file's name.
SHIPPED_DIRECTORIES = (
    "common",
    *("aes", "aes/family", "aes/hls", "aes/polyphony", "aes/ctr_module"),
    "shell",
    *("finalists", "finalists/mars", "finalists/rc6", "finalists/rijndael"),
    *("finalists/serpent", "finalists/twofish"),
)


@dataclass(frozen=True)
class Sources:
    files: list[Path]  # the user's, and that of a shipped top module
    arguments: list[str]
    shipped_includes: list[str]  # the arguments that add the shipped RTL to the search path


def find_sources(request: Request, verilator: Verilator) -> Sources:
    """Included files and missing modules are searched for in the include directories, and then
    beside the sources. The shipped RTL comes last, and only for a shipped top or on request.
    """
    workspace = verilator.workspace
    shipped = [request.rtl_directory / name for name in SHIPPED_DIRECTORIES]
    shipped_top = _shipped_top(request, shipped)
    files = request.sources + shipped_top
    if not files:
        raise DesignError(
            f"%Error: no shipped module is called {request.top}, so name at least one source file\n"
        )

    arguments = [f"-D{define}" for define in request.defines]
    arguments += [f"-I{workspace.link(path)}" for path in request.include_directories]
    for file in files:
        directory = workspace.link(file.parent)
        is_safe = not UNSAFE_CHARACTER.search(file.name)
        arguments += [
            f"-I{directory}",
            f"{directory}/{file.name}" if is_safe else workspace.link(file),
        ]
    shipped_includes = [f"-I{workspace.link(path)}" for path in shipped]

    if shipped_top and request.sources and not request.shipped_rtl:
        # The shipped top may use the shipped RTL, but the user's own sources may not.
        lint = ["--lint-only", "--error-limit", "1000", "--top-module", request.top, *arguments]
        reject_shipped_modules(request, workspace, verilator.run("Vdesign", lint).messages)
    if shipped_top or request.shipped_rtl:
        arguments += shipped_includes
    return Sources(files, arguments, shipped_includes)


def reject_shipped_modules(request: Request, workspace: Workspace, messages: str) -> None:
    """Raises an error if a user's source lacks a module, and a shipped module has that name."""
    missing = r"((link\d+)/[^ :]*:\d+:\d+): Cannot find file containing module: '([^']*)'"
    rtl = request.rtl_directory.resolve()
    shipped = {file.stem for name in SHIPPED_DIRECTORIES for file in (rtl / name).glob("*.sv")}
    shipped_directories = {(rtl / name).resolve() for name in SHIPPED_DIRECTORIES}
    for location, link, module in re.findall(missing, messages):
        if module in shipped and (workspace.path / link).resolve() not in shipped_directories:
            raise DesignError(
                f"%Error: {location}: no source defines the module {module}. Add its file. To use "
                "the shipped module of that name, add --shipped-rtl, or SHIPPED_RTL in CMake\n"
            )


def _shipped_top(request: Request, directories: list[Path]) -> list[Path]:
    """Returns the shipped file for the top module, unless one of the user's sources defines it."""
    definition = re.compile(rf"module[ \t]+{re.escape(request.top)}(?!\w)")
    if any(definition.search(read_text(source)) for source in request.sources):
        return []
    return [file for path in directories if (file := path / f"{request.top}.sv").exists()]
