"""Runs clang-tidy on every source file of the project that a build compiles.

Most of clang-tidy's time goes on the headers of SystemC, GoogleTest and the standard library. So a
target's files are checked as one unit, which reads those once. Their private names must differ.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The path-sensitive analyser spends minutes inside GoogleTest's macros, so tests get the rest.
TESTS_CHECKS = "--checks=-clang-analyzer-*"
# The steps that it may take along the paths of one function. Its default, 225,000, mostly goes on
# the insides of fmt and SystemC, and would not leave CI within its time.
ANALYSER_BUDGET = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=50000")


def flags_of(command: str) -> tuple[str, ...]:
    """Without the compiler and the files."""
    flags: list[str] = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-o", "-c"):
            next(words)
        else:
            flags.append(word)
    return (
        *flags,
        "-Wno-unknown-warning-option",
        "-Wno-ignored-optimization-argument",
        "-fno-caret-diagnostics",
    )


def sources_in(file: Path) -> list[Path]:
    """The file itself, or those that it includes if it is one of CMake's large units."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]


def units_of(build: Path) -> dict[tuple[str, ...], list[Path]]:
    """Files that are compiled with the same flags. A C file is cheap, and is a unit by itself."""
    units = defaultdict(list)
    seen = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        flags = flags_of(entry["command"])
        for file in sources_in(Path(entry["file"])):
            if ROOT in file.parents and build not in file.parents and file not in seen:
                seen.add(file)
                unit = (*flags, f"-DUNIT={len(seen)}") if file.suffix == ".c" else flags
                units[unit].append(file)
    return units


def check(unit: Path, flags: tuple[str, ...], files: list[Path]) -> bool:
    lines = (f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)
    unit.write_text("".join(lines))
    checks = [TESTS_CHECKS] if ROOT / "tests" in files[0].parents else []
    command = [sys.argv[1], "--quiet", f"--config-file={ROOT}/.clang-tidy", *checks, str(unit)]
    return subprocess.run([*command, "--", *flags, *ANALYSER_BUDGET]).returncode == 0


def main() -> int:
    """The arguments are the clang-tidy program and the build folder."""
    build = Path(sys.argv[2]).resolve()
    shutil.rmtree(build / "tidy", ignore_errors=True)
    (build / "tidy").mkdir()
    largest_first = sorted(units_of(build).items(), key=lambda unit: -len(unit[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        # The analyser looks into included source files only below a file with this in its name.
        results = [
            pool.submit(check, build / f"tidy/UnifiedSource{number}{files[0].suffix}", flags, files)
            for number, (flags, files) in enumerate(largest_first)
        ]
    return 0 if results and all(result.result() for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
