"""RTL with unusual clocks and resets behaves the same at `cycle` and `pin` as in Icarus."""

import re
import sys

from harness import ROOT, ProgramTest, slow
from test_verilator import ALL_MODES, DESIGNS

# The inputs change just after each rising edge, as a shell's do.
BENCH = """module bench;
  logic clk = 0;
  logic [10:0] steps[EDGES], inputs;
  int edges = 0;
  odd_clocks dut (.clk_i(clk), .rst_ni(inputs[10]), .in_valid_i(inputs[9]), .out_ready_i(inputs[8]),
                .in_data_i({120'd0, inputs[7:0]}));
  always @(posedge clk) begin
    edges++;
    inputs <= steps[edges];
  end
  initial begin
    $readmemh("steps.hex", steps);
    inputs = steps[0];
    repeat (2 * EDGES - 1) #5 clk = !clk;
  end
endmodule
"""


def edges_in(text):
    return re.findall(r"^edge (\w+) (\w+)$", text, re.MULTILINE)


class Clocking(ProgramTest):
    def check(self, source, design):
        job = ("run", f"--design={design}", "--size=2KiB", "--set=sram.access_cycles=2")
        runs = [edges_in(self.succeed(*job, *mode).stderr.decode()) for mode in ALL_MODES]
        longest = max(runs, key=len)
        self.write("steps.hex", "".join(f"{inputs}\n" for inputs, _ in longest).encode())
        self.write("bench.sv", BENCH.replace("EDGES", str(len(longest))).encode())
        reference = edges_in(self.shell(f'iverilog -g2012 -o bench bench.sv "{source}"; vvp bench'))
        self.assertEqual(len(reference), len(longest))
        for start in range(0, 32, 2):
            self.assertGreater(len({state[start : start + 2] for _, state in reference}), 8)
        for mode, run in zip(ALL_MODES, runs, strict=True):
            self.assertGreater(len(run), 0.9 * len(longest))
            for number, (actual, expected) in enumerate(zip(run, reference, strict=False)):
                self.assertEqual(actual, expected, f"{mode}, edge {number}")

    def test_every_register_agrees_at_every_edge_from_power_up(self):
        self.check(DESIGNS / "clocking.sv", DESIGNS / "clocking.so")

    @slow
    def test_every_register_agrees_in_designs_from_other_seeds(self):
        for seed in range(2, 10):
            with self.subTest(seed):
                self.shell(f'"{sys.executable}" "{ROOT}/tests/rtl/clocking.py" {seed} clocking.sv')
                self.succeed(
                    "design", "build", "clocking.sv", "--top=odd_clocks", "--out=clocking.so"
                )
                self.check("clocking.sv", "./clocking.so")
