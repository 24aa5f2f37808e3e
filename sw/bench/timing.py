"""What the benchmarks share: running a program, and comparing two."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

MEMORY_LIMIT_MIB = 150


class Target(NamedTuple):
    name: str
    result: float
    limit: float  # the largest result that meets it


class Cost(NamedTuple):
    seconds: float  # of wall-clock time
    peak_mib: float


@dataclass(frozen=True)
class Bench:
    programs: Path  # the build's bin folder
    folder: Path  # the programs' working directory
    rounds: int

    @property
    def long_rounds(self) -> int:
        return (self.rounds + 1) // 2

    def cost_of(self, *command: Path | str) -> Cost:
        """Measures the whole process."""
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{shlex.join(map(str, command))} failed")
        return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)

    def rc1000(self, arguments: str) -> Cost:
        return self.cost_of(self.programs / "rc1000", *shlex.split(arguments))

    def timer(self, arguments: str) -> Callable[[], float]:
        return lambda: self.rc1000(arguments).seconds

    def printed_by(self, *command: Path | str) -> list[float]:
        """Runs a program that times itself, and returns the numbers that it prints."""
        quiet = os.environ | {"SYSTEMC_DISABLE_COPYRIGHT_MESSAGE": "1"}
        words = subprocess.check_output(command, cwd=self.folder, env=quiet).split()
        return [float(word) for word in words]


def compare(
    name: str, ours: Callable[[], float], baseline: Callable[[], float], pairs: int, limit: float
) -> Target:
    """Runs the two alternately, and prints their median times.

    A shared core's speed drifts within seconds, so each ratio is between consecutive runs.
    """
    times = [(ours(), baseline()) for _ in range(pairs)]
    first, second = map(median, zip(*times, strict=True))
    print(f"  {name:58}{first:7.3f} s /{second:7.3f} s", flush=True)
    return Target(name, median(one / other for one, other in times), limit)
