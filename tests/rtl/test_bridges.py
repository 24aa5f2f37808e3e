"""The bridges in Icarus, from an unknown state, against the bus models of bridge_models.py."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = str(ROOT / "build/python")

ADDRESS = "valid addr:32 len:8 size:3 burst:2 id:4"
LITE = "awvalid awaddr:32 wvalid wdata:{0} wstrb:{1} bready arvalid araddr:32 rready"
LITE_BACK = "awready wready bvalid bresp:2 arready rvalid rdata:{0} rresp:2"
FULL = " ".join(channel + signal for channel in ("aw", "ar") for signal in ADDRESS.split())
FULL += " wvalid wdata:{0} wstrb:{1} wlast bready rready"
# Each bus: whether the design is its master, the master's signals, and the slave's.
BUSES = {
    "m_axi": (True, FULL, LITE_BACK + " bid:4 rid:4 rlast"),
    "m_axil": (True, LITE, LITE_BACK),
    "m_wb": (True, "cyc stb we adr:32 datwr:32 sel:4", "ack stall datrd:32"),
    "s_axi": (False, FULL, LITE_BACK + " bid:4 rid:4 rlast"),
    "s_apb": (False, "psel penable pwrite paddr:12 pwdata:32 pstrb:4", "pready prdata:32 pslverr"),
    "s_axis": (False, "tvalid tdata:{0} tkeep:{1} tlast", "tready"),
    "m_axis": (True, "tvalid tdata:{0} tkeep:{1} tlast", "tready"),
}


def module_of_ports(bits):
    ports = ["input clk"]
    for bus, (is_master, *sides) in BUSES.items():
        for is_output, signals in zip((is_master, not is_master), sides, strict=True):
            for signal in signals.format(bits, bits // 8).split():
                name, _, width = signal.partition(":")
                declared = f"[{int(width or 1) - 1}:0] {bus}_{name}"
                ports.append(f"output reg {declared} = 0" if is_output else f"input {declared}")
    return f"module ports ({', '.join(ports)});\nendmodule\n"


class SlowBridges(unittest.TestCase):
    def test_each_data_width(self):
        sys.path.append(PACKAGES)
        from cocotb_tools.check_results import get_results
        from cocotb_tools.runner import get_runner

        for bits in (8, 16, 32, 64, 512):
            with self.subTest(bits), tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                (folder / "ports.v").write_text(module_of_ports(bits))
                request = {"name": "ports", "top": "ports", "sources": ["ports.v"], "out": "out"}
                request |= {"rtl_directory": str(ROOT / "rtl"), "verilator": "verilator"}
                (folder / "request.json").write_text(json.dumps(request))
                subprocess.run(
                    [sys.executable, "-B", "-m", "rc1000_verilate", "request.json"],
                    cwd=folder,
                    env=os.environ | {"PYTHONPATH": str(ROOT / "cmake/package")},
                    stdout=subprocess.DEVNULL,
                    check=True,
                )
                runner = get_runner("icarus")
                sources = [*ROOT.glob("rtl/bridges/*.sv"), folder / "out/rc1000_top.sv"]
                sources += [
                    ROOT / f"rtl/shell/shell_{name}.sv" for name in ("fifo", "reset", "sync")
                ]
                runner.build(
                    sources=[*sources, folder / "ports.v"],
                    includes=[ROOT / "rtl/bridges"],
                    defines={"SYNTHESIS": 1},
                    hdl_toplevel="rc1000_top",
                    build_dir=folder / "icarus",
                    timescale=("1ns", "1ps"),
                )
                results = runner.test(
                    "bridge_models",
                    "rc1000_top",
                    seed=bits,
                    extra_env={"DATA_BITS": str(bits), "COCOTB_LOG_LEVEL": "ERROR"},
                )
                self.assertEqual(get_results(results), (5, 0))
