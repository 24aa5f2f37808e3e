"""Turns the SystemRDL files into C headers, the models' tables and docs/registers.md.

The outputs are committed, so that building needs no SystemRDL compiler. Run `./dev registers`
after editing a description; `./dev lint` passes --check, which fails if an output is out of date.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, RegNode

ROOT = Path(__file__).resolve().parents[2]

# Each description, and the prefix of its C macros.
DESCRIPTIONS = {
    "models/pci/config_space.rdl": "RC1000_PCI",
    "models/board/plx9080.rdl": "PLX9080",
    "models/board/board.rdl": "RC1000_BOARD",
    "models/gpu/gpu.rdl": "RC1000_GPU",
}

# Each kind of access as the reference page and the C++ enum name it.
ACCESS_ENUM = {
    "rw": "kReadWrite",
    "ro": "kReadOnly",
    "wo": "kWriteOnly",
    "w1c": "kOneClears",
    "w1s": "kOneSets",
}

PAGE_HEAD = """\
<!-- Generated from the SystemRDL files in models/ by `./dev registers`. Do not edit. -->

# Register reference

The macros are in `include/rc1000/regs/`, and [the programmer's guide](programming.md) shows them in
use. Offsets and reset values are in hex. Registers are little-endian and take accesses of 1, 2 or 4
bytes. Offsets and bits that are not listed read as zero and ignore writes. The
[checker](checker.md#rules) reports a use of either, and an access that is not as wide as its
register's fields. A field that fills its register has no mask.

Access: `rw` read and write; `ro` read only; `wo` write only, reads as zero; `w1c` a one clears the
bit; `w1s` a one sets it. A dash for a reset value means that the device or a setting supplies it.
"""


@dataclass(frozen=True)
class Field:
    name: str
    low: int
    bits: int
    access: str
    reset: int | None
    description: str

    @property
    def mask(self) -> int:
        return ((1 << self.bits) - 1) << self.low


@dataclass(frozen=True)
class Register:
    name: str
    layout: str  # shared by registers of one type, such as DMAMODE for DMAMODE0 and DMAMODE1
    offset: int
    size: int
    description: str
    fields: tuple[Field, ...]

    @property
    def reset(self) -> int:
        return sum((field.reset or 0) << field.low for field in self.fields)


@dataclass(frozen=True)
class Block:
    source: Path
    name: str
    prefix: str
    title: str
    description: str
    registers: tuple[Register, ...]


def prose(node: AddrmapNode | RegNode | FieldNode) -> str:
    return " ".join((node.get_property("desc") or "").split())


def read_field(node: FieldNode) -> Field:
    on_write = node.get_property("onwrite")
    if on_write is not None:
        access = {"woclr": "w1c", "woset": "w1s"}[on_write.name]
    else:
        access = {"rw": "rw", "r": "ro", "w": "wo"}[node.get_property("sw").name]
    reset = node.get_property("reset")
    known_reset = reset if isinstance(reset, int) else None
    return Field(node.inst_name, node.low, node.width, access, known_reset, prose(node))


def read_register(node: RegNode) -> Register:
    layout = (node.orig_type_name or node.inst_name).upper()
    fields = tuple(read_field(field) for field in node.fields())
    return Register(node.inst_name, layout, node.absolute_address, node.size, prose(node), fields)


def read_block(source: Path, prefix: str) -> Block:
    compiler = RDLCompiler()
    compiler.compile_file(str(ROOT / source))
    top = compiler.elaborate().top
    registers = tuple(read_register(node) for node in top.registers())
    return Block(source, top.inst_name, prefix, top.get_property("name"), prose(top), registers)


def banner(block: Block) -> str:
    return f"Generated from {block.source} by `./dev registers`. Do not edit."


def c_header(block: Block) -> str:
    guard = f"RC1000_REGS_{block.name.upper()}_H"
    lines = [
        f"/* {block.title}: offsets, reset values that are not 0, and field masks.",
        f" * {banner(block)} */",
    ]
    lines += ["/* clang-format off */", f"#ifndef {guard}", f"#define {guard}", ""]
    lines += [f"#define {block.prefix}_{r.name} 0x{r.offset:02X}U" for r in block.registers]
    lines += [
        f"#define {block.prefix}_{r.name}_AT_RESET 0x{r.reset:08X}U"
        for r in block.registers
        if r.reset != 0
    ]
    for layout, register in {register.layout: register for register in block.registers}.items():
        # The mask of a whole register, such as VENDOR_ID, would only be taken for a value.
        if register.fields[0].bits == 8 * register.size:
            continue
        lines.append("")
        for field in register.fields:
            macro = f"{block.prefix}_{layout}_{field.name}"
            lines.append(f"#define {macro} 0x{field.mask:08X}U")
            if field.bits > 1:
                lines.append(f"#define {macro}_SHIFT {field.low}U")
    return "\n".join([*lines, "", "#endif", ""])


def model_table(block: Block) -> str:
    lines = [f"// {banner(block)}", "// clang-format off", "#pragma once", ""]
    lines += ['#include "models/tlm/register_file.h"', ""]
    lines += [
        f"namespace rc1000::{block.name}_table {{",
        "",
        "inline constexpr Field kFields[] = {",
    ]
    rows = []
    first = 0
    for register in block.registers:
        lines += [
            f'  {{"{f.name}", 0x{f.mask:08X}, Access::{ACCESS_ENUM[f.access]}}},'
            for f in register.fields
        ]
        count = len(register.fields)
        rows.append(
            f'  {{"{register.name}", 0x{register.offset:02X}, {register.size}, '
            f"0x{register.reset:08X}, {{kFields + {first}, {count}}}}},"
        )
        first += count
    lines += ["};", "", "inline constexpr Register kRegisters[] = {", *rows, "};", ""]
    return "\n".join([*lines, f"}}  // namespace rc1000::{block.name}_table", ""])


def reference_section(block: Block) -> str:
    lines = [f"## {block.title}", "", block.description, ""]
    lines += [f"Macros start with `{block.prefix}_`, in `<rc1000/regs/{block.name}.h>`.", ""]
    lines += ["| Offset | Register | Bits | Field | Access | Reset | Meaning |", "|---" * 7 + "|"]
    # Registers that are alike in every way share their rows.
    alike: dict[tuple[str, tuple[Field, ...]], list[Register]] = {}
    for register in block.registers:
        alike.setdefault((register.description, register.fields), []).append(register)
    for (description, fields), registers in alike.items():
        offsets = ", ".join(f"{register.offset:02X}" for register in registers)
        names = ", ".join(f"`{register.name}`" for register in registers)
        head = f"| {offsets} | {names} |"
        if description:
            lines.append(f"{head} | | | | {description} |")
            head = "| | |"
        for field in fields:
            high = field.low + field.bits - 1
            bits = f"{high}:{field.low}" if field.bits > 1 else str(high)
            reset = "-" if field.reset is None else f"{field.reset:X}"
            cells = [bits, f"`{field.name}`", field.access, reset, field.description]
            lines.append(f"{head} {' | '.join(cells)} |")
            head = "| | |"
    return "\n".join([*lines, ""])


def outputs() -> dict[Path, str]:
    blocks = [read_block(Path(source), prefix) for source, prefix in DESCRIPTIONS.items()]
    files = {Path("docs/registers.md"): "\n".join([PAGE_HEAD, *map(reference_section, blocks)])}
    for block in blocks:
        files[Path(f"include/rc1000/regs/{block.name}.h")] = c_header(block)
        files[block.source.with_name(f"{block.source.stem}_table.h")] = model_table(block)
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if out of date")
    check = parser.parse_args().check
    stale = {
        path: text
        for path, text in outputs().items()
        if not (ROOT / path).exists() or (ROOT / path).read_text(encoding="utf-8") != text
    }
    for path, text in stale.items():
        if check:
            print(f"{path} is out of date: run ./dev registers", file=sys.stderr)
        else:
            (ROOT / path).write_text(text, encoding="utf-8")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
