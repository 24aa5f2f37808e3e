"""Measures the simulator's speed and memory, and what recording adds (docs/performance.md).

The exit status is 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import buses
import kernels
import large_jobs
import races
import recording
import scaling
import standard_job
from timing import Bench

PARTS = {
    "job": standard_job.measure,
    "recording": recording.measure,
    "large": large_jobs.measure,
    "kernels": kernels.measure,
    "buses": buses.measure,
    "scaling": scaling.measure,
    "races": races.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bin folder")
    parser.add_argument("parts", nargs="*", help=f"among {', '.join(PARTS)}; all by default")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose among {', '.join(PARTS)}")
    targets = []
    for name in arguments.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(arguments.programs.resolve(), Path(folder), arguments.rounds)
            targets += PARTS[name](bench)
        print(flush=True)
    for name, result, limit in targets:
        outcome = "met" if result <= limit else "MISSED"
        print(f"{name:62}{result:8.3g}   target: at most {limit:<5.3g} {outcome}")
    return 0 if all(target.result <= target.limit for target in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
