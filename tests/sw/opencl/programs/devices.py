"""The two OpenCL platforms of the differential tests. These programs run in Debian's Python."""

import warnings

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")


def queue_on(name, properties=0):
    (platform,) = [each for each in cl.get_platforms() if name in each.name]
    return cl.CommandQueue(cl.Context(platform.get_devices()), properties=properties)


def run(kernel, queue, sizes, *arguments, **options):
    """Passes each array in a buffer, and returns the arrays' final contents."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    arrays = {i: a.copy() for i, a in enumerate(arguments) if isinstance(a, np.ndarray)}
    buffers = {i: cl.Buffer(queue.context, flags, hostbuf=a) for i, a in arrays.items()}
    kernel(queue, *sizes, *(buffers.get(i, a) for i, a in enumerate(arguments)), **options)
    for i, array in arrays.items():
        cl.enqueue_copy(queue, array, buffers[i])
    return list(arrays.values())


def build(queue, source, options=()):
    return cl.Program(queue.context, source).build(list(options), cache_dir=False)
