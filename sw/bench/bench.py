"""Measures the simulator against two baselines, and its memory (docs/performance.md).

The three take turns, and the best time of each counts, so that a busy computer slows all alike.
The exit status is 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

MEMORY_LIMIT_MIB = 150
LONG_JOB = "256MiB"


def baseline_seconds(program: Path) -> float:
    """A baseline times its processing alone, and prints that."""
    quiet = {**os.environ, "SYSTEMC_DISABLE_COPYRIGHT_MESSAGE": "1"}
    return float(subprocess.run([program], check=True, stdout=subprocess.PIPE, env=quiet).stdout)


def whole_run(program: Path, size: str) -> tuple[float, float]:
    """The seconds and the peak MiB of `rc1000 run`, from the start of its process to its end."""
    start = time.perf_counter()
    with subprocess.Popen([program, "run", "--size", size], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} run --size {size} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bin folder")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    rc1000 = arguments.programs / "rc1000"

    rounds = [
        (
            whole_run(rc1000, "8MiB")[0],
            baseline_seconds(arguments.programs / "bench_bare_loop"),
            baseline_seconds(arguments.programs / "bench_conventional"),
        )
        for _ in range(arguments.rounds)
    ]
    run, bare, conventional = (min(times) for times in zip(*rounds, strict=True))
    memory = whole_run(rc1000, LONG_JOB)[1]

    print(f"8 MiB of AES-128-CTR, best of {arguments.rounds}")
    print(f"  rc1000 run, the whole process           {run:6.3f} s")
    print(f"  bare Verilator loop, processing alone   {bare:6.3f} s")
    print(f"  conventional binding, processing alone  {conventional:6.3f} s\n")
    targets = [
        ("run / bare loop", run / bare, 2.0),
        ("run / conventional binding", run / conventional, 0.25),
        (f"peak MiB in a {LONG_JOB} job", memory, MEMORY_LIMIT_MIB),
    ]
    for name, value, limit in targets:
        verdict = "met" if value <= limit else "MISSED"
        print(f"{name:28}{value:8.3g}   target: at most {limit:<5g} {verdict}")
    return 0 if all(value <= limit for _, value, limit in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
