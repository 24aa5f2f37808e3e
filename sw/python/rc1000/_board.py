"""The board library: one RC1000 with a user's design."""

import operator
import os
from dataclasses import dataclass

from ._calls import c_string, call, output_of, timeout_of, unsigned
from ._device import Device
from ._errors import ArgumentError
from ._handle import Closing
from ._libraries import CData, ffi
from ._machine import Machine, Node
from ._memory import Buffer, pinned
from .constants import RC1000_CARD_SRAM_BYTES

_NO_LIMIT = 2**64 - 1


@dataclass(frozen=True)
class BoardTimes:
    """Totals since the board was opened, as in rc1000_board_times. Times are in picoseconds."""

    upload: int
    download: int
    quiet: int
    stream_cycles: int


class Board(Closing):
    """Drives the index-th card of a node, or of a machine's first node (docs/buses.md).

    Closing the machine closes its boards.
    """

    def __init__(self, machine: Machine | Node, index: int = 0) -> None:
        if not isinstance(machine, Machine | Node):
            raise TypeError("the first argument is an rc1000.Machine, or one of its nodes")
        node = machine.node() if isinstance(machine, Machine) else machine
        self._state = node._state
        self._handle = output_of("rc1000_board_open_at", node._handle, index)
        self._state.boards.append(self)

    def close(self) -> None:
        if self in self._state.boards:
            self._state.boards.remove(self)
            handle, self._handle = self._handle, ffi.NULL
            call("rc1000_board_close_at", handle)

    @property
    def _open(self) -> CData:
        if not self._handle:
            raise ArgumentError("the board is closed")
        return self._handle

    @property
    def device(self) -> Device:
        return Device(self._state, output_of("rc1000_board_device", self._open))

    def load(self, design: str | os.PathLike[str] | None = None) -> None:
        """Loads a design file, or a shipped design by name. The default is fpga.design."""
        path = os.path.abspath(design) if isinstance(design, os.PathLike) else design
        call("rc1000_board_load_at", self._open, c_string(path))

    def reset(self) -> None:
        """Resets the design, and discards queued frames. Ports and banks keep their values."""
        call("rc1000_board_reset_at", self._open)

    def write_control(self, data: Buffer) -> None:
        """Sends bytes to a board design's control port, each when the last has been taken."""
        array = pinned(data, writes=False)
        call("rc1000_board_write_control_at", self._open, array, len(array))

    def read_status(self, timeout: int | None = None) -> int:
        """Waits for a byte from a board design's status port."""
        return int(output_of("rc1000_board_read_status_at", self._open, timeout_of(timeout)))

    def read32(self, offset: int) -> int:
        return self._read(4, offset)

    def read16(self, offset: int) -> int:
        return self._read(2, offset)

    def read8(self, offset: int) -> int:
        return self._read(1, offset)

    def write32(self, offset: int, value: int) -> None:
        self._write(4, offset, value)

    def write16(self, offset: int, value: int) -> None:
        self._write(2, offset, value)

    def write8(self, offset: int, value: int) -> None:
        self._write(1, offset, value)

    def port_bits(self, name: str) -> int:
        return int(output_of("rc1000_board_port_bits_at", self._open, c_string(name)))

    def set_port(self, name: str, value: int) -> None:
        """A negative value is stored in two's complement."""
        number, bits = operator.index(value), self.port_bits(name)
        if -(1 << bits - 1) <= number < 0:
            number += 1 << bits
        number = unsigned(number, bits, f"the value for {name}")
        data = number.to_bytes((bits + 7) // 8, "little")
        call(
            "rc1000_board_set_port_at", self._open, c_string(name), ffi.from_buffer(data), len(data)
        )

    def get_port(self, name: str) -> int:
        data = bytearray((self.port_bits(name) + 7) // 8)
        call(
            "rc1000_board_get_port_at", self._open, c_string(name), ffi.from_buffer(data), len(data)
        )
        return int.from_bytes(data, "little")

    def pulse_port(self, name: str) -> None:
        """Sets a one-bit input for exactly one cycle."""
        call("rc1000_board_pulse_port_at", self._open, c_string(name))

    def upload(self, address: int, data: Buffer) -> None:
        array = pinned(data, writes=False)
        call("rc1000_board_upload_at", self._open, address, array, len(array))

    def download(self, address: int, size: int) -> bytes:
        data = bytearray(min(unsigned(size, 64, "the size"), RC1000_CARD_SRAM_BYTES))
        call("rc1000_board_download_at", self._open, address, ffi.from_buffer(data), size)
        return bytes(data)

    def wait_irq(self, timeout: int | None = None) -> None:
        """Waits until an interrupt output is active, or has pulsed. `timeout` is in picoseconds."""
        if isinstance(timeout, float):
            raise TypeError("the timeout is a whole number of picoseconds, such as 10 * rc1000.MS")
        call("rc1000_board_wait_irq_at", self._open, timeout_of(timeout))

    def stream(self, data: Buffer = b"") -> bytes:
        """Sends one frame, and returns the next frame that comes out."""
        array = pinned(data, writes=False)
        frame = output_of("rc1000_board_stream_at", self._open, array, len(array))
        return _bytes_of(frame)

    def send(self, data: Buffer, stream: str | None = None, *, last: bool = True) -> None:
        """Queues a frame, or with last=False a part of one. It does not wait."""
        array = pinned(data, writes=False)
        call("rc1000_board_send_at", self._open, c_string(stream), array, len(array), bool(last))

    def drain(self, backlog: int = 0) -> None:
        """Waits until the design has taken all but `backlog` bytes of what has been sent."""
        call("rc1000_board_drain_at", self._open, backlog)

    def receive(
        self, stream: str | None = None, *, size: int | None = None, wait: bool = True
    ) -> bytes:
        """Returns the next frame, or at most `size` bytes of it."""
        limit = _NO_LIMIT if size is None else size
        name = c_string(stream)
        return _bytes_of(output_of("rc1000_board_receive_at", self._open, name, limit, bool(wait)))

    def times(self) -> BoardTimes:
        times = output_of("rc1000_board_get_times", self._open)
        return BoardTimes(times.upload, times.download, times.quiet, times.stream_cycles)

    def _read(self, size: int, offset: int) -> int:
        return int(output_of("rc1000_board_read_at", size, self._open, offset))

    def _write(self, size: int, offset: int, value: int) -> None:
        value = unsigned(value, 8 * size, "the value")
        call("rc1000_board_write_at", size, self._open, offset, value)


def _bytes_of(frame: CData) -> bytes:
    return bytes(ffi.buffer(frame.data, frame.bytes)) if frame.bytes else b""
