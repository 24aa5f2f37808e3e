"""Measures the simulator's speed and memory, and what recording adds (docs/performance.md).

The programs run alternately and medians are compared, so other load affects them equally.
The exit status is 1 if a target is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import buses
import races

MEMORY_LIMIT_MIB = 150
OPENSSL_ENC = "openssl enc -aes-128-ctr -pbkdf2 -pass pass:x"
AES_BLOCKS = str(1 << 22)
FIRST_BYTE_KERNEL = """kernel void k(global const uchar* in, global uchar* out, uint bytes) {
  const size_t at = get_global_id(0) * (bytes / get_global_size(0));
  out[at] = in[at];
}"""
CLUSTER_JOB = "--device gpu --fidelity fast"
SWEEP = "--vary fpga.core_clock=10MHz..80MHz:10MHz --vary sram.access_cycles=1,2 --size 4MiB"

RUNS = {
    "rc1000 run, the whole process": "",
    "at --fidelity pin": "--fidelity pin",
    "with a trace": "--trace run.db",
    "with 1 us of waveform": "--wave run.fst --wave-window 200ms+1us",
    "with 22 us of waveform round lane-start": "--wave run.fst --wave-trigger lane-start",
    "with a trigger that never fires": "--wave run.fst --wave-trigger stall",
}
LONG_RUNS = [
    "--size 256MiB",
    "--size 256MiB --trace long.db",
    "--size 16MiB --trace long.db --trace-detail",
    "--size 256KiB --wave long.fst",
]


def printed_by(*command: Path | str) -> list[float]:
    """Runs a program that times itself, and returns the numbers that it prints."""
    quiet = {**os.environ, "SYSTEMC_DISABLE_COPYRIGHT_MESSAGE": "1"}
    return [float(word) for word in subprocess.check_output(command, env=quiet).split()]


def access_microseconds(program: Path, rounds: int) -> list[float]:
    """Returns the median time of a register read, and of a register write."""
    runs = [printed_by(program) for _ in range(rounds)]
    return [median(column) for column in zip(*runs, strict=True)]


def whole_process(command: list[str], folder: Path) -> tuple[float, float]:
    """Runs a command, and returns its wall-clock seconds and its peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def whole_run(program: Path, options: str, folder: Path) -> tuple[float, float]:
    return whole_process([str(program), "run", *options.split()], folder)


def gpu_kernels(programs: Path, rounds: int, folder: Path) -> list[tuple[str, float, float]]:
    """Prints the rates of AES with tables. Returns the targets, as measure() does."""
    rc1000 = programs / "rc1000"
    aes = (programs / "bench_aes_rate", Path(__file__).parents[2] / "models/gpu/aes_ctr.cl")
    runs = [
        (*printed_by(*aes, AES_BLOCKS), *printed_by(rc1000, "exec", "--", *aes, AES_BLOCKS))
        for _ in range(rounds)
    ]
    pocl, ours = map(median, zip(*runs, strict=True))
    print(f"Work-items a second, for AES with tables: {ours:.3g} simulated, {pocl:.3g} on pocl")
    targets = [("pocl's rate / the simulated GPU's", pocl / ours, 10.0)]
    if shutil.which("oclgrind"):
        (oclgrind,) = printed_by("oclgrind", *aes, "4096")
        print(f"The same on Oclgrind: {oclgrind:.3g}")
        targets.append(("Oclgrind's rate / the simulated GPU's", oclgrind / ours, 0.01))
    print()

    (folder / "first.cl").write_text(FIRST_BYTE_KERNEL)
    small, large = (
        whole_run(rc1000, f"--kernel first.cl --size 64MiB --item-bytes {item}", folder)[1]
        for item in (256, 1)
    )
    return [*targets, ("peak memory with 256 times the work-items", large / small, 1.1)]


def large_jobs(rc1000: Path, rounds: int, folder: Path) -> list[tuple[str, float, float]]:
    """Prints the times for a file of 1 GiB. Returns the targets, as measure() does."""
    whole_run(rc1000, "--device cpu --size 1GiB --out plain", folder)
    with (folder / "sparse").open("wb") as sparse:
        sparse.truncate(10 << 30)
    encrypt = [str(rc1000), "encrypt", "--fidelity", "fast", "--pass", "pass:x"]
    commands = {
        "rc1000 encrypt --fidelity fast": [*encrypt, "--in", "plain", "--out", "secret"],
        "openssl enc": [*OPENSSL_ENC.split(), "-in", "plain", "-out", "secret"],
    }
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(whole_process(command, folder))
            (folder / "secret").unlink()
    print(f"A file of 1 GiB, median of {rounds}")
    ours, theirs = (median(seconds for seconds, _ in results) for results in runs.values())
    for name, seconds in zip(runs, (ours, theirs), strict=True):
        print(f"  {name:42}{seconds:6.3f} s")
    print()
    peak = max(mib for _, mib in runs["rc1000 encrypt --fidelity fast"])
    longer = whole_process([*encrypt, "--in", "sparse", "--out", os.devnull], folder)[1]
    return [
        ("encrypt --fidelity fast / openssl enc", ours / theirs, 2.0),
        ("peak MiB, encrypting 1 GiB", peak, MEMORY_LIMIT_MIB),
        ("peak MiB, encrypting 10 GiB", longer, MEMORY_LIMIT_MIB),
    ]


