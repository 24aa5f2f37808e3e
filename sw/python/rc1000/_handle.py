"""The base class and the shared state of the objects that wrap a C handle."""

from types import TracebackType
from typing import Self

from ._errors import Error
from ._libraries import CData, ffi
from ._relay import Relay


class Closing:
    """Closes at the end of a `with` block. If both raise, the block's exception is propagated."""

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            self.close()
        except Error as later:
            if error is None:
                raise
            error.add_note(f"Then, on closing: {later}")


class MachineState:
    """Keeps alive the Python objects that C points to, at most until the machine closes."""

    def __init__(self) -> None:
        self.mapped_buffers: dict[CData, CData] = {}  # by the mapping's handle
        self.relays: list[Relay] = []
        self.boards: list[Closing] = []
        self.fastaes: CData = ffi.NULL  # shared by all FastAES objects
        self.fastaes_users = 0
        self.is_open = True

    def stop_relay(self, relay: Relay) -> None:
        """Re-raises the exception of the thread or handler, if it had one."""
        self.relays.remove(relay)
        if exception := relay.stop():
            raise exception
