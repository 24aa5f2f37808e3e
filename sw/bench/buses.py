"""The benchmarks of bus designs, and of `rc1000 design build` (docs/performance.md)."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from timing import Bench, Target

HERE = Path(__file__).resolve().parent
COPY_BYTES = 256 << 10


def _build(rc1000: Path, folder: Path) -> tuple[float, float]:
    """Returns the wall-clock seconds and the CPU seconds."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu_start = time.perf_counter(), cpu_seconds()
    subprocess.run(
        [rc1000, "design", "build", "axi_copy.v", "--top", "axi_copy", "--out", "axi_copy.so"],
        cwd=folder,
        env=os.environ | {"XDG_CACHE_HOME": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start, cpu_seconds() - cpu_start


def _cocotb_seconds(folder: Path) -> float:
    paths = map(os.path.abspath, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    subprocess.run(
        [sys.executable, "-B", HERE / "axi_copy_cocotb.py", str(COPY_BYTES)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        check=True,
    )
    return float((folder / "seconds.txt").read_text())


def measure(bench: Bench) -> list[Target]:
    programs, folder, rounds = bench.programs, bench.folder, bench.long_rounds
    source = (HERE / "axi_copy.v").read_text()
    builds = []
    for edit in reversed(range(rounds + 1)):
        # Each edit changes the logic, and the last one restores it.
        (folder / "axi_copy.v").write_text(source.replace("< 4;", f"< 4 + {edit};"))
        builds.append((_build(programs / "rc1000", folder), _build(programs / "rc1000", folder)))
    edited = median(changed[1] for changed, _ in builds[1:])
    unchanged = median(same[0] for _, same in builds)

    runs = []
    for _ in range(5 * rounds):
        host = (programs / "bench_axi_host", "./axi_copy.so", str(COPY_BYTES))
        seconds, cycles, idle = bench.printed_by(*host)
        pace = str(round(cycles * 400 / COPY_BYTES))
        bare, _ = bench.printed_by(programs / "bench_axi_bare_loop", str(COPY_BYTES), pace)
        runs.append((seconds, bare, seconds / bare, (seconds - bare) / cycles, idle))
    ours, bare, ratio, overhead, idle = map(median, zip(*runs, strict=True))

    print(f"One AXI copy of 256 KiB, median of {len(runs)}")
    for name, seconds in (
        ("as a bus design", ours),
        ("bare Verilator loop, for as many cycles", bare),
        ("cocotb, cocotbext-axi and Icarus, once", _cocotb_seconds(folder)),
    ):
        print(f"  {name:42}{seconds:7.4f} s {seconds / ours:7.2f} of the bus design")
    print(f"  {'the bridges and checkers add':42}{overhead * 1e9:7.0f} ns to each cycle")
    print(f"  {'the first build takes':42}{builds[0][0][1]:7.1f} CPU seconds")
    return [
        Target("AXI copy as a bus design / bare loop", ratio, 2),
        Target("an idle minute / that copy", idle / ours, 0.01),
        Target("seconds of an unchanged design build", unchanged, 0.5),
        Target("CPU seconds of a design build after an edit", edited, 3),
    ]
