"""The base class of the tests that run the RTL through Icarus and Yosys."""

import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
RTL = HERE.parents[1] / "rtl"


class ToolTest(unittest.TestCase):
    """Each test works on a copy of the RTL folders in PARTS, into which it may inject a bug."""

    PARTS = ()

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        files = [file for part in self.PARTS for file in (RTL / part).glob("*.*v*")]
        self.sources = sorted(file.name for file in files if file.suffix != ".svh")
        for file in [*files, *HERE.glob("*.sv")]:
            (self.folder / file.name).write_text(file.read_text())

    def inject_bug(self, name, right, wrong):
        text = (self.folder / name).read_text()
        self.assertEqual(text.count(right), 1, right)
        (self.folder / name).write_text(text.replace(right, wrong))

    def tool(self, *command):
        result = subprocess.run(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        return result.returncode, result.stdout

    def succeed(self, *command):
        status, output = self.tool(*command)
        self.assertEqual(status, 0, output[-3000:])
        return output

    def assert_no_latch_and_no_loop(self, top, arguments, then=""):
        self.succeed(
            "yosys",
            "-p",
            f"read_verilog -sv -defer {' '.join(arguments)}; hierarchy -top {top}; "
            "setattr -mod -unset keep_hierarchy; proc; flatten; "
            f"select -assert-none t:$*latch* t:$sr; check -assert; {then}",
        )
