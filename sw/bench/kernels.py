"""The benchmarks of OpenCL kernels on the simulated GPU (docs/performance.md)."""

import shutil
from pathlib import Path
from statistics import median

from timing import Bench, Target

AES_KERNEL = Path(__file__).resolve().parents[2] / "models/gpu/aes_ctr.cl"
AES_BLOCKS = str(1 << 22)
FIRST_BYTE_KERNEL = """kernel void k(global const uchar* in, global uchar* out, uint bytes) {
  const size_t at = get_global_id(0) * (bytes / get_global_size(0));
  out[at] = in[at];
}"""


def measure(bench: Bench) -> list[Target]:
    print("OpenCL kernels")
    tables, plain = bench.printed_by(bench.programs / "bench_opencl_kernels", "tables", "plain")
    print(f"  On 8 MiB: {tables:.4f} s with tables, {plain:.4f} s plain")
    aes = (bench.programs / "bench_aes_rate", AES_KERNEL)
    simulated = (bench.programs / "rc1000", "exec", "--", *aes)
    runs = [
        (*bench.printed_by(*aes, AES_BLOCKS), *bench.printed_by(*simulated, AES_BLOCKS))
        for _ in range(bench.long_rounds)
    ]
    pocl, ours = map(median, zip(*runs, strict=True))
    print(f"  Work-items a second, for AES with tables: {ours:.3g} simulated, {pocl:.3g} on pocl")
    targets = [
        Target("the default OpenCL kernel / the plain one", tables / plain, 1 / 3),
        Target("pocl's rate / the simulated GPU's", pocl / ours, 10),
    ]
    if shutil.which("oclgrind"):
        (oclgrind,) = bench.printed_by("oclgrind", *aes, "4096")
        print(f"  The same on Oclgrind: {oclgrind:.3g}")
        targets.append(Target("Oclgrind's rate / the simulated GPU's", oclgrind / ours, 0.01))

    (bench.folder / "first.cl").write_text(FIRST_BYTE_KERNEL)
    small, large = (
        bench.rc1000(f"run --kernel first.cl --size 64MiB --item-bytes {item}").peak_mib
        for item in (256, 1)
    )
    return [*targets, Target("peak memory with 256 times the work-items", large / small, 1.1)]
