"""A fast mock of Yosys, for tests that need known areas.

A datapath is a chain of LUTs, a hundred for each round that it unrolls, and one more for each lane.
"""

import json
import re
import sys
from pathlib import Path


def lut(source, target):
    return {
        "type": "LUT1",
        "connections": {"I0": [source], "O": [target]},
        "port_directions": {"I0": "input", "O": "output"},
    }


def wrapper(module):
    return {"ports": {}, "cells": {"u": {"type": module, "connections": {}}}}


def parameter(verilog, name):
    found = re.search(rf"aes_family +#\(.*\.{name}\((\d+)\)", verilog)
    return int(found[1]) if found else 1


def main():
    verilog = Path(sys.argv[-1]).read_text()
    luts = 100 * parameter(verilog, "Unrolling") + parameter(verilog, "Replication")
    cells = {f"lut{n}": lut(n, n + 1) for n in range(luts)}
    if parameter(verilog, "Replication") == 2:
        cells |= {f"ram{n}": {"type": "RAMB4_S8"} for n in range(161)}
    modules = {
        "rc1000_fpga": wrapper("shell"),
        "shell": wrapper("datapath"),
        "datapath": {"ports": {}, "cells": cells},
    }
    Path(sys.argv[-2].split()[-1]).write_text(json.dumps({"modules": modules}))


main()