def sweep_speed_up(rc1000: Path, rounds: int, folder: Path) -> None:
    """Prints the times of one sweep on one core and on two."""
    sweep = [str(rc1000), "sweep", *SWEEP.split(), "--out", "sweep.csv", "--jobs"]
    times = [[whole_process([*sweep, jobs], folder)[0] for jobs in "12"] for _ in range(rounds)]
    one, two = map(median, zip(*times, strict=True))
    print(f"A sweep of 16 points, median of {rounds}")
    print(f"  {'one at a time':42}{one:6.3f} s")
    print(f"  {'two at a time':42}{two:6.3f} s, a speed-up of {one / two:.2f}\n")


def clusters(rc1000: Path, rounds: int, folder: Path) -> list[tuple[str, float, float]]:
    """Checks for linear scaling: 8 times the nodes and data may cost at most 8 times as much."""
    jobs = [f"{CLUSTER_JOB} --set cluster.nodes={n} --size {n}MiB" for n in (32, 256)]
    runs = [[whole_run(rc1000, job, folder) for job in jobs] for _ in range(rounds)]
    small, large = (list(map(median, zip(*job, strict=True))) for job in zip(*runs, strict=True))
    seconds, mib = whole_process([str(rc1000), "reproduce", "cluster"], folder)
    print(f"A cluster with 1 MiB for each node, median of {rounds}")
    for name, (its_seconds, its_mib) in (("32 nodes", small), ("256 nodes", large)):
        print(f"  {name:42}{its_seconds:6.3f} s {its_mib:6.0f} MiB")
    print()
    return [
        ("time of 256 nodes / 8 times that of 32", large[0] / small[0] / 8, 1.0),
        ("memory of 256 nodes / 8 times that of 32", large[1] / small[1] / 8, 1.0),
        ("seconds, reproduce cluster", seconds, 60),
        ("peak MiB, reproduce cluster", mib, 4096),
    ]


def beside_the_bare_loop(programs: Path, pairs: int, folder: Path) -> float:
    """Returns the time of `rc1000 run` divided by that of the bare loop. A shared core's speed
    drifts by more than their difference within seconds, so each ratio compares two consecutive
    runs."""
    return median(
        whole_run(programs / "rc1000", "", folder)[0] / printed_by(programs / "bench_bare_loop")[0]
        for _ in range(pairs)
    )


def measure(programs: Path, rounds: int, folder: Path) -> list[tuple[str, float, float]]:
    """Prints the times. Returns each target's name, result and limit."""
    rc1000 = programs / "rc1000"
    long_rounds = (rounds + 1) // 2
    times = [
        [
            *printed_by(programs / "bench_bare_loop"),
            *printed_by(programs / "bench_conventional"),
            *(whole_run(rc1000, options, folder)[0] for options in RUNS.values()),
        ]
        for _ in range(rounds)
    ]
    typical = [median(seconds) for seconds in zip(*times, strict=True)]
    _, conventional, run, pin, traced, windowed, *_ = typical

    print(f"8 MiB of AES-128-CTR, median of {rounds}")
    names = [
        "bare Verilator loop, processing alone",
        "conventional binding, processing alone",
        *RUNS,
    ]
    for name, seconds in zip(names, typical, strict=True):
        print(f"  {name:42}{seconds:6.3f} s {seconds / run:6.2f} of the run")
    print()
    tables, plain = printed_by(programs / "bench_opencl_kernels", "tables", "plain")
    print(f"OpenCL kernels on 8 MiB: {tables:.4f} s with tables, {plain:.4f} s plain\n")
    sweep_speed_up(rc1000, long_rounds, folder)
    read, write = access_microseconds(programs / "bench_register_access", rounds)
    return [
        ("run / bare loop", beside_the_bare_loop(programs, 5 * rounds, folder), 1.25),
        ("run / conventional binding", run / conventional, 1 / 8),
        ("seconds of the run; the real board takes 0.323", run, 0.323),
        ("at --fidelity pin / conventional binding", pin / conventional, 1 / 3),
        ("the default OpenCL kernel / the plain one", tables / plain, 1 / 3),
        ("microseconds of a register read", read, 2.0),
        ("microseconds of a register write", write, 2.0),
        ("with a trace / run", traced / run, 1.2),
        ("with 1 us of waveform / run", windowed / run, 1.2),
        ("MB of that trace", (folder / "run.db").stat().st_size / 1e6, 10),
        *(
            (f"peak MiB, {options}", whole_run(rc1000, options, folder)[1], MEMORY_LIMIT_MIB)
            for options in LONG_RUNS
        ),
        *large_jobs(rc1000, long_rounds, folder),
        *clusters(rc1000, long_rounds, folder),
        *gpu_kernels(programs, long_rounds, folder),
        *buses.measure(programs, long_rounds, folder),
        *races.measure(programs),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bin folder")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        targets = measure(arguments.programs.resolve(), arguments.rounds, Path(folder))
    for name, value, limit in targets:
        outcome = "met" if value <= limit else "MISSED"
        print(f"{name:56}{value:8.3g}   target: at most {limit:<5.3g} {outcome}")
    return 0 if all(value <= limit for _, value, limit in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
