"""A PCI device: its configuration space, its registers, DMA and its interrupt."""

import os
from collections.abc import Callable

from ._calls import c_string, call, output_of, timeout_of, unsigned
from ._dma import CoherentMemory, Direction, Mapping
from ._errors import BusyError, Error
from ._handle import Closing, MachineState
from ._libraries import CData, ffi
from ._memory import Buffer, Memory
from ._relay import Relay, current_relay
from .constants import RC1000_CARD_SRAM_BYTES


class Bar(Closing):
    """A mapped PCI base address register (BAR).

    An access must be aligned, and as wide as its register. A write is posted; a read flushes it.
    """

    def __init__(self, state: MachineState, handle: CData) -> None:
        self._state, self._handle = state, handle

    def read8(self, offset: int) -> int:
        return self._read(1, offset)

    def read16(self, offset: int) -> int:
        return self._read(2, offset)

    def read32(self, offset: int) -> int:
        return self._read(4, offset)

    def write8(self, offset: int, value: int) -> None:
        self._write(1, offset, value)

    def write16(self, offset: int, value: int) -> None:
        self._write(2, offset, value)

    def write32(self, offset: int, value: int) -> None:
        self._write(4, offset, value)

    def close(self) -> None:
        handle, self._handle = self._handle, ffi.NULL
        if handle and self._state.is_open:
            call("rc1000_unmap_bar_at", handle)

    def _read(self, size: int, offset: int) -> int:
        return int(output_of("rc1000_read_at", size, self._handle, offset))

    def _write(self, size: int, offset: int, value: int) -> None:
        call("rc1000_write_at", size, self._handle, offset, unsigned(value, 8 * size, "the value"))


class Handler(Closing):
    """An installed interrupt handler.

    close() waits for a call in progress, and re-raises the handler's first exception.
    """

    def __init__(self, state: MachineState, device: CData, handler: Callable[[], object]) -> None:
        self._state, self._device, self._relay = state, device, Relay(handler)
        try:
            call("rc1000_irq_request_at", device, self._relay.entry, self._relay.context)
        except Error:
            self._relay.stop()
            raise
        state.relays.append(self._relay)

    def close(self) -> None:
        if self._relay in self._state.relays:
            if self._relay is current_relay():
                raise BusyError("a handler cannot close itself; have it signal a completion")
            call("rc1000_irq_free_at", self._device)
            self._state.stop_relay(self._relay)


class Device:
    """Returned by Node.find_device(). Memory decoding and bus mastering are off at first."""

    def __init__(self, state: MachineState, handle: CData) -> None:
        self._state, self._handle = state, handle

    def config_read(self, offset: int, size: int = 4) -> int:
        return int(output_of("rc1000_config_read_at", self._handle, offset, size))

    def config_write(self, offset: int, value: int, size: int = 4) -> None:
        value = unsigned(value, 8 * size if size in (1, 2) else 32, "the value")
        call("rc1000_config_write_at", self._handle, offset, size, value)

    def set_decode(self, on: bool = True) -> None:
        call("rc1000_set_decode_at", self._handle, bool(on))

    def set_master(self, on: bool = True) -> None:
        call("rc1000_set_master_at", self._handle, bool(on))

    def load_design(self, design: str | os.PathLike[str] | None = None) -> None:
        """Loads a shipped design by name, or a design file. The default is fpga.design."""
        path = os.path.abspath(design) if isinstance(design, os.PathLike) else design
        call("rc1000_load_design_at", self._handle, c_string(path))

    def sram(self) -> Memory:
        """Direct access to an RC1000's SRAM, with no bus traffic. The host must own the bank."""
        pointer = output_of("rc1000_sram_pointer_at", self._handle)
        return Memory(pointer, RC1000_CARD_SRAM_BYTES, lambda: self._state.is_open)

    def peek(self, bar: int, offset: int, size: int = 4) -> int:
        """Reads a register with no side effect. `bar` is 0 to 5, or RC1000_CONFIG_SPACE."""
        return int(output_of("rc1000_peek", self._handle, bar, offset, size))

    def peek_sram(self, address: int, size: int) -> bytes:
        """Reads an RC1000's SRAM with no side effect, whoever owns the bank."""
        buffer = ffi.new("char[]", min(unsigned(size, 48, "the size"), RC1000_CARD_SRAM_BYTES))
        call("rc1000_peek_sram", self._handle, address, buffer, size)
        return bytes(ffi.buffer(buffer))

    def arm_fault(self, fault: str, skip: int = 0) -> None:
        """Injects one fault, such as "master_abort", after `skip` opportunities have passed."""
        call("rc1000_arm_fault", self._handle, c_string(fault), skip)

    def map_bar(self, index: int) -> Bar:
        return Bar(self._state, output_of("rc1000_map_bar_at", self._handle, index))

    def dma_alloc(self, size: int) -> CoherentMemory:
        return CoherentMemory(self._state, self._handle, size)

    def dma_map(self, buffer: Buffer, direction: Direction) -> Mapping:
        """Takes any contiguous, writable buffer, or `bytes` if the device only reads."""
        return Mapping(self._state, self._handle, buffer, Direction(direction))

    def irq_wait(self, timeout: int | None = None) -> None:
        """Waits until the interrupt line is asserted."""
        call("rc1000_irq_wait_at", self._handle, timeout_of(timeout))

    def irq_sleep(self, duration: int | None) -> bool:
        """Like irq_wait(), but returns False on a timeout. None waits until the machine is idle."""
        return bool(output_of("rc1000_irq_sleep_at", self._handle, timeout_of(duration)))

    def irq_request(self, handler: Callable[[], object]) -> Handler:
        """Calls the handler in a simulated thread, repeatedly while the line is asserted."""
        return Handler(self._state, self._handle, handler)
