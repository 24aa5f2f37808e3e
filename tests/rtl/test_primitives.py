"""The Virtex-E primitives in Icarus, beside Yosys's models of them, and in synthesis."""

import json
import re
import sys
from collections import Counter

from tools import RTL, ToolTest

sys.path.insert(0, str(RTL.parent / "cmake/package"))
from rc1000_verilate.primitives import verilog_for_synthesis

# The inputs that a simpler primitive lacks, and their inactive levels.
INACTIVE = {"CE": 1, "GE": 1, "CLR": 0, "PRE": 0, "R": 0, "S": 0}
CLOCKS = ("C", "CLK", "WCLK", "G")
DESIGN = """
module BUFG (output O, input I); assign O = I; endmodule
module rc1000_fpga (input pad, input [8:0] a, output [7:0] data, output [5:0] q);
  wire in, clk;
  BUFG u_buffer (in, pad);
  CLKDLL #(.CLKDV_DIVIDE(2.5)) u_dll (.CLKIN(in), .CLKFB(in), .RST(1'b0), .CLKDV(clk));
  RAMB4_S8 u_ram (.CLK(clk), .EN(a[0]), .WE(a[1]), .RST(a[2]), .ADDR(a), .DI(a[7:0]), .DO(data));
  defparam u_ram.INIT_00 = 256'h1234;
  SRL16E u_shift (q[0], a[0], a[1], a[2], a[3], a[4], clk, a[5]);
  RAM16X1D u_dual (q[1], q[2], a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], clk, a[0]);
  FDRE u_reset (q[3], clk, a[0], a[1], a[2]);
  FDCE u_clear (q[4], clk, a[0], a[1], a[2]);
  LUT2 #(4'h6) u_lut (q[5], a[0], a[1]);
endmodule
"""


def reference_for(name):
    """Returns the most general cell of the primitive's kind, which Yosys may have a model of."""
    for pattern, general in (
        ("^FD(C|P|CP)?E?(?=_1|$)", "FDCPE"),
        ("^FD(RS|R|S)E?", "FDRSE"),
        ("^LD.*", "LDCE"),
        ("_[LD]$", ""),
        ("^BUFGP", "BUFG"),
    ):
        name = re.sub(pattern, general, name)
    return name


