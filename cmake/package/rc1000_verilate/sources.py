"""Turns a request's sources, directories and macros into arguments for Verilator."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from . import primitives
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
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class Sources:
    files: list[Path]  # the user's Verilog, translated VHDL, and a shipped top module's file
    arguments: list[str]
    unprocessed: list[str]  # further arguments, whose files are left out of the synthesis text
    shipped_includes: list[str]  # the arguments that add the shipped RTL to the search path
    text: str  # of the files, without comments

    @property
    def all_arguments(self) -> list[str]:
        return self.unprocessed + self.arguments


def link_to(file: Path, workspace: Workspace) -> str:
    is_safe = not UNSAFE_CHARACTER.search(file.name)
    return f"{workspace.link(file.parent)}/{file.name}" if is_safe else workspace.link(file)


def _packages_first(texts: dict[Path, str]) -> list[Path]:
    """Keeps the order of the files, but moves a package before the first file that uses it."""
    defined_in = {
        name: file
        for file, text in texts.items()
        for name in re.findall(r"^\s*package\s+(\w+)\s*;", text, re.MULTILINE)
    }
    ordered: list[Path] = []
    visited: set[Path] = set()

    def visit(file: Path) -> None:
        if file not in visited:
            visited.add(file)
            for name in re.findall(r"(\w+)\s*::", texts[file]) if defined_in else ():
                visit(defined_in.get(name, file))
            ordered.append(file)

    for file in texts:
        visit(file)
    return ordered


def _control_file(file: Path, number: int, files: list[Path], workspace: Workspace) -> str:
    """Verilator sees links, so a rule for a source's path is repeated for the source's link."""
    workspace.inputs.add(file)
    lines = [f'`line 1 "{link_to(file, workspace)}" 0']
    repeated = []
    for line in read_text(file).removeprefix("\ufeff").split("\n"):
        lines.append(line)
        if pattern := re.search(r'-file\s+"([^"]*)"', line):
            repeated += [
                line.replace(pattern[0], f'-file "{link_to(source, workspace)}"')
                for source in files
                if fnmatch(str(source.absolute()), f"*/{pattern[1].removeprefix('./')}")
                or pattern[1] in (str(source), str(source.absolute()))
            ]
    workspace.write(f"control{number}.vlt", "\n".join([*lines, *repeated, ""]))
    return f"control{number}.vlt"


def find_sources(request: Request, translated: list[Path], verilator: Verilator) -> Sources:
    """Included files and missing modules are searched for in the include directories, and then
    beside the sources. The shipped RTL comes last, and only for a shipped top or on request.
    """
    workspace = verilator.workspace
    shipped = [request.rtl_directory / name for name in SHIPPED_DIRECTORIES]
    own = request.verilog_sources + translated
    shipped_top = _shipped_top(request.top, own, shipped)
    texts = {file: COMMENT.sub("", read_text(file)) for file in own + shipped_top}
    files = _packages_first(texts)
    if not files:
        raise DesignError(
            f"%Error: no shipped module is called {request.top}, so name at least one source file\n"
        )

    arguments = [f"-D{define}" for define in request.defines]
    arguments += [f"-I{workspace.link(path)}" for path in request.include_directories]
    for file in files:
        arguments += [f"-I{workspace.link(file.parent)}", link_to(file, workspace)]
    for file in request.libraries:
        arguments += ["-v", link_to(file, workspace)]
    unprocessed = [
        _control_file(file, number, files, workspace)
        for number, file in enumerate(request.sources_named(".vlt"))
    ]
    shipped_includes = [f"-I{workspace.link(path)}" for path in shipped]

    if shipped_top and own and not request.shipped_rtl:
        # The shipped top may use the shipped RTL, but the user's own sources may not.
        lint = ["--lint-only", "--error-limit", "1000", "--top-module", request.top, *arguments]
        reject_shipped_modules(request, workspace, verilator.run("Vdesign", lint).messages)
    if shipped_top or request.shipped_rtl:
        arguments += shipped_includes
    return Sources(files, arguments, unprocessed, shipped_includes, "\n".join(texts.values()))


def add_primitives(request: Request, sources: Sources, workspace: Workspace, messages: str) -> bool:
    """Adds the Virtex-E primitives, if the messages say that one of them is missing."""
    missing = re.findall(r"Cannot find file containing module: '([^']*)'", messages)
    uses = "".join(f"{name} instance ();" for name in missing)
    if not missing or not primitives.verilog_for_synthesis(request.rtl_directory, uses):
        return False
    sources.unprocessed.extend(primitives.library_arguments(request.rtl_directory, workspace))
    return True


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


def _shipped_top(top: str, sources: list[Path], directories: list[Path]) -> list[Path]:
    """Returns the shipped file for the top module, unless one of the user's sources defines it."""
    definition = re.compile(rf"module\s+\\?{re.escape(top)}(?!\w)")
    if any(definition.search(read_text(source)) for source in sources):
        return []
    return [file for path in directories if (file := path / f"{top}.sv").exists()]
