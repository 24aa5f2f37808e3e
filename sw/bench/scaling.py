"""Checks that ten times the work takes ten times the time, and no more memory."""

import shlex
from collections.abc import Callable
from pathlib import Path
from statistics import median

from timing import Bench, Cost, Target

SEPIA = Path(__file__).resolve().parents[1] / "examples/sepia"
TOLERANCE = 1.2
# One launch can reach the whole input and output, which are in the host and in the GPU.
KERNEL_DATA_COPIES = 4


def _scale(
    bench: Bench, name: str, arguments: Callable[[int], str], kernel_input_mib: int = 0
) -> list[Target]:
    """`arguments` gives those of rc1000 for 1 or 10 times the usual size.

    `kernel_input_mib` is given for a kernel, at the usual size. Its memory cannot stay flat.
    """
    runs = [[bench.rc1000(arguments(factor)) for factor in (1, 10)] for _ in range(3)]
    small, large = (Cost(*map(median, zip(*job, strict=True))) for job in zip(*runs, strict=True))
    print(
        f"  {name:24}{small.seconds:7.2f} s {small.peak_mib:5.0f} MiB"
        f"{large.seconds:10.2f} s {large.peak_mib:5.0f} MiB",
        flush=True,
    )
    time = large.seconds / small.seconds / 10
    memory = Target(f"{name}: memory / the usual", large.peak_mib / small.peak_mib, TOLERANCE)
    if kernel_input_mib:
        growth = (large.peak_mib - small.peak_mib) / (9 * kernel_input_mib)
        memory = Target(f"{name}: added memory / added input", growth, KERNEL_DATA_COPIES)
    return [Target(f"{name}: time / 10 times the usual", time, TOLERANCE), memory]


def measure(bench: Bench) -> list[Target]:
    print("The usual size, and ten times that")
    sepia = shlex.quote(str(SEPIA))
    ring = shlex.quote(str(bench.programs.parent / "sw/examples/drivers/races/ring_test"))
    bench.rc1000(f"design build {sepia}/sepia.v --top sepia --out sepia.so")
    for factor in (1, 10):
        bench.rc1000(f"run --size {16 * factor}MiB --trace {factor}.db")
    kernel = f"--kernel {sepia}/sepia.cl --item-bytes 64"
    return [
        *_scale(bench, "run", lambda n: f"run --size {16 * n}MiB"),
        *_scale(bench, "trace report", lambda n: f"trace report {n}.db --out report.html"),
        *_scale(bench, "a bus design", lambda n: f"run --design ./sepia.so --size {8 * n}MiB"),
        *_scale(bench, "a kernel", lambda n: f"run {kernel} --size {8 * n}MiB", kernel_input_mib=8),
        *_scale(bench, "stress", lambda n: f"stress --runs {200 * n} -- {ring}"),
    ]
