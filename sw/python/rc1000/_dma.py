"""Coherent DMA memory and streaming DMA mappings."""

import enum
from typing import NamedTuple

from . import constants as c
from ._calls import call, output_of
from ._handle import Closing, MachineState
from ._libraries import CData, ffi
from ._memory import Buffer, Memory, pinned


class Direction(enum.IntEnum):
    TO_DEVICE = c.RC1000_DMA_TO_DEVICE
    FROM_DEVICE = c.RC1000_DMA_FROM_DEVICE
    BIDIRECTIONAL = c.RC1000_DMA_BIDIRECTIONAL


class Segment(NamedTuple):
    bus_address: int
    bytes: int


class CoherentMemory(Memory, Closing):
    """Zeroed memory that is contiguous on the bus and needs no sync. Use it for descriptors."""

    def __init__(self, state: MachineState, device: CData, size: int) -> None:
        pointer = ffi.new("void**")
        self.bus_address: int = output_of("rc1000_dma_alloc_at", device, size, pointer)
        super().__init__(pointer[0], size, lambda: self._is_allocated and state.is_open)
        self._device = device
        self._is_allocated: bool = True

    def close(self) -> None:
        if self._is_valid():
            self._is_allocated = False
            call("rc1000_dma_free_at", self._device, self._pointer)


class Mapping(Closing):
    """A streaming DMA mapping of a buffer. `segments` has its pieces, each at most a page."""

    def __init__(
        self, state: MachineState, device: CData, buffer: Buffer, direction: Direction
    ) -> None:
        # A faulty device may write to any mapping, so an immutable buffer is mapped as a copy.
        view = memoryview(buffer)
        if direction == Direction.TO_DEVICE and isinstance(view.obj, bytes) and view.c_contiguous:
            buffer = bytearray(view)
        memory = pinned(buffer, writes=True)
        self._handle = output_of("rc1000_dma_map_at", device, memory, len(memory), direction)
        self._state, self._size = state, len(memory)
        state.mapped_buffers[self._handle] = memory

        array = ffi.new("rc1000_dma_segment**")
        count = output_of("rc1000_dma_segments_at", self._handle, array)
        self.segments = [Segment(each.bus_address, each.bytes) for each in array[0][0:count]]

    def sync_for_cpu(self, offset: int = 0, size: int | None = None) -> None:
        """Gives the CPU ownership of the buffer, or of a part of it."""
        if (offset, size) == (0, None):
            call("rc1000_dma_sync_for_cpu_at", self._handle)
        else:
            call("rc1000_dma_sync_range_for_cpu_at", self._handle, *self._range(offset, size))

    def sync_for_device(self, offset: int = 0, size: int | None = None) -> None:
        """Gives the device ownership of the buffer, or of a part of it."""
        if (offset, size) == (0, None):
            call("rc1000_dma_sync_for_device_at", self._handle)
        else:
            call("rc1000_dma_sync_range_for_device_at", self._handle, *self._range(offset, size))

    def close(self) -> None:
        # The call unmaps the buffer even if it reports a rule violation.
        memory = self._state.mapped_buffers.pop(self._handle, None)
        if memory is not None:
            try:
                call("rc1000_dma_unmap_at", self._handle)
            finally:
                del memory

    def _range(self, offset: int, size: int | None) -> tuple[int, int]:
        return offset, self._size - offset if size is None else size
