"""Memory that a device can reach."""

import ctypes
import enum
from typing import NamedTuple

from ._calls import Word, call_at, result_of
from ._errors import ArgumentError
from ._handle import Closing, Holdings

Buffer = bytes | bytearray | memoryview


class Direction(enum.IntEnum):
    TO_DEVICE = 1
    FROM_DEVICE = 2
    BIDIRECTIONAL = 3


class Segment(NamedTuple):
    bus_address: int
    bytes: int


def pinned(buffer: Buffer, *, writes: bool) -> ctypes.Array[ctypes.c_char]:
    """The buffer's own memory, which cannot move while this lives; or a copy of a read-only one."""
    view = memoryview(buffer)
    if not view.c_contiguous:
        raise ArgumentError("the buffer has gaps; pass a contiguous copy of it")
    if view.readonly and writes:
        raise ArgumentError("the buffer is read-only; pass a bytearray")
    array = ctypes.c_char * view.nbytes
    return array.from_buffer_copy(view) if view.readonly else array.from_buffer(view)


class CoherentMemory(Closing):
    """Zeroed, contiguous on the bus, and in need of no sync: for descriptors."""

    def __init__(self, holdings: Holdings, device: int, size: int) -> None:
        memory = Word()
        self.bus_address = result_of(call_at, "rc1000_dma_alloc", device, size, memory)
        self.size = size
        self._holdings, self._device, self._memory = holdings, device, memory.value

    def read(self, offset: int, size: int) -> bytes:
        return ctypes.string_at(self._address(offset, size), size)

    def write(self, offset: int, data: Buffer) -> None:
        source = pinned(data, writes=False)
        ctypes.memmove(self._address(offset, len(source)), source, len(source))

    def close(self) -> None:
        memory, self._memory = self._memory, 0
        if memory and self._holdings.is_open:
            call_at("rc1000_dma_free", self._device, memory)

    def _address(self, offset: int, size: int) -> int:
        if not self._memory or not self._holdings.is_open:
            raise ArgumentError("the memory has been freed")
        if offset < 0 or size < 0 or offset + size > self.size:
            raise ArgumentError(f"{size} bytes at {offset} are not inside its {self.size}")
        return self._memory + offset


class Mapping(Closing):
    """A buffer that is lent to a device until this is closed. `segments` are its pages."""

    def __init__(
        self, holdings: Holdings, device: int, buffer: Buffer, direction: Direction
    ) -> None:
        # A copy will do only for what can never change.
        is_fixed = direction == Direction.TO_DEVICE and isinstance(memoryview(buffer).obj, bytes)
        memory = pinned(buffer, writes=not is_fixed)
        self._handle = result_of(call_at, "rc1000_dma_map", device, memory, len(memory), direction)
        self._holdings, self._size = holdings, len(memory)
        holdings.buffers[self._handle] = memory

        array = Word()
        count = result_of(call_at, "rc1000_dma_segments", self._handle, array)
        pairs = (Word * 2 * count).from_address(array.value)
        self.segments = [Segment(*pair) for pair in pairs]

    def sync_for_cpu(self, offset: int = 0, size: int | None = None) -> None:
        """Hands the buffer, or a part of it, to the CPU."""
        self._sync("cpu", offset, size)

    def sync_for_device(self, offset: int = 0, size: int | None = None) -> None:
        self._sync("device", offset, size)

    def close(self) -> None:
        # The buffer is the program's again even if the call fails for a finding.
        if memory := self._holdings.buffers.pop(self._handle, None):
            call_at("rc1000_dma_unmap", self._handle)
            del memory

    def _sync(self, owner: str, offset: int, size: int | None) -> None:
        if (offset, size) == (0, None):
            call_at(f"rc1000_dma_sync_for_{owner}", self._handle)
        else:
            size = self._size - offset if size is None else size
            call_at(f"rc1000_dma_sync_range_for_{owner}", self._handle, offset, size)
