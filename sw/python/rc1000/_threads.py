"""Simulated threads, and what they wait on. Python's own locks know nothing of simulated time."""

from collections.abc import Callable

from ._calls import Relay, call_at, result_of, timeout_of
from ._errors import ArgumentError, Error
from ._handle import Closing, Holdings


class Thread:
    def __init__(self, holdings: Holdings, node: int, body: Callable[[], object]) -> None:
        self._holdings, self._relay = holdings, Relay(body)
        try:
            start = (node, self._relay.entry, self._relay.context)
            self._handle = result_of(call_at, "rc1000_thread_start", *start)
        except Error:
            self._relay.end()
            raise
        holdings.relays.append(self._relay)

    def join(self) -> None:
        """Waits for the body to return, and raises what it has raised."""
        if self._relay not in self._holdings.relays:
            raise ArgumentError("the thread has been joined already, or its machine is closed")
        call_at("rc1000_thread_join", self._handle)
        self._holdings.end(self._relay)


class Lock:
    """Taken in order of arrival, and not recursive. A `with` block holds it."""

    def __init__(self, holdings: Holdings, node: int) -> None:
        self._holdings = holdings
        self._handle = result_of(call_at, "rc1000_lock_create", node)

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def acquire(self) -> None:
        call_at("rc1000_lock_acquire", self._handle)

    def release(self) -> None:
        call_at("rc1000_lock_release", self._handle)

    def close(self) -> None:
        if self._handle and self._holdings.is_open:
            call_at("rc1000_lock_destroy", self._handle)
        self._handle = 0


class Completion(Closing):
    """Counts signals, and each wait takes one: how a handler wakes a thread."""

    def __init__(self, holdings: Holdings, node: int) -> None:
        self._holdings = holdings
        self._handle = result_of(call_at, "rc1000_completion_create", node)

    def signal(self) -> None:
        call_at("rc1000_completion_signal", self._handle)

    def wait(self, timeout: int | None = None) -> None:
        call_at("rc1000_completion_wait", self._handle, timeout_of(timeout))

    def close(self) -> None:
        if self._handle and self._holdings.is_open:
            call_at("rc1000_completion_destroy", self._handle)
        self._handle = 0
