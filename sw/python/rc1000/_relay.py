"""Runs Python code as a simulated thread. relay.h explains why that needs a second thread."""

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ._errors import OutOfMemoryError
from ._libraries import CData, ffi, library

_this_thread = threading.local()


class _MachineClosed(BaseException):
    """Unwinds a thread that is still waiting. It is not an Error, so that no retry loop sees it."""


@functools.cache
def _type_code(kind: Any) -> Any:
    if kind.kind == "void":
        name = "VOID"
    elif kind.kind in ("pointer", "function"):
        name = "POINTER"
    else:
        name = f"{'INT' if int(ffi.cast(kind, -1)) < 0 else 'UINT'}{8 * ffi.sizeof(kind)}"
    return getattr(library("relay"), f"RELAY_{name}")


class Relay:
    """Runs `body` each time that the simulator calls `entry` with `context`."""

    def __init__(self, body: Callable[[], object]) -> None:
        self._library = library("relay")
        self.entry = self._library.relay_serve
        self.context = self._library.relay_create()
        if not self.context:
            raise OutOfMemoryError("there is not enough memory for a thread")
        self._first_exception: BaseException | None = None
        self._thread = threading.Thread(target=self._serve, args=(body,), daemon=True)
        self._thread.start()

    def call(self, function: CData, arguments: Sequence[Any]) -> Any:
        """Calls a C function in the simulated thread. Variadic arguments must be pointers."""
        prototype = ffi.typeof(function)
        variadic = [ffi.typeof("void*")] * (len(arguments) - len(prototype.args))
        kinds = [*prototype.args, *variadic]
        values = [
            ffi.new(ffi.getctype(kind, "*"), argument)
            for kind, argument in zip(kinds, arguments, strict=True)
        ]
        request = ffi.new("relay_request*")
        request.function = ffi.cast("void (*)(void)", function)
        request.result_type = _type_code(prototype.result)
        request.fixed_count, request.count = len(prototype.args), len(kinds)
        request.types, request.arguments = list(map(_type_code, kinds)), values
        if not self._library.relay_submit(self.context, request):
            raise _MachineClosed
        if prototype.result.kind == "void":
            return None
        result = ffi.cast(prototype.result, request.result)
        return result if prototype.result.kind == "pointer" else int(result)

    def stop(self) -> BaseException | None:
        """Returns the body's first exception. The simulator must never call `entry` again."""
        exception = self._first_exception
        self._library.relay_cancel(self.context)
        self._thread.join()
        self._library.relay_destroy(self.context)
        return exception

    def _serve(self, body: Callable[[], object]) -> None:
        _this_thread.relay = self
        while self._library.relay_await_start(self.context):
            try:
                body()
            except BaseException as error:
                self._first_exception = self._first_exception or error
            self._library.relay_return(self.context)


def current_relay() -> Relay | None:
    """Returns None outside a simulated thread or handler."""
    return getattr(_this_thread, "relay", None)
