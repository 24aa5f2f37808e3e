"""`rc1000 design build` and rc1000_add_design(), tested as a user runs them."""

import os
import re
import signal
import subprocess
import time

from harness import BUILD, CIPHER, PROGRAM, ROOT, ProgramTest, blocks_of, openssl, slow

EXAMPLES = ROOT / "sw/examples"
BLUR = (EXAMPLES / "blur/blur.v").read_text()
ROT13 = (EXAMPLES / "rot13/rot13.sv").read_text()

# Old-style ports, delays, and names that are keywords in SystemVerilog.
OLD_VERILOG = """`timescale 1ns / 100ps
`include "beside.vh"
`include "apart.vh"
module old (clk_i, rst_ni, key_valid_i, key_ready_o, key_size_i, key_i, counter_load_i, counter_i,
            in_valid_i, in_ready_o, in_data_i, out_valid_o, out_ready_i, out_data_o, idle_o, led);
  parameter ADDEND = 0;
  parameter GREETING = "";
  input clk_i, rst_ni, key_valid_i, counter_load_i, in_valid_i, out_ready_i;
  input [1:0] key_size_i;
  input [255:0] key_i;
  input [127:0] counter_i, in_data_i;
  output key_ready_o, in_ready_o, out_valid_o, idle_o, led;
  output [127:0] out_data_o;
  reg bit;
  reg [127:0] final;
  wire [3:0] narrow = in_data_i[7:0];
  assign {key_ready_o, idle_o, led} = 3'b111;
  assign {in_ready_o, out_valid_o, out_data_o} = {!bit, bit, final};
  initial $display("%0s", GREETING);
  always @(posedge clk_i) begin
    bit <= #1 rst_ni && (bit ? !out_ready_i : in_valid_i);
    if (!bit) final <= #1 in_data_i + ADDEND + `BESIDE + `APART + `DEFINED;
  end
endmodule
"""

# A block passes through 100 registers, one every PACE clocks, and two numbers are added to it.
DELAY_LINE = """`include "datapath.svh"
module CIPHER #(parameter PACE = 1, parameter [63:0] HEX = 0, parameter [63:0] DECIMAL = 0) (
    input clk_i, rst_ni, key_valid_i, counter_load_i, in_valid_i, out_ready_i,
    input [1:0] key_size_i, input [255:0] key_i, input [127:0] counter_i, in_data_i,
    output key_ready_o, in_ready_o, out_valid_o, idle_o, output [127:0] out_data_o);
  logic [127:0] stages[100];
  logic [1:0] state;  // one-hot
  logic false_idle;
  int clocks;
  assign {key_ready_o, in_ready_o, out_valid_o} = {1'b1, state[0], state[1] && clocks == 100*PACE};
  assign {idle_o, out_data_o} = {state[0] || false_idle, stages[99] + {HEX, DECIMAL}};
  always_ff @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) state <= `WAITING;
    else unique case (1'b1)
      state[0]: if (in_valid_i) state <= 2'b10;
      state[1]: if (out_valid_o && out_ready_i) state <= `WAITING;
    endcase
  always_ff @(posedge clk_i) begin
    if (state[0]) {stages[0], false_idle} <= {in_data_i, in_data_i[1]};
    if (state[0]) clocks <= in_data_i[1] ? 100 * PACE - 1 : 0;
    else if (!out_valid_o) clocks <= clocks + 1;
    if (clocks % PACE == 0) for (int i = 1; i < 100; i++) stages[i] <= stages[i-1];
  end
endmodule
"""


