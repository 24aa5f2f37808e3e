"""The benchmarks of 8 MiB of AES-128-CTR, and of register accesses (docs/performance.md)."""

import os
import shutil
import subprocess
from pathlib import Path
from statistics import median

from timing import MEMORY_LIMIT_MIB, Bench, Target, compare

REAL_BOARD_SECONDS = 0.323
NEWEST_VERILATOR = "5.052"
RTL = Path(__file__).resolve().parents[2] / "rtl"


def _build_aes(bench: Bench, name: str, *options: str, verilator: Path | None = None) -> str:
    """Builds the shipped design as a user would, and returns the arguments that run it."""
    environment = os.environ | {"XDG_CACHE_HOME": str(bench.folder / "cache")}
    if verilator:
        environment["PATH"] = f"{verilator}/bin:{environment['PATH']}"
        environment.pop("VERILATOR_ROOT", None)
    source: list[Path | str] = [
        RTL / "aes/aes_datapath.sv",
        "--shipped-rtl",
        "--top=aes_datapath",
        "--cipher=aes",
    ]
    subprocess.run(
        [bench.programs / "rc1000", "design", "build", *source, f"--out={name}.so", *options],
        cwd=bench.folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return f"run --design ./{name}.so"


def _other_builds(bench: Bench) -> list[Target]:
    pairs = 3 * bench.rounds
    plain = bench.timer(_build_aes(bench, "plain"))
    training = f"--train='{bench.programs}/rc1000' run --size 1MiB --design \"$DESIGN\""
    trained = bench.timer(_build_aes(bench, "trained", training))
    targets = [compare("design build with --train / without", trained, plain, pairs, 1)]
    if not shutil.which("micromamba"):
        print(f"  Verilator {NEWEST_VERILATOR} is left out, because there is no micromamba")
        return targets
    prefix = bench.folder / "verilator"
    subprocess.run([RTL.parent / ".ci/get_verilator.sh", NEWEST_VERILATOR, prefix], check=True)
    newest = bench.timer(_build_aes(bench, "newest", verilator=prefix))
    name = f"Verilator {NEWEST_VERILATOR} / the installed one"
    return [*targets, compare(name, newest, plain, pairs, 1.15)]


def measure(bench: Bench) -> list[Target]:
    def bare_loop() -> float:
        return bench.printed_by(bench.programs / "bench_bare_loop")[0]

    def conventional() -> float:
        return bench.printed_by(bench.programs / "bench_conventional")[0]

    print("8 MiB of AES-128-CTR")
    rounds, run, pin = bench.rounds, bench.timer("run"), bench.timer("run --fidelity pin")
    accesses = [bench.printed_by(bench.programs / "bench_register_access") for _ in range(rounds)]
    read, write = map(median, zip(*accesses, strict=True))
    return [
        compare("run / bare loop", run, bare_loop, 3 * rounds, 1.25),
        compare("run / conventional binding", run, conventional, rounds, 1 / 10),
        compare("run at pin / conventional binding", pin, conventional, rounds, 1 / 3),
        compare("run / the real board", run, lambda: REAL_BOARD_SECONDS, rounds, 1),
        *_other_builds(bench),
        Target("microseconds of a register read", read, 2),
        Target("microseconds of a register write", write, 2),
        Target("peak MiB, 256 MiB", bench.rc1000("run --size 256MiB").peak_mib, MEMORY_LIMIT_MIB),
    ]
