"""Calls C functions: checks the arguments, passes the caller's line, and raises on an error."""

import functools
import operator
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ._errors import ArgumentError, BusyError, Error, error_for
from ._libraries import DECLARATIONS, CData, ffi, function_named
from ._relay import current_relay
from .constants import RC1000_FOREVER

_this_thread = threading.local()
error_listeners: list[Callable[[Error], None]] = []  # for the pytest plug-in


def unsigned(value: int, bits: int, what: str) -> int:
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise ArgumentError(f"{what} is {number}, which is not from 0 to 2**{bits} - 1")
    return number


def timeout_of(timeout: int | None) -> int:
    return RC1000_FOREVER if timeout is None else timeout


def c_string(value: str | os.PathLike[str] | None) -> CData:
    if value is None:
        return ffi.NULL
    if b"\0" in os.fsencode(value):
        raise ArgumentError(f"{value!r} contains a zero byte")
    return ffi.new("char[]", os.fsencode(value))


def string_at(pointer: CData) -> str:
    return os.fsdecode(ffi.string(pointer))


def call_site() -> tuple[CData, int]:
    """The file and line of the nearest caller outside this package."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return c_string(frame.f_code.co_filename), frame.f_lineno


@contextmanager
def in_callback() -> Iterator[None]:
    """A callback from C may run on a simulated thread's stack, where Python must not block."""
    _this_thread.in_callback = True
    try:
        yield
    finally:
        _this_thread.in_callback = False


def check_not_in_callback() -> None:
    if getattr(_this_thread, "in_callback", False):
        raise BusyError("a callback cannot use the machine; it can only cancel the job")


@functools.cache
def _unsigned_parameters(name: str) -> list[tuple[int, int, str]]:
    """The position, width and description of each unsigned parameter of a function."""
    [parameters] = re.findall(rf"\b{name}\((.*)\);", DECLARATIONS)
    names = re.findall(r"(\w+)(?:,|$)", parameters)
    return [
        (position, 8 * ffi.sizeof(kind), f"the argument `{names[position]}`")
        for position, kind in enumerate(ffi.typeof(function_named(name)).args)
        if kind.kind == "primitive" and int(ffi.cast(kind, -1)) > 0
    ]


def invoke(name: str, *arguments: Any) -> Any:
    """Returns the function's result. A name that ends in _at also gets the caller's line."""
    check_not_in_callback()
    if name.endswith("_at"):
        arguments = (*call_site(), *arguments)
    for position, bits, what in _unsigned_parameters(name):
        unsigned(arguments[position], bits, what)
    function, relay = function_named(name), current_relay()
    return relay.call(function, arguments) if relay else function(*arguments)


def call(name: str, *arguments: Any) -> None:
    """Calls a function that returns an rc1000_status."""
    if status := invoke(name, *arguments):
        error = error_for(status, string_at(invoke("rc1000_error")))
        for listener in error_listeners:
            listener(error)
        raise error


def output_of(name: str, *arguments: Any) -> Any:
    """Calls a function whose last parameter is an output, and returns that output."""
    output = ffi.new(ffi.typeof(function_named(name)).args[-1])
    call(name, *arguments, output)
    return output[0]
