"""Finds and loads the simulator's shared libraries, which are installed separately."""

import functools
import importlib.metadata
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote, urlsplit

import cffi

from ._errors import NotFoundError

# A C pointer, array or struct. cffi creates their types at run time.
CData: TypeAlias = Any

DECLARATIONS = Path(__file__).with_name("declarations.cdef").read_text("utf-8")
ffi: Any = cffi.FFI()
ffi.cdef(DECLARATIONS + "void free(void* pointer);")

# Each library, by the prefix of its functions' names.
_FILES = {
    "rc1000": "librc1000.so.1",
    "fastaes": "libfastaes.so.1",
    "pp1000": "libpp1000.so.1",
    "relay": "rc1000/python_relay.so",
}


def _checkouts() -> Iterator[Path]:
    """The checkouts that this package may come from. pip records the folder or URL it was given."""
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
            if all((folder / _FILES[name]).exists() for name in ("rc1000", "fastaes", "relay")):
                return folder.resolve()
    raise NotFoundError(
        f"the simulator's libraries are not under {', '.join(map(str, prefixes))}; run "
        "`./dev build`, or set RC1000_PREFIX to its build folder or to an installed copy"
    )


def program() -> str:
    """The `rc1000` that belongs to the libraries."""
    found = (folder / "bin/rc1000" for folder in _folder().parents[:2])
    return next((str(path) for path in found if path.exists()), "rc1000")


@functools.cache
def library(prefix: str) -> Any:
    try:
        return ffi.dlopen(str(_folder() / _FILES[prefix]), ffi.RTLD_NODELETE)
    except OSError as error:
        raise NotFoundError(f"the simulator cannot be loaded: {error}") from None


@functools.cache
def function_named(name: str) -> CData:
    [prefix] = (prefix for prefix in _FILES if name.lower().startswith(prefix))
    return getattr(library(prefix), name)
