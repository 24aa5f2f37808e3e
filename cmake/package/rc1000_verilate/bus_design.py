"""Wraps a top module with standard buses in the bridges that connect it to the board."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import descriptions
from .connections import Connections, connect, doubts
from .parameters import Parameter, as_overrides
from .ports import Port
from .request import Request
from .sources import Sources
from .workspace import DesignError, Workspace, decode
from .wrapper import TOP, instance_name, wrapper_verilog

SHELL_MODULES = ("shell_fifo", "shell_reset", "shell_sync")
MAX_MAP_BYTES = 16 << 20


@dataclass(frozen=True)
class BusDesign:
    arguments: list[str]  # for Verilator, before those of the user's sources
    control_file: str
    interfaces: str


def _register_map(file: Path, size: int, workspace: Workspace) -> dict[str, Any]:
    """The SystemRDL compiler is not in the standard library, so another process runs it."""
    package = str(Path(__file__).absolute().parents[1])
    path = os.pathsep.join(filter(None, (package, os.environ.get("PYTHONPATH"))))
    process = subprocess.run(
        [sys.executable, "-B", "-P", "-X", "utf8", "-m", "rc1000_registers", "--json", "--", file],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
    )
    if process.returncode != 0:
        raise DesignError(f"%Error: --registers {file}:\n{decode(process.stderr)}")
    block: dict[str, Any] = json.loads(process.stdout)
    workspace.inputs |= {file, *map(Path, block.pop("included"))}
    for entry in block["registers"] + block["memories"]:
        limit = size if entry in block["memories"] else min(size, MAX_MAP_BYTES)
        if entry["offset"] + entry["bytes"] > limit:
            raise DesignError(
                f"%Error: --registers {file}: {entry['name']} is at offset {entry['offset']:#x}, "
                f"and the slave's offsets end at {limit - 1:#x}\n"
            )
    return block


def _register_maps(
    request: Request, connections: Connections, workspace: Workspace
) -> list[dict[str, Any]]:
    if len(request.registers) > len(connections.slaves):
        raise DesignError(
            f"%Error: --registers describes a slave, and {request.top} has "
            f"{len(connections.slaves) or 'none'}\n"
        )
    return [
        _register_map(file, connections.window(slave)[1], workspace)
        for file, slave in zip(request.registers, connections.slaves, strict=False)
    ]


def wrap(
    request: Request,
    ports: list[Port],
    parameters: list[Parameter],
    sources: Sources,
    workspace: Workspace,
) -> BusDesign:
    connections = connect(request, ports, sources.text)
    workspace.summary = descriptions.summary(connections)
    workspace.report(doubts(connections, sources.text))
    maps = _register_maps(request, connections, workspace)
    directory = descriptions.directory(connections)
    verilog = wrapper_verilog(connections, request.top, as_overrides(parameters), directory)
    workspace.write(f"{TOP}.sv", verilog)

    bridges = workspace.link(request.rtl_directory / "bridges")
    shell = workspace.link(request.rtl_directory / "shell")
    files = [f"{shell}/{name}.sv" for name in SHELL_MODULES]
    files += [f"{bridges}/{name}" for name in workspace.names(f"{bridges}/*.sv")]
    rules = (
        f'{rule} -file "{name}"\n'
        for rule in ("lint_off", "coverage_off")
        for name in (f"{bridges}/*", f"{shell}/*", f"*{TOP}.sv")
    )
    workspace.write(f"{TOP}.vlt", f"`verilator_config\n{''.join(rules)}")
    # These files come first, so that the user's compiler directives cannot affect them.
    return BusDesign(
        [f"-I{bridges}", *files, f"{TOP}.sv"],
        f"{TOP}.vlt",
        descriptions.interfaces_json(connections, instance_name(request.top), maps),
    )
