"""Reads file lists (.f), in the format that most simulators share."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .request import Request
from .workspace import DesignError, Workspace, read_text

TOKEN = re.compile(r'(?P<comment>//.*|#.*|/\*(?s:.*?)\*/)|(?:"[^"\n]*"|[^\s"])+')
VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+))")
# These choose a language or a tool's messages, and do not change the design.
IGNORED = re.compile(r"\+libext\+.*|\+v2k|-sv|-sverilog|--sv|-W.*|--?timescale=.*|--?assert")
IGNORED_WITH_VALUE = ("-timescale", "--timescale", "--top", "--top-module", "-top")
WITH_VALUE = ("-f", "-F", "-v", "-y", "-I", "-D", "-incdir", "-define", *IGNORED_WITH_VALUE)


def _words(file: Path) -> Iterator[tuple[str, str]]:
    """Yields each word, and its place for messages."""
    text = read_text(file).removeprefix("\ufeff").replace("\\\n", " \n")
    for token in TOKEN.finditer(text):
        if token["comment"]:
            continue
        place = f"{file}:{text.count(chr(10), 0, token.start()) + 1}"
        word = token[0]
        for match in reversed(list(VARIABLE.finditer(word))):
            name = match[match.lastindex or 0]
            if name not in os.environ:
                raise DesignError(f"%Error: {place}: the environment variable {name} is not set\n")
            word = word[: match.start()] + os.environ[name] + word[match.end() :]
        yield word, place


class _Reader:
    def __init__(self, request: Request, workspace: Workspace) -> None:
        self.request, self.workspace = request, workspace
        self.sources: list[Path] = []
        self.open_lists: list[Path] = []

    def read(self, file: Path, prefers_own_directory: bool = False) -> None:
        """-F makes paths relative to the list, and -f to the working directory. Where a path
        exists only in the other place, that is used."""
        if file.resolve() in self.open_lists:
            raise DesignError(f"%Error: the file list {file} includes itself\n")
        self.open_lists.append(file.resolve())
        self.workspace.inputs.add(file)
        bases = [self.request.working_directory, file.parent][:: -1 if prefers_own_directory else 1]
        words = _words(file)
        for word, place in words:
            option, values = "", [word]
            if word in WITH_VALUE:
                option, values = word, [next(words, ("", ""))[0]]
                if not values[0]:
                    raise DesignError(f"%Error: {place}: {word} needs a value\n")
            elif IGNORED.fullmatch(word):
                continue
            elif word.startswith(("+incdir+", "+define+")):
                option, values = word[:8], re.findall(r'(?:"[^"]*"|[^+])+', word[8:])
            elif word.startswith(("-I", "-D", "-G")):
                option, values = word[:2], [word[2:]]
            elif word.startswith(("-", "+")):
                raise DesignError(f"%Error: {place}: a file list cannot have the option {word}\n")
            for value in values:
                self.apply(option, value, bases, place)
        self.open_lists.pop()

    def apply(self, option: str, value: str, bases: list[Path], place: str) -> None:
        def existing(is_directory: bool = False) -> Path:
            name = value.replace('"', "").replace("\\", "/")
            for path in (base / os.path.expanduser(name) for base in bases):
                if (os.path.isdir if is_directory else os.path.isfile)(path):
                    return path
            kind = "directory" if is_directory else "file"
            raise DesignError(f"%Error: {place}: there is no {kind} {name}\n")

        if option in ("+define+", "-D", "-define"):
            self.request.defines.append(value if "=" in value else f"{value}=1")
        elif option == "-G":
            self.request.parameters.append(value)
        elif option in ("+incdir+", "-I", "-incdir", "-y"):
            self.request.include_directories.append(existing(is_directory=True))
        elif option == "-v":
            self.request.libraries.append(existing())
        elif option in ("-f", "-F") or (not option and value.endswith(".f")):
            self.read(existing(), option == "-F")
        elif not option:
            self.sources.append(existing())


def _last_of_each(assignments: list[str]) -> list[str]:
    return list({text.partition("=")[0]: text for text in assignments}.values())


def expand_file_lists(request: Request, workspace: Workspace) -> None:
    """Replaces the lists with their contents. A macro on the command line overrides a list's."""
    reader = _Reader(request, workspace)
    defines, parameters = request.defines, request.parameters
    request.defines, request.parameters = [], []
    for file in request.file_lists:
        reader.read(file)
    for source in request.sources:
        if source.suffix == ".f":
            reader.read(source)
        else:
            reader.sources.append(source)
    request.defines = _last_of_each(request.defines + defines)
    request.parameters = _last_of_each(request.parameters + parameters)
    request.sources = list({source.resolve(): source for source in reader.sources}.values())
