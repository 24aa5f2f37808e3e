"""Turns the SystemRDL files into C headers, the models' tables and docs/registers.md.

The outputs are committed, so that building needs no SystemRDL compiler. Run `./dev registers`
after editing a description; `./dev lint` passes --check, which fails if an output is out of date.
"""

import argparse
import sys
from pathlib import Path

from rc1000_registers.description import ACCESS_ENUM, Block, Field, Register, read_block
from rc1000_registers.macros import address_macros, device_header

ROOT = Path(__file__).resolve().parents[2]

# Each description, and the prefix of its C macros.
DESCRIPTIONS = {
    "models/pci/config_space.rdl": "RC1000_PCI",
    "models/board/plx9080.rdl": "PLX9080",
    "models/board/board.rdl": "RC1000_BOARD",
    "models/board/bridge.rdl": "RC1000_BRIDGE",
    "models/gpu/gpu.rdl": "RC1000_GPU",
}
EXAMPLE = Path("sw/examples/device/crc32.rdl")

PAGE_HEAD = """\
<!-- Generated from the SystemRDL files in models/ by `./dev registers`. Do not edit. -->

# Register reference

The macros are in `include/rc1000/regs/`, and [the programmer's guide](programming.md) shows them in
use. Offsets and reset values are in hex. Registers are little-endian and take accesses of 1, 2 or 4
bytes. Offsets and bits that are not listed read as zero and ignore writes. The
[checker](checker.md#rules) reports any use of them, and any access that is narrower than its
register's fields. A field that fills its register has no mask macro.

Access: `rw` read and write; `ro` read only; `wo` write only, reads as zero; `w1c` write 1 to
clear; `w1s` write 1 to set. A reset value of "-" comes from the device or from a setting.
"""


def banner(source: Path) -> str:
    return f"Generated from {source} by `./dev registers`. Do not edit."


def c_header(block: Block, source: Path, prefix: str) -> str:
    guard = f"RC1000_REGS_{block.name.upper()}_H"
    lines = [
        f"/* {block.title}: offsets, reset values that are not 0, and field masks.",
        f" * {banner(source)} */",
    ]
    lines += ["/* clang-format off */", f"#ifndef {guard}", f"#define {guard}", ""]
    return "\n".join([*lines, *address_macros(block, prefix), "", "#endif", ""])


def model_table(block: Block, source: Path) -> str:
    lines = [f"// {banner(source)}", "// clang-format off", "#pragma once", ""]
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


def reference_section(block: Block, prefix: str) -> str:
    lines = [f"## {block.title}", "", block.description, ""]
    lines += [f"Macros start with `{prefix}_`, in `<rc1000/regs/{block.name}.h>`.", ""]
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
    files = {}
    sections = [PAGE_HEAD]
    for name, prefix in DESCRIPTIONS.items():
        source = Path(name)
        block = read_block(ROOT / source, layout_by_type=True)
        files[Path(f"include/rc1000/regs/{block.name}.h")] = c_header(block, source, prefix)
        files[source.with_name(f"{source.stem}_table.h")] = model_table(block, source)
        sections.append(reference_section(block, prefix))
    files[Path("docs/registers.md")] = "\n".join(sections)
    files[EXAMPLE.with_name("crc32_regs.h")] = device_header(read_block(ROOT / EXAMPLE))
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
