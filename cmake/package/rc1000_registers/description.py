"""Reads a SystemRDL file as a flat list of registers of at most 32 bits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddressableNode, AddrmapNode, FieldNode, MemNode, Node, RegNode

WORD_BITS = 32

# Each kind of access, and its enumerator in C++.
ACCESS_ENUM = {
    "rw": "kReadWrite",
    "ro": "kReadOnly",
    "wo": "kWriteOnly",
    "w1c": "kOneClears",
    "w1s": "kOneSets",
}


class DescriptionError(Exception):
    """The file is valid SystemRDL, but cannot be used."""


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
    layout: str  # shared by registers with the same fields, as DMAMODE is by DMAMODE0 and DMAMODE1
    offset: int
    size: int
    description: str
    fields: tuple[Field, ...]

    @property
    def reset(self) -> int:
        return sum((field.reset or 0) << field.low for field in self.fields)


@dataclass(frozen=True)
class Memory:
    name: str
    offset: int
    size: int


@dataclass(frozen=True)
class Block:
    name: str
    title: str
    description: str
    registers: tuple[Register, ...]
    memories: tuple[Memory, ...]
    included: tuple[str, ...]  # the files that the description includes


def description_of(node: Node) -> str:
    return " ".join((node.get_property("desc") or "").split())


def name_of(node: Node, top: AddrmapNode, with_indices: bool = True) -> str:
    """CHANNEL2_STATUS for channel[2].status, or CHANNEL_STATUS without the indices."""
    path = node.get_rel_path(
        top, hier_separator="_", array_suffix="{index}_" if with_indices else ""
    )
    return re.sub(r"(?<=\d)_(?=_|$)", "", path).upper()


def access_of(node: FieldNode) -> str:
    if not node.is_sw_writable:
        return "ro"
    on_write = node.get_property("onwrite")
    special = {"woclr": "w1c", "woset": "w1s"}.get(on_write.name) if on_write else None
    return special or ("rw" if node.is_sw_readable else "wo")


def fields_in_word(node: RegNode, word: int) -> Iterator[Field]:
    """The parts of a register's fields that lie in one of its 32-bit words."""
    first = word * WORD_BITS
    for field in node.fields():
        low, end = max(field.low, first), min(field.high + 1, first + WORD_BITS)
        if low >= end:
            continue
        reset = field.get_property("reset")
        part = (
            reset >> (low - field.low) & ((1 << (end - low)) - 1)
            if isinstance(reset, int)
            else None
        )
        name = field.inst_name.upper()
        yield Field(name, low - first, end - low, access_of(field), part, description_of(field))


def words_of(node: RegNode, top: AddrmapNode, layout_by_type: bool) -> Iterator[Register]:
    """A wide register becomes NAME_0, NAME_1 and so on, with the least significant word first."""
    name = name_of(node, top)
    type_name = node.orig_type_name if layout_by_type else None
    layout = type_name.upper() if type_name else name_of(node, top, with_indices=False)
    size = min(node.size, WORD_BITS // 8)
    if node.absolute_address % size != 0:
        raise DescriptionError(f"the register {name} is not aligned to its {size} bytes")
    words = node.size // size
    for word in range(words):
        suffix = f"_{word}" if words > 1 else ""
        offset = node.absolute_address + word * size
        if fields := tuple(fields_in_word(node, word)):
            yield Register(
                name + suffix, layout + suffix, offset, size, description_of(node), fields
            )


def leaves_of(node: Node) -> Iterator[AddressableNode]:
    for child in node.children(unroll=True):
        if isinstance(child, RegNode | MemNode):
            yield child
        else:
            yield from leaves_of(child)


def read_block(source: Path, layout_by_type: bool = False) -> Block:
    """The last addrmap of the file. The compiler prints its errors, and raises RDLCompileError."""
    compiler = RDLCompiler()
    included = tuple(compiler.compile_file(str(source)).included_files)
    top = compiler.elaborate().top
    registers: list[Register] = []
    memories: list[Memory] = []
    for leaf in leaves_of(top):
        if isinstance(leaf, RegNode):
            registers += words_of(leaf, top, layout_by_type)
        else:
            memories.append(Memory(name_of(leaf, top), leaf.absolute_address, leaf.size))
    title = top.get_property("name")
    return Block(
        top.inst_name, title, description_of(top), tuple(registers), tuple(memories), included
    )
