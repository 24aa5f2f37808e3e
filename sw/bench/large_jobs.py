"""The benchmarks of large files, sweeps and clusters (docs/performance.md)."""

import os
from statistics import median

from timing import MEMORY_LIMIT_MIB, Bench, Cost, Target, compare

ENCRYPT = "encrypt --fidelity fast --pass pass:x"
OPENSSL_ENC = "openssl enc -aes-128-ctr -pbkdf2 -pass pass:x -in plain -out secret"
SWEEP = "--vary fpga.core_clock=10MHz..80MHz:10MHz --vary sram.access_cycles=1,2 --size 4MiB"
CLUSTER_JOB = "run --device gpu --fidelity fast"


def _files(bench: Bench) -> list[Target]:
    def seconds_of(cost: Cost) -> float:
        (bench.folder / "secret").unlink()
        return cost.seconds

    bench.rc1000("run --device cpu --size 1GiB --out plain")
    ratio = compare(
        "1 GiB with encrypt --fidelity fast / openssl enc",
        lambda: seconds_of(bench.rc1000(f"{ENCRYPT} --in plain --out secret")),
        lambda: seconds_of(bench.cost_of(*OPENSSL_ENC.split())),
        bench.rounds,
        1.5,
    )
    peak = bench.rc1000(f"{ENCRYPT} --in plain --out secret").peak_mib
    (bench.folder / "secret").unlink()
    (bench.folder / "plain").unlink()
    with (bench.folder / "sparse").open("wb") as sparse:
        sparse.truncate(10 << 30)
    longer = bench.rc1000(f"{ENCRYPT} --in sparse --out {os.devnull}").peak_mib
    return [
        ratio,
        Target("peak MiB, encrypting 1 GiB", peak, MEMORY_LIMIT_MIB),
        Target("peak MiB, encrypting 10 GiB", longer, MEMORY_LIMIT_MIB),
    ]


def _clusters(bench: Bench) -> list[Target]:
    """Checks for linear scaling: 8 times the nodes and data may cost at most 8 times as much."""
    jobs = [f"{CLUSTER_JOB} --set cluster.nodes={n} --size {n}MiB" for n in (32, 256)]
    runs = [[bench.rc1000(job) for job in jobs] for _ in range(bench.long_rounds)]
    small, large = (Cost(*map(median, zip(*job, strict=True))) for job in zip(*runs, strict=True))
    for name, cost in (("32 nodes, 1 MiB each", small), ("256 nodes, 1 MiB each", large)):
        print(f"  {name:58}{cost.seconds:7.3f} s {cost.peak_mib:6.0f} MiB")
    paper = bench.rc1000("reproduce cluster")
    return [
        Target("time of 256 nodes / 8 times that of 32", large.seconds / small.seconds / 8, 1),
        Target("memory of 256 nodes / 8 times that of 32", large.peak_mib / small.peak_mib / 8, 1),
        Target("seconds, reproduce cluster", paper.seconds, 60),
        Target("peak MiB, reproduce cluster", paper.peak_mib, 4096),
    ]


def measure(bench: Bench) -> list[Target]:
    print("Large jobs")
    two, one = (bench.timer(f"sweep {SWEEP} --out sweep.csv --jobs {jobs}") for jobs in (2, 1))
    sweep = compare("a sweep of 16 points on two cores / on one", two, one, bench.long_rounds, 1)
    return [*_files(bench), sweep, *_clusters(bench)]
