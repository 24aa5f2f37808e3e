"""Python buffers that C reads and writes, and C memory that Python reads and writes."""

import weakref
from collections.abc import Callable

from ._errors import ArgumentError
from ._libraries import CData, ffi

Buffer = bytes | bytearray | memoryview


def pinned(buffer: Buffer, *, writes: bool) -> CData:
    """The buffer as a C array. The buffer cannot be resized or freed while the array exists."""
    view = memoryview(buffer)
    if not view.c_contiguous:
        raise ArgumentError("the buffer is not contiguous; pass a contiguous copy of it")
    if view.readonly and writes:
        raise ArgumentError("the buffer is read-only; pass a bytearray")
    pointer = ffi.from_buffer(buffer)
    # Before Python 3.13, the garbage collector crashes if it frees a memoryview together with an
    # object that uses the view's buffer. This reference makes the view outlive the pointer.
    if isinstance(buffer, memoryview):
        weakref.finalize(pointer, id, buffer)
    return pointer


class Memory:
    """Memory that the simulator owns. An access takes no simulated time."""

    def __init__(self, pointer: CData, size: int, is_valid: Callable[[], bool]) -> None:
        self.size = size
        self._pointer, self._is_valid = pointer, is_valid

    def read(self, offset: int, size: int) -> bytes:
        return bytes(ffi.buffer(self._address(offset, size), size))

    def write(self, offset: int, data: Buffer) -> None:
        source = pinned(data, writes=False)
        ffi.memmove(self._address(offset, len(source)), source, len(source))

    def _address(self, offset: int, size: int) -> CData:
        if not self._is_valid():
            raise ArgumentError("the memory has been freed")
        if offset < 0 or size < 0 or offset + size > self.size:
            raise ArgumentError(
                f"{size} bytes at offset {offset} are not inside the memory's {self.size} bytes"
            )
        return ffi.cast("char*", self._pointer) + offset
