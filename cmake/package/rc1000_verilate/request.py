"""The arguments of one rc1000_add_design() call, which Designs.cmake has checked."""

import json
from dataclasses import dataclass
from pathlib import Path

from .workspace import read_text


@dataclass(frozen=True)
class Request:
    """Every path is absolute."""

    name: str
    description: str
    top: str
    sources: list[Path]
    include_directories: list[Path]
    defines: list[str]  # NAME or NAME=VALUE
    parameters: list[str]  # NAME=VALUE
    shipped_rtl: bool  # whether the sources may use the shipped modules
    cipher_number: int  # as in <rc1000/ciphers.h>
    key_bits: list[int]
    rated_clock_hz: int
    working_directory: Path  # the first place to look for a memory file
    shell_options: list[str]  # Verilator's output options for Vshell
    verilator: Path
    rtl_directory: Path  # the shipped RTL
    out: Path

    @staticmethod
    def load(file: Path) -> "Request":
        # CMake leaves control characters unescaped, and has no numbers.
        fields = json.loads(read_text(file), strict=False)
        for key in ("working_directory", "verilator", "rtl_directory", "out"):
            fields[key] = Path(fields[key])
        for key in ("sources", "include_directories"):
            fields[key] = [Path(path) for path in fields[key]]
        for key in ("cipher_number", "rated_clock_hz"):
            fields[key] = int(fields[key])
        fields["key_bits"] = [int(bits) for bits in fields["key_bits"]]
        return Request(**fields)

    @property
    def key_sizes(self) -> int:
        """The mask rc1000_design.key_sizes: bits 0, 1 and 2 are for 128, 192 and 256."""
        return sum({1 << (bits - 128) // 64 for bits in self.key_bits})