class DesignBuild(ProgramTest):
    def build(self, *arguments, **options):
        return self.rc1000("design", "build", *arguments, **options)

    def install(self):
        self.shell(
            'cmake --install "$BUILD" --prefix "$PWD/first" && mv first "a copy"', BUILD=str(BUILD)
        )
        return self.folder / "a copy"

    def test_the_tutorial_works_from_an_installed_copy_that_has_been_moved(self):
        # pkg-config's output is split at spaces, so only its path goes through a link.
        prefix = self.install()
        link = self.folder.parent / self.folder.name.replace(" ", "-")
        link.symlink_to(prefix)
        self.addCleanup(link.unlink)
        self.shell('cp "$FROM"/share/rc1000/examples/{blur,rot13}/* .', FROM=str(prefix))
        self.follow(
            (ROOT / "docs/design-tutorial.md").read_text(),
            PATH=f"{prefix}/bin:{os.environ['PATH']}",
            PKG_CONFIG_PATH=f"{link}/lib/pkgconfig",
        )

    def test_a_cmake_project_builds_designs_and_builds_them_again_when_an_include_changes(self):
        prefix = self.install()
        self.shell('cp -r "$FROM/share/rc1000/examples" mine', FROM=str(prefix))
        self.write("mine/blur/answer.vh", b"`define ANSWER 8'd1\n")
        answering = BLUR.replace("status_data_o = 8'd1", "status_data_o = `ANSWER")
        self.write("mine/blur/blur.v", f'`include "answer.vh"\n{answering}'.encode())
        build = "cmake --build mine/build -j2 -t design_blur blur_host"
        self.shell(
            f'cmake -S mine -B mine/build -G Ninja -DCMAKE_PREFIX_PATH="$PWD/a copy"; {build}'
        )
        self.assertIn("456 pixels", self.shell("mine/build/blur/blur_host mine/build/blur.so"))
        self.assertIn("no work to do", self.shell(build))

        self.write("mine/blur/answer.vh", b"`define ANSWER 8'd2\n")
        self.shell(build)
        result = self.rc1000("mine/build/blur.so", program="mine/build/blur/blur_host")
        self.assert_one_line(result, 1, "the design's status is 2")

    def test_training_runs_the_command_on_an_instrumented_design_and_keeps_the_results(self):
        self.write("sepia.v", (EXAMPLES / "sepia/sepia.v").read_bytes())
        self.shell(blocks_of("docs/designs.md")[0])
        self.assertNotIn(b".gcda", self.read("sepia.so"))
        self.succeed("design", "build", "sepia.v", "--top=sepia", "--out=plain.so")
        reports = [
            self.json("run", f"--design=./{name}.so", "--size=64KiB", f"--out={name}.out")
            for name in ("sepia", "plain")
        ]
        self.assertEqual(reports[0]["simulated_s"], reports[1]["simulated_s"])
        self.assertEqual(self.read("sepia.out"), self.read("plain.out"))

    @slow
    def test_a_training_command_that_fails_or_loads_nothing_is_an_error(self):
        for command, text in (("echo why; false", b"why\n%Error"), ("true", b"did not load")):
            source = (EXAMPLES / "sepia/sepia.v", "--top=sepia", "--out=sepia.so")
            result = self.build(*source, f"--train={command}")
            self.assertEqual(result.returncode, 2)
            self.assertIn(text, result.stderr)
            self.assertFalse((self.folder / "sepia.so").exists())

    def test_old_verilog_saved_on_windows_in_unusual_paths_builds_and_its_warnings_are_shown(self):
        home, apart = "my $HOME; [v2] #1", 'déjà "vu"'
        for name, text in (
            (f"{home}/old $one.v", OLD_VERILOG),
            (f"{home}/beside.vh", "`define BESIDE 1\n"),
            (f"{apart}/apart.vh", "`define APART 2\n"),
        ):
            (self.folder / name).parent.mkdir(exist_ok=True)
            self.write(name, text.replace("\n", "\r\n").encode("utf-8-sig"))
        description = 'adds; "${x}" $<1:y> ]=] \\n é ]'
        result = self.build(
            *(f"{home}/old $one.v", "--top", "old", "--out", "old", "-I", apart, "-DDEFINED=4"),
            *("-G", "ADDEND = 0x10", "--parameter", 'GREETING="Hello, board"'),
            *("--rated-clock", "50 mhz", "--description", description),
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        place = re.escape(f"{home}/old $one.v:16:")
        self.assertRegex(result.stderr.decode(), f"%Warning-WIDTH(TRUNC)?: {place}")
        self.assertIn(b"old.led is no port of a datapath", result.stderr)
        self.assertIn(b"--design ./old", result.stdout)
        [properties] = self.json("designs", "--design", "./old")["designs"]
        self.assertEqual(
            properties,
            {"name": "old", "kind": "datapath", "cipher": "none", "lanes": 1, "key_bits": []}
            | {"rated_clock_hz": 50_000_000, "description": description},
        )
        for fidelity in ("cycle", "pin"):
            job = ("--design", "./old", "--fidelity", fidelity, "--in", "-", "--out", "-")
            result = self.succeed("run", *job, input=bytes(32))
            self.assertEqual(result.stdout, 2 * (1 + 2 + 4 + 0x10).to_bytes(16))
            self.assertEqual(result.stderr.count(b"Hello, board\n"), 1)

    def test_a_slow_datapath_with_wide_parameters_is_the_same_at_both_fidelities(self):
        self.write("line.sv", DELAY_LINE.encode())
        self.write("datapath.svh", b"`define WAITING 2'b01\n")
        numbers = ("-GPACE=0100", "-GHEX=0x1122334455667788", "-GDECIMAL=3000000000")
        keywords = ("--top=CIPHER", "--description=SOURCES")  # of rc1000_add_design()
        result = self.build("line.sv", *keywords, "--out=line.so", "-DSYNTHESIS", *numbers)
        self.assertEqual(result.returncode, 0, result.stderr)
        [properties] = self.json("designs", "--design=line.so")["designs"]
        self.assertEqual(properties["description"], "SOURCES")
        self.write("zeros", bytes(16 * 30))
        self.write("false-idle", (2).to_bytes(16))
        job = ("run", "--design=line.so", "--set=fpga.core_clock=7MHz", "--out=out")
        for fidelity in ("--fidelity=cycle", "--fidelity=pin"):
            [device] = self.json(*job, fidelity, "--in=zeros")["devices"]
            self.assertEqual(
                self.read("out"), 30 * (0x1122334455667788 << 64 | 3 * 10**9).to_bytes(16)
            )
            self.assertAlmostEqual(device["processing_s"] * 7e6 / 30, 100 * 100, delta=3)
            result = self.rc1000(*job, fidelity, "--in=false-idle")
            self.assert_failure(result, "stopped: out_valid_o changed by itself while idle_o")

    @slow
    def test_a_datapath_that_declares_its_cipher_is_verified(self):
        sources = [*ROOT.glob("rtl/aes/*.sv"), *ROOT.glob("rtl/common/*.sv")]
        result = self.build(
            *sources,
            *("--top=aes_datapath", "-GLanes=1", "--cipher=AES", "--key-bits=128, 256"),
            *("--out=one.so", "--name=one-lane"),
        )
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        self.write("plain", bytes(range(200)))
        job = ("run", "--design=one.so", "--in=plain", "--out=secret", *CIPHER)
        report = self.json(*job, "--fidelity=pin")
        self.assertEqual((report["verified"], report["devices"][0]["model"]), (True, "one-lane"))
        self.assertEqual(self.read("secret"), openssl(bytes(range(200))))
        result = self.rc1000("run", "--design=one.so", "--key", "00" * 24)
        self.assert_one_line(result, 2, "does not take 192-bit keys")

    def test_errors_in_the_verilog_are_reported_and_the_old_file_is_kept(self):
        self.write("out.so", b"precious")
        wrong_pins = (
            BLUR.replace("[ 75:0] sram_addr_o", "[ 71:0] sram_addr_o")
            .replace("gpo_i", "gpo")
            .replace("input  wire [  3:0] bank_gnt_i", "output wire [  3:0] bank_gnt_i")
        )
        array = ROT13.replace("[        255:0] key_i", "[7:0] key_i[32]")
        for name, text, options, messages in (
            (
                "blur.v",
                wrong_pins,
                (),
                (
                    "blur.sram_addr_o has a width of 72: a board design needs `output [75:0] sram",
                    "blur has no port gpo_i: a board design needs `input gpo_i`",
                    "blur.gpo is no port of a board design",
                    "blur.bank_gnt_i has the wrong direction",
                ),
            ),
            ("rot13.sv", array, ("-GLanes=3",), ("1, 2 or 4 lanes", "key_i is an unpacked array")),
            ("blur.v", BLUR.replace("assign gpi", "assig gpi"), (), ("%Error: blur.v:68:",)),
            ("blur.v", BLUR, ("-GHEIGHT=3",), ("not found in the design: HEIGHT",)),
            ("blur.v", BLUR, ("--cipher=aes",), ("only a datapath has a cipher",)),
            ("empty.v", "module empty; endmodule", (), ("empty has no ports",)),
            ("other.v", BLUR, (), ("'other' was not found",)),
        ):
            with self.subTest(messages[0]):
                self.write(name, text.encode())
                result = self.build(name, "--top", name.split(".")[0], "--out=out.so", *options)
                self.assertEqual(result.returncode, 2, result.stderr)
                for message in messages:
                    self.assertIn(message, result.stderr.decode())
                self.assertNotIn(b"CMake", result.stderr)
                self.assertEqual(self.read("out.so"), b"precious")

    def test_bad_usage_is_rejected_in_one_line_before_any_tool_runs(self):
        self.write("blur.v", BLUR.encode())
        good = ("blur.v", "--top=blur", "--out=blur.so")
        for text, arguments in {
            "at least one source": good[1:],
            "--top must name": ("blur.v", "--out=blur.so"),
            "--out must name": good[:2],
            "--out names the source blur.v": (*good[:2], "--out=./blur.v"),
            "no/blur.so": (*good[:2], "--out=no/blur.so"),
            "gone.v cannot be read": ("gone.v", *good),
            ". is not a regular file": (".", *good),
            "not the name of a module": ("blur.v", "--top=a b", good[2]),
            "--include gone is not a folder": (*good, "-Igone"),
            "is not NAME=VALUE": (*good, "-GWIDTH"),
            "has a line break": (*good, "-DX=1\n2"),
            "did you mean aes?": (*good, "--cipher=aez"),
            "128, 192 and 256": (*good, "--key-bits=64"),
            "needs a unit": (*good, "--rated-clock=70"),
            "letters, digits": (*good, "--name=a)b"),
        }.items():
            with self.subTest(text):
                self.assert_one_line(self.build(*arguments, env={"PATH": ""}), 2, text)
        result = self.build(*good, env={"PATH": "", "CXX": "", "VERILATOR_ROOT": ""})
        self.assert_one_line(result, 1, "install the packages: python3 verilator g++")
        self.assertEqual(self.files(), ["blur.v"])

    def test_an_interrupted_build_leaves_nothing_behind(self):
        self.write("blur.v", BLUR.encode())
        command = [PROGRAM, "design", "build", "blur.v", "--top=blur", "--out=blur.so"]
        environment = {**os.environ, "TMPDIR": str(self.folder)}
        with subprocess.Popen(
            command, cwd=self.folder, env=environment, stderr=subprocess.PIPE
        ) as build:
            while build.poll() is None and not list(self.folder.glob("*/design/this_design.h")):
                time.sleep(0.05)
            build.terminate()
            self.assertEqual(build.stderr.read(), b"rc1000: interrupted\n")
        self.assertEqual((build.returncode, self.files()), (-signal.SIGTERM, ["blur.v"]))
