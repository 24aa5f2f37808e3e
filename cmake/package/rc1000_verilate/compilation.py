"""Compiles and links the generated sources, as Designs.cmake does for a CMake project."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .cache import RESULT, Cache, digest
from .request import Request
from .toolchain import Toolchain, ToolError
from .workspace import DesignError, Workspace, decode, read_text

FLAGS = ["-fPIC", "-fvisibility=hidden", "-w", "-pipe"]
CXX_FLAGS = ["-std=c++20", "-fvisibility-inlines-hidden", "-pthread"]
# As in DesignRuntime.cmake. The other sources of the runtime are those of models/fpga/design_file.
VERILATOR_SOURCES = ("", "_cov", "_dpi", "_threads", "_vcd_c")
MAX_MESSAGE_LINES = 30


class _Compiler:
    def __init__(self, toolchain: Toolchain, cache: Cache, workspace: Workspace) -> None:
        self.toolchain, self.cache, self.workspace = toolchain, cache, workspace
        root = self.run([toolchain.verilator, "--getenv", "VERILATOR_ROOT"]).strip()
        self.verilator_include = Path(root, "include")
        self.includes = [
            f"-I{path}"
            for path in (
                self.verilator_include,
                self.verilator_include / "vltstd",
                toolchain.include_directory,
                toolchain.data_directory,
            )
        ]
        self.command = [*toolchain.cxx, *FLAGS, *CXX_FLAGS, *self.includes, *toolchain.cxx_flags]
        if "clang" in " ".join(toolchain.cxx):
            self.command.append("-fbracket-depth=4096")

    def run(self, command: list[str | Path], fault: type[Exception] = ToolError) -> str:
        process = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        output = decode(process.stdout)
        if process.returncode != 0:
            lines = output.splitlines(keepends=True)[:MAX_MESSAGE_LINES]
            raise fault("".join(lines) or f"{command[0]} has failed with no message\n")
        return output

    def precompiled_header(self, level: str) -> Path:
        """Parsing Verilator's headers would take longer than compiling a small design."""

        def fill(folder: Path) -> None:
            header = folder / "precompiled.h"
            header.write_text('#include "models/fpga/design_file/precompiled.h"\n')
            source = self.toolchain.design_file_sources / "precompiled.h"
            self.run([*self.command, level, "-x", "c++-header", source, "-o", f"{header}.gch"])

        return self.cache.entry(f"header{level}-{self.cache.tools}", fill) / "precompiled.h"

    def generated(self, name: str, level: str, *flags: str) -> Path:
        source = self.workspace.path / name
        header = self.precompiled_header(level)
        own = [f"-I{self.workspace.path}", f"-fmacro-prefix-map={self.workspace.path}/=", *flags]
        self.run(
            [*self.command, level, *own, "-include", header, "-c", source, "-o", f"{source}.o"]
        )
        return Path(f"{source}.o")

    def construction(self, model: str) -> Path:
        """The code that constructs and traces a model is often unchanged by an edit."""
        name = f"{model}.slow.cpp"
        parts = re.findall(f'"({model}.*)"', self.workspace.read(name))
        texts = map(self.workspace.read, parts + self.workspace.names(f"{model}*.h"))
        key = f"object-{digest(self.cache.tools + ''.join(texts))}"

        def fill(folder: Path) -> None:
            (folder / "slow.o").write_bytes(self.generated(name, "-O1").read_bytes())

        return self.cache.entry(key, fill) / "slow.o"

    def dpi(self, request: Request, source: Path, number: int) -> Path:
        """A .c file may be C++, since Verilator's own makefiles compile it as that."""
        output = self.workspace.path / f"dpi{number}.o"
        folders = [self.workspace.path, *request.include_directories]
        common = [*FLAGS, "-O2", *self.includes, *(f"-I{folder}" for folder in folders)]
        common += ["-MMD", "-MT", "dpi", "-c", "-o", str(output)]
        is_c = source.suffix == ".c" and not re.search(
            r'^(?!.*__cplusplus).*extern +"C"|std::|<iostream>|<cstd', read_text(source), re.DOTALL
        )
        # The header gives the functions C linkage, and checks their types.
        header = self.workspace.path / "Vdesign__Dpi.h"
        cxx = ["-x", "c++", "-std=gnu++20", *(["-include", str(header)] * header.exists())]
        path = source if source.is_absolute() else f"./{source}"
        self.run([*self.toolchain.cxx, *(["-x", "c"] if is_c else cxx), *common, path], DesignError)
        rule = read_text(output.with_suffix(".d")).replace("\\\n", " ").replace("$$", "$")
        names = re.findall(r"(?:\\.|\S)+", rule)[1:]
        headers = {Path(re.sub(r"\\([ #])", r"\1", name)) for name in names}
        used = {file for file in headers if self.workspace.path not in file.parents}
        self.workspace.inputs |= used | {f / file.name for file in used for f in folders[1:]}
        return output

    def runtime(self) -> list[Path]:
        version = self.run([self.toolchain.verilator, "--version"]).split()[1]
        if version == self.toolchain.runtime_version:
            return [self.toolchain.runtime]
        own = self.toolchain.design_file_sources
        sources = [self.verilator_include / f"verilated{name}.cpp" for name in VERILATOR_SOURCES]
        sources += [source for source in own.glob("*.cpp") if source.name != "entry.cpp"]
        command = [*self.command, "-O2", "-include", own / "verilator_hooks.h", "-c"]

        def fill(folder: Path) -> None:
            commands = [[*command, one, "-o", folder / f"{one.stem}.o"] for one in sources]
            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                list(pool.map(self.run, commands))

        return sorted(self.cache.entry(f"runtime-{self.cache.tools}", fill).iterdir())

    def link(self, objects: list[Path], *flags: str) -> None:
        exports = self.toolchain.design_file_sources / "exports.map"
        try:
            self.run(
                [
                    *(*self.toolchain.cxx, "-shared", "-pthread", *flags),
                    *(*objects, *self.runtime()),
                    *("-Xlinker", f"--version-script={exports}"),
                    *("-Wl,--no-undefined,--wrap=__cxa_atexit", *self.toolchain.link_flags),
                    *("-o", self.workspace.path / RESULT),
                ]
            )
        except ToolError as error:
            missing = re.findall(r"undefined (?:reference to `|symbol: )(\w+)", str(error))
            if not missing:
                raise
            raise DesignError(
                f"%Error: no source defines the DPI function {', '.join(dict.fromkeys(missing))}. "
                "Add its C file to the sources, or its library to LDFLAGS\n"
            ) from None


