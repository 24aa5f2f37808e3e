"""Runs a kernel while the board takes an upload, and prints the times of both in nanoseconds.

With an argument, OpenCL opens the machine, and the program then joins it.
"""

import sys

import numpy as np
import pyopencl as cl
import rc1000
from devices import build, queue_on

SOURCE = """kernel void k(global uint* out) {
      for (int i = 0; i < 100000; ++i) *out = *out * *out + 3;
    }"""

early = sys.argv[1:] and queue_on("rc1000")
with rc1000.Machine() as machine, rc1000.Board(machine) as board:
    queue = queue_on("rc1000", cl.command_queue_properties.PROFILING_ENABLE)
    out = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.ones(1, np.uint32))
    launch = build(queue, SOURCE).k(queue, (1,), None, out)
    start = machine.node().now()
    board.upload(0, bytes(20_000))
    end = machine.node().now()
launch.wait()
print(launch.profile.queued, start // 1000, end // 1000, launch.profile.end)
