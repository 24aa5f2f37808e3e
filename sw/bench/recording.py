"""The benchmarks of traces and waveforms (docs/performance.md)."""

from timing import MEMORY_LIMIT_MIB, Bench, Target, compare

SLOWDOWNS = (
    ("with a trace", "--trace run.db", 1.1),
    ("with 1 us of waveform", "--wave run.fst --wave-window 200ms+1us", 1.2),
    ("with a triggered waveform", "--wave run.fst --wave-trigger lane-start --wave-after 5us", 1.3),
    ("with a trigger that never fires", "--wave run.fst --wave-trigger stall", 1.3),
)
LONG_RUNS = (
    "--size 256MiB --trace long.db",
    "--size 16MiB --trace long.db --trace-detail",
    "--size 256KiB --wave long.fst",
    "--size 64MiB --wave long.fst --wave-trigger stall",
)


def measure(bench: Bench) -> list[Target]:
    def bare_waveform() -> float:
        return bench.cost_of(bench.programs / "bench_bare_waveform").seconds

    def slowdown(name: str, job: str, options: str, pairs: int, limit: float) -> Target:
        recorded, plain = bench.timer(f"{job} {options}"), bench.timer(job)
        return compare(f"{name} / without", recorded, plain, pairs, limit)

    print("Traces and waveforms")
    whole = bench.timer("run --size 64KiB --wave run.fst")
    pairs = 3 * bench.rounds
    return [
        *(slowdown(name, "run", options, pairs, limit) for name, options, limit in SLOWDOWNS),
        slowdown("the same at pin", "run --fidelity pin", SLOWDOWNS[-1][1], bench.rounds, 1.3),
        compare("a whole waveform / Verilator's own", whole, bare_waveform, bench.rounds, 1),
        Target("MB of the trace", (bench.folder / "run.db").stat().st_size / 1e6, 10),
        *(
            Target(f"peak MiB, {job}", bench.rc1000(f"run {job}").peak_mib, MEMORY_LIMIT_MIB)
            for job in LONG_RUNS
        ),
    ]
