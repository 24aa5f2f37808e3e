"""Runs each kernel of kernels.cl on both platforms, and compares the bytes."""

import sys
from pathlib import Path

import numpy as np
from devices import build, queue_on, run

GRIDS = {
    "matrix_product": ((64, 64), (16, 16), None),
    "work_item_functions": ((10, 9, 14), (5, 3, 7), (100, 2, 30)),
    "large_grid": ((1 << 19,), (128,), None),
}


def outputs_on(queue):
    words = np.random.default_rng(1).integers(0, 1 << 32, 4096, np.uint32)
    outputs = {}
    for kernel in build(queue, Path(__file__).with_suffix(".cl").read_text()).all_kernels():
        items, group, offset = GRIDS.get(kernel.function_name, ((4096,), (128,), None))
        out = np.full(np.prod(items), 0x55555555, np.uint32)
        outputs[kernel.function_name] = run(
            kernel, queue, (items, group), out, words, global_offset=offset
        )[0]
    return outputs


ours, theirs = outputs_on(queue_on("rc1000")), outputs_on(queue_on("Portable"))
wrong = [name for name in theirs if not np.array_equal(ours[name], theirs[name])]
print(f"{len(theirs) - len(wrong)} of {len(theirs)} kernels agree", *wrong)
sys.exit(len(wrong) > 0)
