"""The output directory: its files, its links to the sources, and the user's messages."""

import re
import shutil
from pathlib import Path

UNSAFE_CHARACTER = re.compile(r"[^A-Za-z0-9_.+-]")


class DesignError(Exception):
    """An error in the user's design. The text is in Verilator's format, with `%Error` lines."""


def decode(data: bytes) -> str:
    """Sources and paths need not be UTF-8, so encode() restores any other bytes."""
    return data.decode(errors="surrogateescape").replace("\r\n", "\n")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def read_text(file: Path) -> str:
    return decode(file.read_bytes())


class Workspace:
    """Verilator runs in this directory.

    It splits a path at a space, and expands what follows a `$`. So it is given each directory, and
    each source with such a name, through a symbolic link. Messages show the real paths.
    """

    def __init__(self, path: Path) -> None:
        """Creates the directory, or empties it."""
        self.path = path
        self.messages = ""  # warnings
        self.summary = ""  # of a bus design's connections
        # The files that affect the result, including missing ones that would have been used.
        self.inputs: set[Path] = set()
        self.has_unknown_inputs = False  # so the result must not be reused
        self._links: dict[Path, str] = {}
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(parents=True)

    def read(self, name: str) -> str:
        return read_text(self.path / name)

    def write(self, name: str, text: str) -> None:
        (self.path / name).write_bytes(encode(text))

    def names(self, pattern: str) -> list[str]:
        return sorted(file.name for file in self.path.glob(pattern))

    def link(self, target: Path) -> str:
        """Returns a relative path to a file or directory that is safe to pass to Verilator."""
        if target not in self._links:
            link = f"link{len(self._links)}"
            if not target.is_dir():
                (self.path / link).mkdir()
                link += "/" + UNSAFE_CHARACTER.sub("_", target.name)
            (self.path / link).symlink_to(target.absolute())
            self._links[target] = link
        return self._links[target]

    def with_real_paths(self, text: str) -> str:
        """Replaces each link that starts the text or follows a space."""
        text = f" {text}"
        for target, link in self._links.items():
            separator = "/" if target.is_dir() else ""
            shown = f"{target}{separator}".removeprefix("./")
            text = text.replace(f" {link}{separator}", f" {shown}")
        return text[1:]

    def source_of(self, link: str) -> Path:
        return Path(self.with_real_paths(link))

    def report(self, text: str) -> None:
        self.messages += self.with_real_paths(text)