def _compile_and_link(request: Request, compiler: _Compiler, *flags: str) -> None:
    """`flags` apply to the code that evaluates the models."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(compiler.generated, "design.cpp", "-O2", *flags)]
        jobs.append(pool.submit(compiler.construction, "Vdesign"))
        if compiler.workspace.read("Vshell.fast.cpp"):
            jobs.append(pool.submit(compiler.construction, "Vshell"))
            jobs.append(pool.submit(compiler.generated, "Vshell.fast.cpp", "-O2", *flags))
        for number, source in enumerate(request.c_sources):
            jobs.append(pool.submit(compiler.dpi, request, source, number))
    compiler.link([job.result() for job in jobs], *flags)


def _train(command: str, workspace: Workspace) -> None:
    """Runs the user's command on the instrumented design, which writes its profile at exit."""
    process = subprocess.run(
        command,
        shell=True,
        env=os.environ | {"DESIGN": str(workspace.path / RESULT)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if process.returncode != 0:
        last_lines = decode(process.stdout).splitlines()[-MAX_MESSAGE_LINES:]
        raise DesignError("\n".join([*last_lines, "%Error: the command of --train has failed\n"]))
    if not workspace.names("*.gcda"):
        raise DesignError(
            "%Error: the command of --train did not load the design. Its path is in $DESIGN, so "
            "put the command in single quotes\n"
        )


def compile_design(
    request: Request, toolchain: Toolchain, cache: Cache, workspace: Workspace
) -> None:
    compiler = _Compiler(toolchain, cache, workspace)
    # In one unit, the compiler can inline the model's evaluation into the clock loop.
    workspace.write(
        "design.cpp",
        '#include "Vdesign.fast.cpp"\n#include "models/fpga/design_file/entry.cpp"\n',
    )
    if not request.training_command:
        _compile_and_link(request, compiler)
        return
    if "clang" in compiler.run([*toolchain.cxx, "--version"]):
        raise ToolError("--train needs GCC; set CXX=g++\n")
    _compile_and_link(request, compiler, "-fprofile-generate")
    _train(request.training_command, workspace)
    _compile_and_link(request, compiler, "-fprofile-use", "-fprofile-partial-training")
