"""Simulated threads, locks and completions. Python's own locks do not advance simulated time."""

from collections.abc import Callable

from ._calls import call, output_of, timeout_of
from ._errors import ArgumentError, Error
from ._handle import Closing, MachineState
from ._libraries import CData, ffi
from ._relay import Relay


class Thread:
    def __init__(self, state: MachineState, node: CData, body: Callable[[], object]) -> None:
        self._state, self._relay = state, Relay(body)
        try:
            start = (node, self._relay.entry, self._relay.context)
            self._handle = output_of("rc1000_thread_start_at", *start)
        except Error:
            self._relay.stop()
            raise
        state.relays.append(self._relay)

    def join(self) -> None:
        """Waits for the body to return, and re-raises its exception, if any."""
        if self._relay not in self._state.relays:
            raise ArgumentError("the thread has been joined already, or its machine is closed")
        call("rc1000_thread_join_at", self._handle)
        self._state.stop_relay(self._relay)


class Lock:
    """A first-come, first-served lock that is not recursive. A `with` block holds it."""

    def __init__(self, state: MachineState, node: CData) -> None:
        self._state = state
        self._handle = output_of("rc1000_lock_create_at", node)

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def acquire(self) -> None:
        call("rc1000_lock_acquire_at", self._handle)

    def release(self) -> None:
        call("rc1000_lock_release_at", self._handle)

    def close(self) -> None:
        if self._handle and self._state.is_open:
            call("rc1000_lock_destroy_at", self._handle)
        self._handle = ffi.NULL


class Completion(Closing):
    """A counting semaphore, with which a handler can wake a thread."""

    def __init__(self, state: MachineState, node: CData) -> None:
        self._state = state
        self._handle = output_of("rc1000_completion_create_at", node)

    def signal(self) -> None:
        call("rc1000_completion_signal_at", self._handle)

    def wait(self, timeout: int | None = None) -> None:
        call("rc1000_completion_wait_at", self._handle, timeout_of(timeout))

    def close(self) -> None:
        if self._handle and self._state.is_open:
            call("rc1000_completion_destroy_at", self._handle)
        self._handle = ffi.NULL
