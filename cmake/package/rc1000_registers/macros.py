"""The C macros and the register map of a block of registers."""

import json
from collections import Counter

from .description import ACCESS_ENUM, Block, DescriptionError, Field, Register

MAX_OFFSET = 64 << 20  # the largest BAR


def address_macros(block: Block, prefix: str) -> list[str]:
    """Offsets, reset values that are not 0, and the masks of fields, with blank lines between."""
    lines = [f"#define {prefix}_{r.name} 0x{r.offset:02X}U" for r in block.registers]
    for memory in block.memories:
        lines.append(f"#define {prefix}_{memory.name} 0x{memory.offset:02X}U")
        lines.append(f"#define {prefix}_{memory.name}_BYTES 0x{memory.size:X}U")
    lines += [
        f"#define {prefix}_{r.name}_AT_RESET 0x{r.reset:08X}U" for r in block.registers if r.reset
    ]
    for layout, register in {register.layout: register for register in block.registers}.items():
        # The mask of a whole register, such as VENDOR_ID, could be mistaken for a value.
        if register.fields[0].bits == 8 * register.size:
            continue
        lines.append("")
        for field in register.fields:
            macro = f"{prefix}_{layout}_{field.name}"
            lines.append(f"#define {macro} 0x{field.mask:08X}U")
            if field.bits > 1:
                lines.append(f"#define {macro}_SHIFT {field.low}U")
    names = Counter(line.split()[1] for line in lines if line)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise DescriptionError(f"two names both give the macro {repeated[0]}; rename one of them")
    return lines


def share_offsets(block: Block) -> list[Register]:
    """SystemRDL lets a read-only and a write-only register share an offset. A map has one entry."""
    merged: dict[int, Register] = {}
    for register in block.registers:
        if (other := merged.get(register.offset)) is None:
            merged[register.offset] = register
            continue
        name = f"{other.name}/{register.name}"
        size = max(other.size, register.size)
        merged[register.offset] = Register(
            name, name, register.offset, size, "", other.fields + register.fields
        )
    return list(merged.values())


def register_map_macro(block: Block, prefix: str) -> list[str]:
    """An initialiser of rc1000::RegisterMap, which only the device's model expands."""

    def field_text(field: Field) -> str:
        access = f"rc1000::RegisterMap::Access::{ACCESS_ENUM[field.access]}"
        return f'    {{"{field.name}", 0x{field.mask:08X}U, {access}}},'

    lines = [f"#define {prefix}_REGISTER_MAP rc1000::RegisterMap{{{{"]
    for r in share_offsets(block):
        lines.append(f'  {{"{r.name}", 0x{r.offset:02X}U, {r.size}, 0x{r.reset:08X}U, {{')
        lines += [*map(field_text, r.fields), "  }},"]
    lines.append("}, {")
    lines += [f'  {{"{m.name}", 0x{m.offset:02X}U, 0x{m.size:X}U}},' for m in block.memories]
    return [*(f"{line} \\" for line in lines), "}}"]


def register_map_json(block: Block) -> str:
    """For models/fpga/buses/interfaces.cpp. An access is numbered as in RegisterMap::Access."""
    accesses = list(ACCESS_ENUM)
    registers = [
        {"name": r.name, "offset": r.offset, "bytes": r.size, "reset": r.reset}
        | {"fields": [[f.name, f.mask, accesses.index(f.access)] for f in r.fields]}
        for r in share_offsets(block)
    ]
    memories = [{"name": m.name, "offset": m.offset, "bytes": m.size} for m in block.memories]
    return json.dumps({"registers": registers, "memories": memories, "included": block.included})


def device_header(block: Block) -> str:
    """For the model of a user's device, and for its driver in C, C++ or the Linux kernel."""
    end = max(
        [r.offset + r.size for r in block.registers] + [m.offset + m.size for m in block.memories]
    )
    if end > MAX_OFFSET:
        raise DescriptionError(
            f"the map ends at {end:#x}, and a BAR has at most 64 MiB; use offsets in the BAR"
        )
    prefix = block.name.upper()
    return "\n".join(
        [
            "/* Generated from SystemRDL by `rc1000 device registers`. Do not edit. */",
            "/* clang-format off */",
            f"#ifndef {prefix}_REGISTERS_H",
            f"#define {prefix}_REGISTERS_H",
            "",
            *address_macros(block, prefix),
            "",
            "/* For rc1000::PciDevice::Bar::map. */",
            *register_map_macro(block, prefix),
            "",
            "#endif",
            "",
        ]
    )
