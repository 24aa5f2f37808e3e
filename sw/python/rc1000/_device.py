"""A PCI device: its configuration space, its registers, DMA and its interrupt."""

import os
from collections.abc import Callable

from ._calls import Relay, call_at, current_relay, result_of, text, timeout_of, unsigned
from ._dma import Buffer, CoherentMemory, Direction, Mapping
from ._errors import BusyError, Error
from ._handle import Closing, Holdings


class Bar(Closing):
    """An access is aligned, and as wide as its register. A write is posted; a read flushes it."""

    def __init__(self, holdings: Holdings, handle: int) -> None:
        self._holdings, self._handle = holdings, handle

    def read8(self, offset: int) -> int:
        return result_of(call_at, "rc1000_read", 1, self._handle, offset)

    def read16(self, offset: int) -> int:
        return result_of(call_at, "rc1000_read", 2, self._handle, offset)

    def read32(self, offset: int) -> int:
        return result_of(call_at, "rc1000_read", 4, self._handle, offset)

    def write8(self, offset: int, value: int) -> None:
        call_at("rc1000_write", 1, self._handle, offset, unsigned(value, 8, "the value"))

    def write16(self, offset: int, value: int) -> None:
        call_at("rc1000_write", 2, self._handle, offset, unsigned(value, 16, "the value"))

    def write32(self, offset: int, value: int) -> None:
        call_at("rc1000_write", 4, self._handle, offset, unsigned(value, 32, "the value"))

    def close(self) -> None:
        handle, self._handle = self._handle, 0
        if handle and self._holdings.is_open:
            call_at("rc1000_unmap_bar", handle)


class Handler(Closing):
    """Closing it waits for a call in progress, and raises the first exception that it has had."""

    def __init__(self, holdings: Holdings, device: int, handler: Callable[[], object]) -> None:
        self._holdings, self._device, self._relay = holdings, device, Relay(handler)
        try:
            call_at("rc1000_irq_request", device, self._relay.entry, self._relay.context)
        except Error:
            self._relay.end()
            raise
        holdings.relays.append(self._relay)

    def close(self) -> None:
        if self._relay in self._holdings.relays:
            if self._relay.context == current_relay():
                raise BusyError("a handler cannot close itself; have it signal a completion")
            call_at("rc1000_irq_free", self._device)
            self._holdings.end(self._relay)


class Device:
    """From Node.find_device(). Firmware leaves its decoding and its bus mastering off."""

    def __init__(self, holdings: Holdings, handle: int) -> None:
        self._holdings, self._handle = holdings, handle

    def config_read(self, offset: int, size: int = 4) -> int:
        return result_of(call_at, "rc1000_config_read", self._handle, *_place(offset, size))

    def config_write(self, offset: int, value: int, size: int = 4) -> None:
        place = _place(offset, size)
        value = unsigned(value, 8 * min(size, 4), "the value")
        call_at("rc1000_config_write", self._handle, *place, value)

    def set_decode(self, on: bool = True) -> None:
        call_at("rc1000_set_decode", self._handle, bool(on))

    def set_master(self, on: bool = True) -> None:
        call_at("rc1000_set_master", self._handle, bool(on))

    def load_design(self, design: str | os.PathLike[str] | None = None) -> None:
        """A shipped design's name, or a design file; by default, the setting fpga.design."""
        path = os.path.abspath(design) if isinstance(design, os.PathLike) else design
        call_at("rc1000_load_design", self._handle, text(path))

    def map_bar(self, index: int) -> Bar:
        index = unsigned(index, 32, "the BAR's index")
        return Bar(self._holdings, result_of(call_at, "rc1000_map_bar", self._handle, index))

    def dma_alloc(self, size: int) -> CoherentMemory:
        return CoherentMemory(self._holdings, self._handle, size)

    def dma_map(self, buffer: Buffer, direction: Direction) -> Mapping:
        """Any contiguous, writable buffer will do; and `bytes`, if the device only reads."""
        return Mapping(self._holdings, self._handle, buffer, Direction(direction))

    def irq_wait(self, timeout: int | None = None) -> None:
        call_at("rc1000_irq_wait", self._handle, timeout_of(timeout))

    def irq_sleep(self, duration: int) -> bool:
        """The same, but running out of time is no error. Returns whether the line was up."""
        return bool(result_of(call_at, "rc1000_irq_sleep", self._handle, duration))

    def irq_request(self, handler: Callable[[], object]) -> Handler:
        """Calls it in a simulated thread, again and again while the line is up."""
        return Handler(self._holdings, self._handle, handler)


def _place(offset: int, size: int) -> tuple[int, int]:
    return unsigned(offset, 32, "the offset"), unsigned(size, 32, "the size")
