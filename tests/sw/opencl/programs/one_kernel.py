"""Launches a kernel on 128 words, in two groups. Each argument is a body for the kernel."""

import sys

import numpy as np
import pyopencl as cl
from devices import build, queue_on, run

HEAD = "void wait() { barrier(0); } kernel void k(global int* data) { int i = get_global_id(0);"

queue = queue_on("rc1000")
for body in sys.argv[1:]:
    source = f"\n{HEAD}\n{body}\n}}"
    try:
        (data,) = run(
            build(queue, source).k, queue, ((128,), (64,)), np.arange(128, dtype=np.int32)
        )
        print("sum", data.sum(), flush=True)
    except cl.Error as error:
        print(cl.status_code.to_string(error.code), flush=True)
