"""How many runs `rc1000 stress` needs for each bug of the ring driver (docs/performance.md)."""

import json
import subprocess
import time
from pathlib import Path
from statistics import median

from timing import Bench, Target

SEEDS = range(1, 4)


def _stress(rc1000: Path, *arguments: Path | str) -> tuple[list[int], float]:
    """Returns the numbers of the runs that failed, and the wall-clock seconds."""
    start = time.perf_counter()
    result = subprocess.run([rc1000, "stress", "--json", *arguments], stdout=subprocess.PIPE)
    failures = json.loads(result.stdout)["failures"]
    return [seed for one in failures for seed in one["seeds"]], time.perf_counter() - start


def measure(bench: Bench) -> list[Target]:
    programs = bench.programs
    rc1000, ring = programs / "rc1000", programs.parent / "sw/examples/drivers/races/ring_test"
    print(f"rc1000 stress on the ring driver's bugs, with {len(SEEDS)} seeds of 200 runs")
    print(f"  {'':20}{'runs to the first failure':>28}{'failing runs':>14}{'seconds':>9}")
    missed, longest = 0, 0.0
    for bug in subprocess.check_output([ring, "list"], text=True).split():
        results = [_stress(rc1000, f"--set=seed={seed}", "--", ring, bug) for seed in SEEDS]
        firsts = ", ".join(str(min(failed) + 1) if failed else "none" for failed, _ in results)
        share = sum(len(failed) for failed, _ in results) / (200 * len(SEEDS))
        print(f"  {bug:20}{firsts:>28}{share:14.1%}{median(t for _, t in results):9.1f}")
        missed += sum(not failed for failed, _ in results)
        longest = max(longest, *(seconds for _, seconds in results))
    false_failures, _ = _stress(rc1000, "--runs=1000", "--", ring)
    return [
        Target("bugs that stress missed", missed, 0),
        Target("seconds of the longest stress", longest, 60),
        Target("failures in 1,000 runs of the correct driver", len(false_failures), 0),
    ]
