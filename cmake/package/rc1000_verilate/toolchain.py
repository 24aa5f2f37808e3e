"""Finds the tools and the installed files with which `rc1000 design build` compiles a design."""

import os
import shlex
import shutil
from pathlib import Path

from .request import Request


class ToolError(Exception):
    """A tool is missing, or has failed for a reason other than the design."""


def _find_verilator() -> Path | None:
    """Returns the executable, which starts faster than the Perl script called verilator."""
    root, script = os.environ.get("VERILATOR_ROOT"), shutil.which("verilator")
    folders = [Path(root, "bin"), Path(root, "../../bin")] if root else []
    folders += [Path(script).resolve().parent] if script else []
    return next((path for one in folders if (path := one / "verilator_bin").exists()), None)


class Toolchain:
    def __init__(self, request: Request) -> None:
        given = request.toolchain
        self.include_directory = Path(given["include_directory"])
        self.data_directory = request.rtl_directory.parent
        self.design_file_sources = self.data_directory / "models/fpga/design_file"
        self.runtime = Path(given["runtime"])  # compiled for this version of Verilator:
        self.runtime_version = given["runtime_version"]
        self.cxx = shlex.split(os.environ.get("CXX") or "c++")
        self.cxx_flags = shlex.split(os.environ.get("CXXFLAGS", ""))
        self.link_flags = shlex.split(f"{given['link_flags']} {os.environ.get('LDFLAGS', '')}")

        verilator, compiler = _find_verilator(), shutil.which(self.cxx[0])
        if verilator is None or compiler is None:
            missing = ["verilator"] * (verilator is None) + ["g++"] * (compiler is None)
            raise ToolError(f"To build a design, install the packages: {' '.join(missing)}\n")
        self.verilator = verilator

    def identity(self) -> str:
        """Returns a text that changes when a tool, an option or an installed file does."""
        programs = [*self.cxx, "ld", "as", "g++", "gcc", "clang++", "ghdl"]
        files: list[str | Path] = [self.verilator, self.runtime]
        files += filter(None, map(shutil.which, programs))
        for folder in (
            Path(__file__).parent,
            Path(__file__).parent.with_name("rc1000_registers"),
            self.include_directory / "rc1000",
            self.design_file_sources,
        ):
            files += sorted(path for path in folder.iterdir() if path.is_file())
        stamps = [(str(f), os.stat(f).st_size, os.stat(f).st_mtime_ns) for f in files]
        variables = [os.environ.get(name) for name in ("CPATH", "VERILATOR_ROOT", "GHDL_PREFIX")]
        return repr((stamps, self.cxx, self.cxx_flags, self.link_flags, variables))
