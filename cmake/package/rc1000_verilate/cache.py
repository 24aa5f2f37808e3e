"""The cache of `rc1000 design build`, in $XDG_CACHE_HOME/rc1000.

A design's entry is named by a hash of the request and the tools. It is valid while every input has
the recorded contents. The inputs include files that did not exist, but would have been used.
"""

import contextlib
import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .request import Request
from .toolchain import Toolchain
from .workspace import Workspace, encode

MAX_BYTES = 1 << 30
RESULT = "design.so"


def digest(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:32]


def _contents(file: Path) -> str:
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return ""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Cache:
    """A cache that cannot be written is not an error. Every build then starts from nothing."""

    def __init__(self, request: Request, toolchain: Toolchain) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self._root = Path(home, "rc1000")
        with contextlib.suppress(OSError):
            self._root.mkdir(0o700, parents=True, exist_ok=True)  # a design holds its sources
        if not self._root.is_absolute() or not os.access(self._root, os.W_OK):
            self._root = request.out / "cache"
            self._root.mkdir()
        self.tools = digest(toolchain.identity())
        inputs = replace(request, out=Path(), design_file=Path())
        self._design = self._root / f"design-{digest(f'{self.tools}{Path.cwd()}{inputs}')}"
        self._start_ns = time.time_ns()

    def restore(self, workspace: Workspace) -> bool:
        try:
            record = json.loads((self._design / "record.json").read_bytes())
            if any(_contents(Path(file)) != was for file, was in record["inputs"].items()):
                return False
            shutil.copyfile(self._design / RESULT, workspace.path / RESULT)
            os.utime(self._design)
        except (OSError, ValueError):
            return False
        workspace.inputs |= set(map(Path, record["inputs"]))
        workspace.messages, workspace.summary = record["messages"], record["summary"]
        return bool(_contents(workspace.path / RESULT) == record["result"])

    def store(self, workspace: Workspace) -> None:
        if workspace.has_unknown_inputs:
            return
        inputs = {str(file): _contents(file) for file in workspace.inputs}
        if any(was and os.stat(file).st_ctime_ns > self._start_ns for file, was in inputs.items()):
            return  # it was edited during the build
        record = {"inputs": inputs, "result": _contents(workspace.path / RESULT)}

        def fill(folder: Path) -> None:
            shutil.copyfile(workspace.path / RESULT, folder / RESULT)
            texts = {"messages": workspace.messages, "summary": workspace.summary}
            (folder / "record.json").write_text(json.dumps(record | texts))

        with contextlib.suppress(OSError):
            shutil.rmtree(self._design, ignore_errors=True)
            self.entry(self._design.name, fill)
            self._evict()

    def entry(self, name: str, fill: Callable[[Path], None]) -> Path:
        """Returns the folder of this name. If it is missing, `fill` creates its contents."""
        folder = self._root / name
        if not folder.is_dir():
            partial = self._root / f"partial-{os.urandom(8).hex()}"
            partial.mkdir()
            try:
                fill(partial)
                with contextlib.suppress(OSError):  # another build has made it meanwhile
                    partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        os.utime(folder)
        return folder

    def _evict(self) -> None:
        """Removes the least recently used entries."""
        total = 0
        for folder in sorted(self._root.iterdir(), key=os.path.getmtime, reverse=True):
            total += sum(file.stat().st_size for file in folder.iterdir())
            if total > MAX_BYTES and folder.stat().st_mtime_ns < self._start_ns - 600 * 10**9:
                shutil.rmtree(folder, ignore_errors=True)
