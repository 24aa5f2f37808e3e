"""What the objects of an open machine have in common."""

from types import TracebackType
from typing import Self

from ._calls import Relay
from ._errors import Error

NS = 1_000
US = 1_000_000
MS = 1_000_000_000
S = 1_000_000_000_000


class Closing:
    """Closes at the end of a `with` block. An exception from the block outranks one of closing."""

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


class Holdings:
    """What the C side points into. It must live until it is given back, or the machine closes."""

    def __init__(self) -> None:
        self.buffers: dict[int, object] = {}  # by their mappings
        self.relays: list[Relay] = []
        self.fastaes = 0  # the one library, and the objects that share it
        self.fastaes_users = 0
        self.is_open = True

    def end(self, relay: Relay) -> None:
        """Raises what the thread or the handler has raised."""
        self.relays.remove(relay)
        if failure := relay.end():
            raise failure
