"""Reads a stored trace. It needs none of the simulator's libraries."""

import json
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import NotFoundError, TraceError
from ._handle import Closing

_APPLICATION_ID = 0x52433154
_NEWEST_FORMAT = 1


@dataclass(frozen=True)
class Transaction:
    """A row of the view `transactions`. `end_ps` is None if it had not finished."""

    id: int
    cause: int | None
    component: str
    kind: str
    name: str
    action: str | None
    start_ps: int
    end_ps: int | None
    address: int | None
    local_address: int | None
    bytes: int | None
    value: int | None
    details: dict[str, Any]


class Trace(Closing):
    """An open trace file. `about` has the SQL table `run`, and `settings` has every setting."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        if not self._path.is_file():
            raise TraceError(f"there is no file {self._path} to read as a trace")
        try:
            self._database = sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=ro", uri=True)
        except sqlite3.Error as error:
            raise self._unreadable(error) from None
        try:
            self._check_format()
            self.about: dict[str, Any] = dict(self.query("SELECT key, value FROM run"))
            self.settings: dict[str, str] = dict(self.query("SELECT key, value FROM settings"))
        except TraceError:
            self.close()
            raise

    def query(self, sql: str, *parameters: object) -> Iterator[Any]:
        """The rows of any SELECT, as tuples."""
        try:
            for row in self._database.execute(sql, parameters):  # noqa: UP028
                yield row
        except sqlite3.Error as error:
            raise self._unreadable(error) from None

    def transactions(
        self, kind: str | None = None, component: str | None = None, name: str | None = None
    ) -> Iterator[Transaction]:
        """The matches in order of time. `component` is a part of a path, such as "plx.dma0"."""
        return self._select(
            "(?1 IS NULL OR kind = ?1) AND (?3 IS NULL OR name = ?3) AND "
            "(?2 IS NULL OR instr('.' || component || '.', '.' || ?2 || '.')) "
            "ORDER BY start_ps, id",
            kind,
            component,
            name,
        )

    def cause_of(self, transaction: Transaction) -> Transaction | None:
        return next(self._select("id = ?", transaction.cause), None)

    def samples(self, component: str, counter: str) -> list[tuple[int, int]]:
        """The start of each interval in which the counter increased, and the increase."""
        named = "SELECT id FROM counters WHERE component = ? AND name = ?"
        if not list(self.query(named, component, counter)):
            raise NotFoundError(f"the trace has no counter {counter!r} of {component!r}")
        sql = f"SELECT start_ps, value FROM samples WHERE counter IN ({named}) ORDER BY start_ps"
        return list(self.query(sql, component, counter))

    def close(self) -> None:
        self._database.close()

    def _check_format(self) -> None:
        if next(self.query("PRAGMA application_id"))[0] != _APPLICATION_ID:
            raise TraceError(f"{self._path} is not a trace")
        if next(self.query("PRAGMA user_version"))[0] > _NEWEST_FORMAT:
            raise TraceError(f"{self._path} was recorded by a later version; upgrade this package")

    def _select(self, condition: str, *parameters: object) -> Iterator[Transaction]:
        columns = ", ".join(Transaction.__annotations__)
        for row in self.query(f"SELECT {columns} FROM transactions WHERE {condition}", *parameters):
            yield Transaction(*(*row[:-1], json.loads(row[-1] or "{}")))

    def _unreadable(self, error: sqlite3.Error) -> TraceError:
        return TraceError(f"the trace {self._path} cannot be read: {error}")
