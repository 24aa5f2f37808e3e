"""The machine and its nodes."""

import atexit
import contextlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ._calls import (
    c_string,
    call,
    check_not_in_callback,
    invoke,
    output_of,
    string_at,
    timeout_of,
    unsigned,
)
from ._device import Device
from ._errors import ArgumentError, BusyError, Error, MessageTooLongError, SettingError
from ._handle import Closing, MachineState
from ._libraries import CData, ffi
from ._memory import Buffer, pinned
from ._relay import current_relay
from ._threads import Completion, Lock, Thread
from .constants import RC1000_ANY_ID, RC1000_ANY_NODE


@dataclass(frozen=True)
class Message:
    sender: int
    data: bytes


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning that the simulator has printed. A text that does not apply is empty."""

    is_error: bool
    rule: str
    message: str
    fix: str
    register_name: str
    device: str
    file: str
    line: int
    time: int

    def __str__(self) -> str:
        site = f", {self.file}:{self.line}" if self.file else ""
        return f"{self.message} [{self.rule}{site}]"


class Node:
    """A host computer with its buses and devices. Times are simulated picoseconds."""

    def __init__(self, state: MachineState, handle: CData) -> None:
        self._state, self._handle = state, handle

    def setting(self, key: str) -> int:
        """A numeric setting, in hertz, picoseconds, bytes, or bytes or bits per second."""
        return int(output_of("rc1000_setting", self._handle, c_string(key)))

    def setting_text(self, key: str) -> str:
        return string_at(output_of("rc1000_setting_text", self._handle, c_string(key)))

    def set_secret(self, on: bool) -> None:
        """While this is on, what the calling thread writes and reads is redacted in the trace."""
        call("rc1000_set_secret", self._handle, bool(on))

    def now(self) -> int:
        if not self._state.is_open:
            raise ArgumentError("the machine has been closed")
        return int(invoke("rc1000_now", self._handle))

    def delay(self, duration: int) -> None:
        call("rc1000_delay_at", self._handle, duration)

    def mb(self) -> None:
        """Orders all accesses to coherent memory before this call before all those after it."""
        call("rc1000_mb_at", self._handle)

    def wmb(self) -> None:
        """Like mb(), for stores."""
        call("rc1000_wmb_at", self._handle)

    def rmb(self) -> None:
        """Like mb(), for loads."""
        call("rc1000_rmb_at", self._handle)

    def timed_out(self, message: str) -> None:
        """Reports a driver's own timeout with the machine's state, and raises WaitTimeoutError."""
        call("rc1000_timed_out_at", self._handle, c_string("%s"), c_string(message))

    def find_device(
        self, vendor_id: int = RC1000_ANY_ID, device_id: int = RC1000_ANY_ID, index: int = 0
    ) -> Device:
        """The index-th device with these ids, in bus order. An omitted id matches any device."""
        handle = output_of("rc1000_find_device_at", self._handle, vendor_id, device_id, index)
        return Device(self._state, handle)

    def start_thread(self, body: Callable[[], object]) -> Thread:
        return Thread(self._state, self._handle, body)

    def create_lock(self) -> Lock:
        return Lock(self._state, self._handle)

    def create_completion(self) -> Completion:
        return Completion(self._state, self._handle)

    def send(self, to: int, data: Buffer, tag: int = 0, timeout: int | None = None) -> None:
        """Returns when the other node has received the last byte."""
        memory = pinned(data, writes=False)
        call("rc1000_send_at", self._handle, to, tag, memory, len(memory), timeout_of(timeout))

    def receive(
        self, room: int, sender: int | None = None, tag: int = 0, timeout: int | None = None
    ) -> Message:
        """Receives a message of up to `room` bytes, by default from any node."""
        memory = ffi.new("char[]", unsigned(room, 48, "the buffer's size"))
        message = ffi.new("rc1000_message*")
        source = RC1000_ANY_NODE if sender is None else sender
        arguments = (source, tag, memory, room, timeout_of(timeout), message)
        try:
            call("rc1000_receive_at", self._handle, *arguments)
        except ArgumentError as error:
            if message.bytes <= room:
                raise
            too_long = MessageTooLongError(*error.args)
            too_long.sender, too_long.size = getattr(message, "from"), message.bytes
            raise too_long from None
        return Message(getattr(message, "from"), bytes(ffi.buffer(memory, message.bytes)))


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
        self._state = MachineState()
        self._handle = output_of(
            "rc1000_open_recorded", c_string(assignments), c_string(trace), c_string(wave)
        )
        self._diagnostics: list[Diagnostic] = []
        atexit.register(self.close)  # so that no rule violation or exception is lost

    def node(self, index: int = 0) -> Node:
        return Node(self._state, output_of("rc1000_get_node", self._handle, index))

    def diagnostics(self) -> list[Diagnostic]:
        """The oldest first. After close(), this lacks only those that close() itself reported."""
        count = output_of("rc1000_diagnostic_count", self._handle) if self._state.is_open else 0
        for index in range(len(self._diagnostics), count):
            one = ffi.new("rc1000_diagnostic*")
            call("rc1000_get_diagnostic", self._handle, index, one)
            self._diagnostics.append(
                Diagnostic(
                    bool(one.is_error),
                    string_at(one.rule),
                    string_at(one.message),
                    string_at(one.fix),
                    string_at(one.register_name),
                    string_at(one.device),
                    string_at(one.file),
                    one.line,
                    one.time,
                )
            )
        return list(self._diagnostics)

    def flush_trace(self) -> None:
        call("rc1000_flush_trace", self._handle)

    def dump(self) -> None:
        """Prints the threads, registers, descriptors, mappings and bank owners on stderr."""
        invoke("rc1000_dump")

    def close(self) -> None:
        """Raises any unreported rule violation, or exception of a thread or handler."""
        state = self._state
        if not state.is_open:
            return
        if current_relay() is not None:
            raise BusyError("a simulated thread cannot close the machine that it runs on")
        check_not_in_callback()
        atexit.unregister(self.close)
        with contextlib.suppress(BusyError):  # a thread is in a job, and will never resume
            call("fastaes_close", state.fastaes)
        failures: list[BaseException | None] = []
        closers: list[Callable[[], object]] = [board.close for board in state.boards]
        closers += [self.diagnostics, lambda: call("rc1000_close_at", self._handle)]
        for close in closers:
            try:
                close()
            except Error as error:
                failures.append(error)
        state.is_open = False
        while state.relays:
            failures.insert(0, state.relays.pop().stop())
        state.mapped_buffers.clear()
        if raised := list(filter(None, failures)):
            for other in raised[1:]:
                raised[0].add_note(f"Also raised: {other!r}")
            raise raised[0]


def _assignment(key: str, value: object) -> str:
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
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
