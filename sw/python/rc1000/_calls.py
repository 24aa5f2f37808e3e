"""Calls into C: arguments as machine words, the caller's line, and statuses as exceptions."""

import ctypes
import functools
import operator
import os
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from ._errors import ArgumentError, NotFoundError, OutOfMemoryError, error_for
from ._libraries import HOST_API, RELAY, load

Word = ctypes.c_uint64
# A number or a handle; or an object of ctypes, which is passed by address.
Argument = Any

_MOST_ARGUMENTS = 10
_AnyFunction = ctypes.CFUNCTYPE(Word, *[Word] * _MOST_ARGUMENTS)
_this_thread = threading.local()


class _MachineClosed(BaseException):
    """Unwinds a thread that still waits. It is no Error, which the thread might catch and retry."""


def current_relay() -> int | None:
    """The context of the simulated thread that is calling, if one is."""
    return getattr(_this_thread, "relay", None)


@functools.cache
def _address_of(library: str, name: str) -> int:
    try:
        return ctypes.cast(load(library)[name], ctypes.c_void_p).value or 0
    except AttributeError:
        raise NotFoundError(f"{library} lacks {name}(); it is older than this package") from None


def _relayed(name: str, *words: int) -> int:
    padded = (*words, *[0] * (_MOST_ARGUMENTS - len(words)))
    return int(_AnyFunction(_address_of(RELAY, name))(*padded))


def unsigned(value: int, bits: int, what: str) -> int:
    """ctypes would cut a number that does not fit, without a word."""
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise ArgumentError(f"{what} is {number}, which is not from 0 to 2**{bits} - 1")
    return number


def timeout_of(timeout: int | None) -> int:
    return 2**64 - 1 if timeout is None else unsigned(timeout, 64, "the timeout")


def text(value: str | os.PathLike[str] | None) -> Argument:
    if value is None:
        return 0
    if b"\0" in os.fsencode(value):
        raise ArgumentError(f"{value!r} has a zero byte in it")
    return ctypes.create_string_buffer(os.fsencode(value))


def text_at(address: int) -> str:
    return os.fsdecode(ctypes.string_at(address))


def _word(argument: Argument) -> int:
    if isinstance(argument, Word | ctypes.Array | ctypes.Structure):
        return ctypes.addressof(argument)
    return unsigned(argument, 64, "an argument")


def invoke(name: str, *arguments: Argument, library: str = HOST_API) -> int:
    """Gives the function's result as it is. A simulated thread has its relay make the call."""
    words = (Word * _MOST_ARGUMENTS)(*map(_word, arguments))
    function = _address_of(library, name)
    relay = current_relay()
    if relay is None:
        return int(_AnyFunction(function)(*words))
    result = Word()
    if not _relayed("relay_call", relay, function, _word(words), _word(result)) & 1:
        raise _MachineClosed
    return result.value


def call(name: str, *arguments: Argument, library: str = HOST_API) -> None:
    if status := invoke(name, *arguments, library=library) & 0xFFFFFFFF:
        raise error_for(status, text_at(invoke("rc1000_error")))


def call_at(name: str, *arguments: Argument) -> None:
    """For a call that cites its caller: the nearest line outside this package."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    call(f"{name}_at", text(frame.f_code.co_filename), frame.f_lineno, *arguments)


def result_of(caller: Callable[..., None], name: str, *arguments: Argument) -> int:
    """For a call whose last argument takes its result. That may be narrower than a word."""
    result = Word()
    caller(name, *arguments, result)
    return result.value


class Relay:
    """Runs `body` on a real thread whenever the kernel calls `entry` with `context` (relay.c)."""

    def __init__(self, body: Callable[[], object]) -> None:
        self.entry = _address_of(RELAY, "relay_serve")
        self.context = _relayed("relay_create")
        if not self.context:
            raise OutOfMemoryError("there is not enough memory for a thread")
        self.failure: BaseException | None = None  # the first
        self._thread = threading.Thread(target=self._serve, args=(body,), daemon=True)
        self._thread.start()

    def _serve(self, body: Callable[[], object]) -> None:
        _this_thread.relay = self.context
        while _relayed("relay_await_start", self.context) & 1:
            try:
                body()
            except BaseException as error:
                self.failure = self.failure or error
            _relayed("relay_return", self.context)

    def end(self) -> BaseException | None:
        """For when the kernel will not run it again. Gives what it had raised until then."""
        failure = self.failure
        _relayed("relay_cancel", self.context)
        self._thread.join()
        _relayed("relay_destroy", self.context)
        return failure
