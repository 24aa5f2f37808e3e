"""The arguments of `rc1000 design build`, or of one rc1000_add_design() call."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from .workspace import DesignError, read_text

CIPHERS = ("none", "aes", "mars", "rc6", "serpent", "twofish")  # as in <rc1000/ciphers.h>
DEFAULT_RATING_HZ = 100_000_000
# Derived from the throughputs that Dandalis, Prasanna and Rolim report for a Virtex.
FINALIST_RATINGS_HZ = {
    "mars": 25_470_000,
    "rc6": 17_640_000,
    "rijndael": 27_580_000,
    "serpent": 37_240_000,
    "twofish": 21_630_000,
}


@dataclass
class Request:
    """A relative path starts at this process's working directory, and messages show it as it is."""

    name: str
    top: str
    out: Path  # the directory for the results
    rtl_directory: Path  # the shipped RTL
    description: str = ""
    sources: list[Path] = field(default_factory=list)
    file_lists: list[Path] = field(default_factory=list)
    libraries: list[Path] = field(default_factory=list)  # read only for modules that are missing
    include_directories: list[Path] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)  # NAME or NAME=VALUE
    parameters: list[str] = field(default_factory=list)  # NAME=VALUE
    shipped_rtl: bool = False  # whether the sources may use the shipped modules
    cipher: str = ""
    key_bits: list[int] = field(default_factory=list)
    rated_clock_hz: int = 0
    lint: bool = False  # show every lint warning
    coverage: bool = False

    # A bus design's options, as they were typed.
    clocks: list[str] = field(default_factory=list)
    resets: list[str] = field(default_factory=list)
    interrupts: list[str] = field(default_factory=list)
    buses: list[str] = field(default_factory=list)
    ties: list[str] = field(default_factory=list)
    registers: list[Path] = field(default_factory=list)
    word_addresses: bool = False

    working_directory: Path = Path()  # the first place to look for a memory file
    shell_options: list[str] = field(default_factory=lambda: ["--cc", "--trace"])  # for Vshell
    verilator: Path = Path()
    # Only from `rc1000 design build`. toolchain.py reads the first.
    toolchain: dict[str, str] = field(default_factory=dict)
    design_file: Path = Path()
    training_command: str = ""  # for profile-guided compilation

    @staticmethod
    def load(file: Path) -> "Request":
        # CMake leaves control characters unescaped, and has no numbers.
        given = json.loads(read_text(file), strict=False)
        conversions: dict[object, Callable[[Any], object]] = {
            Path: Path,
            int: lambda text: int(text or 0),
            list[Path]: lambda texts: [*map(Path, texts)],
            list[int]: lambda texts: [*map(int, texts)],
        }
        for known in fields(Request):
            if known.name in given and (convert := conversions.get(known.type)):
                given[known.name] = convert(given[known.name])
        return Request(**given)

    def apply_defaults(self) -> None:
        """Some shipped top modules imply a cipher, its key sizes and a clock rating."""
        self.cipher = self.cipher.lower()
        if self.top == "finalist_datapath":
            if self.cipher in ("", "none"):
                raise DesignError("%Error: finalist_datapath needs a cipher\n")
            finalist = self.cipher.replace("aes", "rijndael")
            self.defines.append(f"RC1000_FINALIST={finalist}_cipher")
            self.key_bits = self.key_bits or [128, 192, 256]
            self.rated_clock_hz = self.rated_clock_hz or FINALIST_RATINGS_HZ[finalist]
        if self.top in ("aes_family", "ap_datapath"):
            if self.key_bits not in ([], [128]):
                raise DesignError(f"%Error: {self.top} takes only 128-bit keys\n")
            if self.top == "aes_family" and self.cipher not in ("", "aes", "none"):
                raise DesignError(f"%Error: aes_family is AES, not {self.cipher}\n")
            self.cipher, self.key_bits = self.cipher or "aes", [128]
        self.cipher = self.cipher or "none"
        self.key_bits = self.key_bits or [128] * (self.cipher != "none")
        self.rated_clock_hz = self.rated_clock_hz or DEFAULT_RATING_HZ

    def sources_named(self, *suffixes: str) -> list[Path]:
        return [source for source in self.sources if source.suffix.lower() in suffixes]

    @property
    def c_sources(self) -> list[Path]:
        return self.sources_named(".c", ".cc", ".cpp", ".cxx")

    @property
    def vhdl_sources(self) -> list[Path]:
        return self.sources_named(".vhd", ".vhdl")

    @property
    def verilog_sources(self) -> list[Path]:
        others = {*self.c_sources, *self.vhdl_sources, *self.sources_named(".vlt", ".h", ".hpp")}
        return [source for source in self.sources if source not in others]

    @property
    def has_bus_options(self) -> bool:
        lists = (self.clocks, self.resets, self.interrupts, self.buses, self.ties, self.registers)
        return any(lists) or self.word_addresses

    @property
    def cipher_number(self) -> int:
        return CIPHERS.index(self.cipher)

    @property
    def key_sizes(self) -> int:
        """The mask rc1000_design.key_sizes: bits 0, 1 and 2 are for 128, 192 and 256."""
        return sum({1 << (bits - 128) // 64 for bits in self.key_bits})
