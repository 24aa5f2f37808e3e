"""The copy of the bus benchmark under cocotb and Icarus, with cocotbext-axi as the memory.

Usage: axi_copy_cocotb.py BYTES. It writes the seconds of the copy to seconds.txt.
"""

import os
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

# These packages are installed only for tests and benchmarks, so the type checker does not see them.
cocotb, clock, triggers, axi, runner = map(
    import_module,
    ("cocotb", "cocotb.clock", "cocotb.triggers", "cocotbext.axi", "cocotb_tools.runner"),
)


async def _copy(core: Any) -> None:
    size = int(os.environ["COPY_BYTES"])
    data = os.urandom(size)
    core.rst.value, core.start.value = 1, 0
    core.source.value, core.target.value, core.bursts.value = 0, size, size // 64
    clock.Clock(core.clk, 14, "ns").start()
    await triggers.ClockCycles(core.clk, 2)
    memory = axi.AxiRam(axi.AxiBus.from_prefix(core, "m_axi"), core.clk, core.rst, size=2 * size)
    memory.write(0, data)
    await triggers.ClockCycles(core.clk, 2)
    core.rst.value, core.start.value = 0, 1
    start = time.perf_counter()
    await triggers.RisingEdge(core.clk)
    core.start.value = 0
    await triggers.RisingEdge(core.irq)
    seconds = time.perf_counter() - start
    assert memory.read(size, size) == data
    Path("seconds.txt").write_text(str(seconds))


if __name__ == "__main__":
    icarus = runner.get_runner("icarus")
    source = Path(__file__).with_name("axi_copy.v")
    icarus.build(sources=[source], hdl_toplevel="axi_copy", build_dir=".", timescale=("1ns", "1ps"))
    variables = {"COPY_BYTES": sys.argv[1], "COCOTB_LOG_LEVEL": "ERROR"}
    icarus.test(Path(__file__).stem, "axi_copy", extra_env=variables)
else:
    copy = cocotb.test()(_copy)
