"""Runs Verilator in the workspace."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .generated_code import edge_detectors
from .shortcuts import required_options
from .workspace import Workspace, decode

MAX_TRACED_BITS = 65536
# Delays are ignored, as they are by synthesis.
COMMON_OPTIONS = """
    -O3 --x-assign fast --x-initial unique
    --assert --no-timing --timescale 1ns/1ps --timescale-override /1ps
    --trace-underscore --output-split-ctrace 2000
    -Wno-fatal -Werror-USERERROR -Werror-USERFATAL -Wno-ASSIGNDLY -Wno-STMTDLY
"""
# With --sc, a Verilator that was built without SystemC requires these. They affect only its
# makefile, which is not used.
SYSTEMC_VARIABLES = {"SYSTEMC_INCLUDE": "unused", "SYSTEMC_LIBDIR": "unused"}
STATISTICS = re.compile(r"- (V e r i l a t i o n|Verilator:) .*\n")


@dataclass(frozen=True)
class Result:
    succeeded: bool
    messages: str


class Verilator:
    def __init__(self, program: Path, workspace: Workspace) -> None:
        self._program = program
        self.workspace = workspace
        self.version = decode(subprocess.check_output([program, "--version"])).split()[1]
        # Each traced entry of a memory adds about 400 bytes of code to compile.
        self.max_traced_entries = 16384
        self.options: list[str] = []  # for every run

    def run(self, model: str, arguments: list[str]) -> Result:
        """Writes files whose names start with `model`."""
        result = self._run_once(model, arguments)
        # A long loop over an array of registers must be unrolled. This is not the default, because
        # unrolling a loop that fills a ROM only makes the build slow.
        if re.search("BLKLOOPINIT|Loop unrolling took too long", result.messages):
            arguments = [*arguments, "--unroll-count", "65536", "--unroll-stmts", "10000000"]
            result = self._run_once(model, arguments)
        # Asynchronous resets are applied at power-up through the edge detectors. If none is
        # recognised, the public alternative is to run every process once at power-up.
        if result.succeeded and "--cc" in arguments and not edge_detectors(self.workspace, model):
            self.remove(model)
            result = self._run_once(model, [*arguments, "--x-initial-edge"])
        return result

    def remove(self, model: str) -> None:
        for file in self.workspace.path.glob(f"{model}*"):
            file.unlink()

    def preprocess(self, arguments: list[str]) -> str:
        """Returns the text that a synthesis tool would read, or "" after an error."""
        process = subprocess.run(
            [self._program, "-E", "-DSYNTHESIS", "-UVERILATOR", "-Uverilator", *arguments],
            cwd=self.workspace.path,
            capture_output=True,
        )
        return decode(process.stdout) if process.returncode == 0 else ""

    def files_read(self, model: str) -> list[str]:
        """Returns the link path of each source and included file of a model."""
        record = self.workspace.read(f"{model}__verFiles.dat")
        return re.findall(r'^S .*?"(link[0-9]+/.*)"$', record, re.MULTILINE)

    def _run_once(self, model: str, arguments: list[str]) -> Result:
        process = subprocess.run(
            [
                self._program,
                *("--prefix", model, "--Mdir", "."),
                *COMMON_OPTIONS.split(),
                *("--trace-max-array", str(self.max_traced_entries)),
                *("--trace-max-width", str(MAX_TRACED_BITS)),
                *required_options(self.version),
                *self.options,
                *arguments,
            ],
            cwd=self.workspace.path,
            env=os.environ | (SYSTEMC_VARIABLES if "--sc" in arguments else {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return Result(process.returncode == 0, STATISTICS.sub("", decode(process.stdout)))
