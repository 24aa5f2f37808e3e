"""Runs clang-tidy on every source file of the project that a build compiles.

Most of clang-tidy's time is spent in the headers of SystemC, GoogleTest and the standard library.
So the libraries of a top-level folder are checked as one translation unit, which parses those
headers once. Names that are private to a file must therefore be unique in that folder.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A larger unit is split in two, so that one core does not finish long after the other.
MAX_FILES_PER_UNIT = 64
# The path-sensitive analyser spends minutes in GoogleTest's macros, so it is disabled for tests.
TEST_CHECKS = "--checks=-clang-analyzer-*"
EXTRA_FLAGS = (
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    "-fno-caret-diagnostics",
    # The analyser's limit of steps for one function. With the default of 225,000, most steps are
    # inside fmt and SystemC, and CI exceeds its time limit.
    *("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=50000"),
)

Option = tuple[str, ...]  # a flag, and its argument if that is a separate word


@dataclass(frozen=True)
class Source:
    path: Path
    options: list[Option]


def options_of(command: str) -> Iterator[Option]:
    """Omits the compiler, the input, the output and GCC's options for profiles."""
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-o", "-c", "-dumpdir"):
            next(words)
        elif word in ("-isystem", "-include"):
            yield (word, next(words))
        elif not word.startswith("-fprofile-"):
            yield (word,)


def sources_in(build: Path) -> Iterator[tuple[str, Source]]:
    """Yields each compiled file with the name of its group.

    The files of unity builds are grouped by top-level folder. Other C++ files belong to programs
    and modules that may define the same symbols, so they are grouped by target. A C file is fast
    to check, and is its own group.
    """
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        options = list(options_of(entry["command"]))
        if file.parent.name == "Unity":
            paths = [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]
        else:
            paths = [file]
        for path in paths:
            if ROOT not in path.parents or build in path.parents:
                continue
            if path.suffix == ".c":
                group = str(path.relative_to(ROOT))
            elif path != file:
                group = path.relative_to(ROOT).parts[0]
            else:
                group = re.findall(r"CMakeFiles/([^/]+)\.dir/", entry["command"])[-1]
            yield group, Source(path, options)


def units_of(build: Path) -> dict[str, list[Source]]:
    """Returns the units by name, the largest first. Each file is in exactly one."""
    groups = defaultdict(list)
    seen = set()
    for group, source in sources_in(build):
        if source.path not in seen:
            seen.add(source.path)
            groups[group].append(source)
    units = {}
    for name, sources in groups.items():
        sources.sort(key=lambda source: source.path)
        if len(sources) <= MAX_FILES_PER_UNIT:
            units[name] = sources
        else:
            half = len(sources) // 2
            units |= {f"{name}-1": sources[:half], f"{name}-2": sources[half:]}
    return dict(sorted(units.items(), key=lambda unit: -len(unit[1])))


def check(program: str, unit: Path, sources: list[Source]) -> bool:
    lines = (f'#include "{s.path}"  // NOLINT(bugprone-suspicious-include)\n' for s in sources)
    unit.write_text("".join(lines))
    options = dict.fromkeys(option for source in sources for option in source.options)
    flags = [word for option in options for word in option]
    checks = [TEST_CHECKS] if ROOT / "tests" in sources[0].path.parents else []
    command = [program, "--quiet", f"--config-file={ROOT}/.clang-tidy", *checks, str(unit)]
    return subprocess.run([*command, "--", *flags, *EXTRA_FLAGS]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the clang-tidy program")
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("units", nargs="*", help="the units to check (default: all)")
    parser.add_argument("--list", action="store_true", help="only print each file and its unit")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    units = units_of(build)
    if unknown := set(arguments.units) - units.keys():
        parser.error(f"there is no unit {min(unknown)}; --list shows the units")
    units = {name: units[name] for name in arguments.units or units}
    if arguments.list:
        for name, sources in units.items():
            print(*(f"{name}\t{source.path.relative_to(ROOT)}" for source in sources), sep="\n")
        return 0

    shutil.rmtree(build / "tidy", ignore_errors=True)
    (build / "tidy").mkdir()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = []
        for number, sources in enumerate(units.values()):
            # The analyser checks included source files only if the unit has this in its name.
            unit = build / f"tidy/UnifiedSource{number}{sources[0].path.suffix}"
            results.append(pool.submit(check, arguments.program, unit, sources))
    return 0 if results and all(result.result() for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