class Primitives(ToolTest):
    PARTS = ("primitives",)

    def bench(self, **parameters):
        options = [f"-Pprimitives_bench.{name}={value}" for name, value in parameters.items()]
        top = ("-sprimitives_bench", "primitives_bench.sv")
        self.succeed("iverilog", "-g2012", "-obench", *options, *top, *self.sources)
        return self.tool("vvp", "-n", "bench")[1]

    def test_the_dll_and_the_block_ram_behave_as_documented(self):
        for divide in (1.5, 2, 2.5, 3, 16):
            self.assertIn("passed", self.bench(Divide=divide))

    def test_a_dll_that_cannot_be_simulated_is_an_error(self):
        self.assertIn("CLKDV_DIVIDE must be", self.bench(Divide=6))
        self.assertIn("CLK2X of another DLL", self.bench(Cascade=1))

    def differences_from_yosys(self):
        """Returns the primitives that Yosys has no model of, and those whose outputs differed."""
        log = self.succeed("yosys", "-p", "read_verilog -defer +/xilinx/cells_sim.v")
        with open(re.search(r"input from `(.*)' to AST", log)[1]) as file:
            models = re.sub(r"\bmodule (\w+)", r"module yosys_\1", file.read())
        ours = "".join((self.folder / name).read_text() for name in self.sources)
        header = r"^module ([A-Z]\w+) (?:#\((.*)\) )?\(\s*output wire (.*), input wire (.*)\);"
        skipped, instances, checks = set(), "", ""
        for name, parameters, outputs, inputs in re.findall(header, ours, re.MULTILINE):
            reference = reference_for(name)
            model = re.search(rf"module yosys_{reference}\b.*?endmodule", models, re.DOTALL)
            if not model:
                skipped.add(name)
                continue
            # An input has the same stimulus wherever it appears. Clocks change at other times.
            ports = {p: "clk" if p in CLOCKS else f"in_{p}" for p in inputs.split(", ")}
            tied = {p: f"1'b{v}" for p, v in INACTIVE.items() if re.search(rf"\b{p}\b", model[0])}
            names = re.findall(r"INIT\w*", parameters)
            values = ", ".join(f".{p}({0x6B2D_C5A7 * (n + 1)})" for n, p in enumerate(names))
            values = f"#({values})" if values else ""
            outputs = outputs.split(", ")
            theirs = outputs if reference.startswith("MULT") else [o.lstrip("L") for o in outputs]
            for module, prefix, pins, connections in (
                (name, "ours", outputs, ports),
                (f"yosys_{reference}", "theirs", theirs, tied | ports),
            ):
                connections = connections | {pin: f"{prefix}_{name}_{pin}" for pin in pins}
                text = ", ".join(f".{pin}({net})" for pin, net in connections.items())
                instances += f"{module} {values} {prefix}_{name} ({text});\n"
            for our, their in zip(outputs, theirs, strict=True):
                checks += f'if (ours_{name}_{our} !== theirs_{name}_{their}) $display("{name}");\n'
        inputs = ", ".join(sorted(set(re.findall(r"\bin_\w+", instances))))
        (self.folder / "compare.v").write_text(f"""{models}
            module compare;
              reg clk, {inputs};
              {instances}
              initial begin
                {{{inputs}}} = 0;
                #1 clk = 0;
                repeat (1000) begin
                  #1 {{{inputs}}} = {{$random, $random}};
                  #1 {checks} clk = !clk;
                  #1 {checks}
                end
              end
            endmodule""")
        self.succeed("iverilog", "-g2012", "-scompare", "-obench", "compare.v", *self.sources)
        return skipped, set(self.succeed("vvp", "-n", "bench").split())

    def test_random_inputs_give_the_outputs_of_the_models_in_yosys(self):
        skipped, different = self.differences_from_yosys()
        self.assertEqual(skipped, {"BUF", "SRL16_1", "SRL16E_1"})
        self.assertEqual(different, set())

    def test_the_comparison_detects_a_set_that_needs_the_clock_enable(self):
        self.inject_bug("registers.sv", "if (set_i)", "if (set_i && enable_i)")
        self.assertEqual(self.differences_from_yosys()[1], {"FDSE", "FDSE_1", "FDRSE", "FDRSE_1"})

    def test_synthesis_gets_nothing_for_a_name_that_is_not_an_instance_or_is_defined(self):
        verilog = 'module FD; wire GND; m u (GND, "LD u ("); endmodule module m; FD u (); endmodule'
        self.assertEqual(verilog_for_synthesis(RTL, verilog), "")

    def test_the_script_of_synth_keeps_one_cell_for_each_resource(self):
        source = (RTL.parent / "sw/explore/yosys.cpp").read_text()
        script = "".join(re.findall('"(.*)"', re.search('kYosysScript =(.*?");', source, re.S)[1]))
        (self.folder / "design.sv").write_text(DESIGN + verilog_for_synthesis(RTL, DESIGN))
        self.succeed("yosys", "-fverilog -sv -defer", "-p", script.format("xcve", ""), "design.sv")
        top = json.loads((self.folder / "netlist.json").read_text())["modules"]["rc1000_fpga"]
        types = (re.search(r"rc1000_\w+|^FD|^\w+", c["type"])[0] for c in top["cells"].values())
        once = ("rc1000_dll", "rc1000_block_ram", "rc1000_shift_register", "rc1000_lut")
        self.assertEqual(Counter(types), Counter(once) + Counter(rc1000_lut_ram=2, FD=2))
