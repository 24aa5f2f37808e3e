"""Finds a GHDL that translates wide constants correctly.

GHDL 2.0 tests whether a constant is all zeros, or all undefined, one 32-bit word at a time. If the
width is a multiple of 32, it omits the top word, so x"8000000000000000" becomes zero. No output of
GHDL has the lost bits, so they cannot be restored afterwards, and Debian 12 has no other version.

The build therefore tests GHDL first. For Debian's x86-64 program, it then uses a temporary copy
without the faulty branch, and tests that. Any other faulty GHDL is rejected.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .workspace import DesignError, Workspace

PROBE = """entity probe is port (q : out bit_vector(63 downto 0)); end;
architecture rtl of probe is begin q <= x"8000000000000000"; end;
"""
# count = 32 - width % 32; if (count == 32) skip the top word. Without the jump, the shift by that
# count gives a mask of all ones.
COMPARISON = bytes.fromhex("b920000000 83e01f 29c1 83f920")
JUMP, NO_JUMP = bytes.fromhex("7451"), bytes.fromhex("9090")


@dataclass(frozen=True)
class Program:
    path: str
    environment: dict[str, str]

    def run(self, directory: Path, *arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [self.path, *arguments],
            cwd=directory,
            env=os.environ | self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )


def _probe(program: Program, workspace: Workspace) -> str:
    """Returns why the program cannot be used, or nothing."""
    result = program.run(workspace.path, "--synth", "--out=verilog", "probe.vhd", "-e", "probe")
    if result.returncode != 0:
        return "cannot write Verilog"
    return "" if b"1" + b"0" * 63 in result.stdout else 'turns x"8000000000000000" into zero'


def _corrected_copy(program: Program, workspace: Workspace) -> Program:
    configuration = os.fsdecode(program.run(workspace.path, "--disp-config").stdout)
    paths = dict(re.findall(r"(?m)^(command_name|library prefix): (.*)", configuration))
    if len(paths) != 2 or not (original := shutil.which(paths["command_name"])):
        return program
    code = Path(original).read_bytes()
    if code.count(COMPARISON + JUMP) != 1:
        return program
    copy = workspace.path.absolute() / "ghdl"
    copy.write_bytes(code.replace(COMPARISON + JUMP, COMPARISON + NO_JUMP))
    copy.chmod(0o700)
    return Program(str(copy), {"GHDL_PREFIX": paths["library prefix"]})


def find_ghdl(workspace: Workspace) -> Program:
    """Raises DesignError if there is no correct one."""
    if not shutil.which("ghdl"):
        raise DesignError(
            "%Error: VHDL needs GHDL, which was not found; install the package ghdl\n"
        )
    workspace.write("probe.vhd", PROBE)
    program = Program("ghdl", {})
    if _probe(program, workspace):
        program = _corrected_copy(program, workspace)
        if fault := _probe(program, workspace):
            raise DesignError(f"%Error: this GHDL {fault}; install a later version\n")
    return program
