"""Builds the input streams of the AES-CTR module, as the inline functions of ctr_module.h do."""

import struct

from ._calls import unsigned
from ._memory import Buffer


def ctr_instruction(opcode: int, tag: int) -> bytes:
    return struct.pack(">BxH", unsigned(opcode, 8, "the opcode"), unsigned(tag, 16, "the tag"))


def ctr_segment(kind: int, data: Buffer) -> bytes:
    """A segment header, followed by the data padded with zeros to a whole word."""
    payload = memoryview(data).tobytes()
    header = ctr_instruction(kind, unsigned(len(payload), 16, "the segment's length"))
    return header + payload + bytes(-len(payload) % 4)
