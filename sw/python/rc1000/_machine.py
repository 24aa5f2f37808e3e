"""The machine and its nodes."""

import atexit
import contextlib
import ctypes
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ._calls import (
    Word,
    call,
    call_at,
    current_relay,
    invoke,
    result_of,
    text,
    text_at,
    timeout_of,
    unsigned,
)
from ._device import Device
from ._dma import Buffer, pinned
from ._errors import ArgumentError, BusyError, Error, SettingError
from ._handle import Closing, Holdings
from ._libraries import FASTAES
from ._threads import Completion, Lock, Thread

_ANY_NODE = 0xFFFFFFFF


@dataclass(frozen=True)
class Message:
    sender: int
    data: bytes


class Node:
    """A host computer with its buses and cards. Times are simulated picoseconds."""

    def __init__(self, holdings: Holdings, handle: int) -> None:
        self._holdings, self._handle = holdings, handle

    def setting(self, key: str) -> int:
        """In hertz, picoseconds, bytes, or bytes or bits a second."""
        return result_of(call, "rc1000_setting", self._handle, text(key))

    def setting_text(self, key: str) -> str:
        return text_at(result_of(call, "rc1000_setting_text", self._handle, text(key)))

    def set_secret(self, on: bool) -> None:
        """While this is on, what the calling thread writes and reads is redacted in the trace."""
        call("rc1000_set_secret", self._handle, int(on))

    def now(self) -> int:
        if not self._holdings.is_open:
            raise ArgumentError("the machine has been closed")
        return invoke("rc1000_now", self._handle)

    def delay(self, duration: int) -> None:
        call_at("rc1000_delay", self._handle, duration)

    def find_device(self, vendor_id: int, device_id: int, index: int = 0) -> Device:
        wanted = (
            unsigned(vendor_id, 16, "the vendor's id"),
            unsigned(device_id, 16, "the device's id"),
            unsigned(index, 32, "the index"),
        )
        handle = result_of(call_at, "rc1000_find_device", self._handle, *wanted)
        return Device(self._holdings, handle)

    def start_thread(self, body: Callable[[], object]) -> Thread:
        return Thread(self._holdings, self._handle, body)

    def create_lock(self) -> Lock:
        return Lock(self._holdings, self._handle)

    def create_completion(self) -> Completion:
        return Completion(self._holdings, self._handle)

    def send(self, to: int, data: Buffer, tag: int = 0, timeout: int | None = None) -> None:
        """Returns when the other node has received the last byte."""
        memory = pinned(data, writes=False)
        envelope = (unsigned(to, 32, "the node"), unsigned(tag, 32, "the tag"))
        call_at("rc1000_send", self._handle, *envelope, memory, len(memory), timeout_of(timeout))

    def receive(
        self, room: int, sender: int | None = None, tag: int = 0, timeout: int | None = None
    ) -> Message:
        """A message of up to `room` bytes; by default from any node."""
        memory = ctypes.create_string_buffer(unsigned(room, 48, "the room"))
        message = (Word * 2)()
        source = _ANY_NODE if sender is None else unsigned(sender, 32, "the node")
        envelope = (source, unsigned(tag, 32, "the tag"))
        call_at(
            "rc1000_receive", self._handle, *envelope, memory, room, timeout_of(timeout), message
        )
        return Message(message[0] & _ANY_NODE, memory.raw[: message[1]])


class Machine(Closing):
    """Builds and boots a machine. Only one can be open at a time.

    RC1000_CONFIG and RC1000_SET override `settings`, as they do for a program in C.
    """

    def __init__(
        self,
        settings: Mapping[str, str | int | float | bool | os.PathLike[str]] | None = None,
        *,
        trace: str | os.PathLike[str] | None = None,
        wave: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(settings, Mapping | None):
            raise TypeError('the settings are a mapping, such as {"fpga.core_clock": "35MHz"}')
        assignments = ",".join(_assignment(*item) for item in (settings or {}).items())
        self._holdings = Holdings()
        self._handle = result_of(
            call, "rc1000_open_recorded", text(assignments), text(trace), text(wave)
        )
        atexit.register(self.close)  # so that no finding or exception is lost

    def node(self, index: int = 0) -> Node:
        index = unsigned(index, 32, "the node")
        return Node(self._holdings, result_of(call, "rc1000_get_node", self._handle, index))

    def flush_trace(self) -> None:
        call("rc1000_flush_trace", self._handle)

    def close(self) -> None:
        """Raises what no call has yet: a late finding, or a thread's or a handler's exception."""
        holdings = self._holdings
        if not holdings.is_open:
            return
        if current_relay() is not None:
            raise BusyError("a simulated thread cannot close the machine that it runs on")
        atexit.unregister(self.close)
        with contextlib.suppress(BusyError):  # a thread is inside it, and will never go on
            call("fastaes_close", holdings.fastaes, library=FASTAES)
        failures: list[BaseException | None] = []
        try:
            call_at("rc1000_close", self._handle)
        except Error as error:
            failures.append(error)
        holdings.is_open = False
        while holdings.relays:
            failures.insert(0, holdings.relays.pop().end())
        holdings.buffers.clear()
        if raised := list(filter(None, failures)):
            for other in raised[1:]:
                raised[0].add_note(f"Also raised: {other!r}")
            raise raised[0]


def _assignment(key: str, value: object) -> str:
    assignment = f"{key}={value}"
    looks_quoted = str(value).lstrip().startswith(('"', "'"))
    if not looks_quoted and not any(separator in assignment for separator in ",;\n"):
        return assignment
    quotes = [quote for quote in "\"'" if quote not in assignment]
    if not quotes or any(separator in key for separator in ",;\n"):
        raise SettingError(
            f"{assignment!r} has a quote, a comma, a semicolon or a new line that cannot be quoted"
        )
    return f"{key}={quotes[0]}{value}{quotes[0]}"
