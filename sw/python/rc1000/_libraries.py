"""Finds and loads the simulator's shared libraries, which this package does not carry."""

import ctypes
import functools
import importlib.metadata
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ._errors import NotFoundError

HOST_API = "librc1000.so.1"
FASTAES = "libfastaes.so.1"
RELAY = "rc1000/python_relay.so"


def _checkouts() -> Iterator[Path]:
    """Where this package may have come from. pip notes the folder or the URL that it was given."""
    yield from Path(__file__).resolve().parents[3:4]
    try:
        origin = importlib.metadata.distribution("rc1000").read_text("direct_url.json")
    except importlib.metadata.PackageNotFoundError:
        return
    url = urlsplit(json.loads(origin)["url"] if origin else "")
    if url.scheme == "file":
        source = Path(unquote(url.path))
        yield from (source, source.parent.parent)


def _prefixes() -> list[Path]:
    if chosen := os.environ.get("RC1000_PREFIX"):
        return [Path(chosen)]
    program = shutil.which("rc1000")
    return [
        *([Path(program).resolve().parent.parent] if program else []),
        *(checkout / "build" for checkout in _checkouts() if (checkout / "dev").is_file()),
        Path("/usr/local"),
        Path("/usr"),
    ]


@functools.cache
def _folder() -> Path:
    prefixes = _prefixes()
    for prefix in prefixes:
        for folder in (prefix / "lib", prefix / "lib64", *prefix.glob("lib/*-linux-*")):
            if all((folder / name).exists() for name in (HOST_API, FASTAES, RELAY)):
                return folder.resolve()
    raise NotFoundError(
        f"the simulator's libraries are not under {', '.join(map(str, prefixes))}; run "
        "`./dev build`, or set RC1000_PREFIX to its build folder or to an installed copy"
    )


@functools.cache
def load(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(_folder() / name))
    except OSError as error:
        raise NotFoundError(f"the simulator cannot be loaded: {error}") from None
