"""`rc1000 design build` on projects as people have them, and its cache."""

import os
import re
import shutil
import sys

from harness import (
    BUILD,
    NO_LEAK_CHECK,
    PYTHON_PACKAGE,
    ROOT,
    SANITIZER_PRELOAD,
    ProgramTest,
    blocks_of,
    slow,
)
from readers import Wave

TOP = """`include "offset.vh"
module top (input logic clk, rst, input logic [7:0] x, output logic [31:0] sum, calls, q, rom_word);
  import "DPI-C" function int tripled(input int value);
  import "DPI-C" function int count_call();
  logic [7:0] rom[2];
  logic [3:0] narrow;
  int extra = 0;
  initial begin
    void'($value$plusargs("extra=%d", extra));
    $readmemh("rom.hex", rom);
  end
  assign narrow = x;
  assign rom_word = 32'(rom[1]) + 32'(narrow);
  assign sum = tripled(32'(x)) + `OFFSET + `LISTED + numbers::Four + extra;
  always @(posedge clk) if (rst) calls <= 0; else if (x == 9 && calls == 0) calls <= count_call();
  always_ff @(posedge clk) begin
    if (x == 200)
      q <= 1;
  end
  nine: cover property (@(posedge clk) $rose(x == 9));
  never: cover property (@(posedge clk) x == 77);
  helper u_helper ();
endmodule
"""
PROJECT = {
    "my rtl/top.sv": TOP,
    "my rtl/numbers.sv": "package numbers; localparam int Four = 4; endpackage\n",
    "lib/helper.v": "`timescale 1ns/1ns\nmodule helper; endmodule\n",
    "inc/offset.vh": "`define OFFSET 100\n",
    "rom.hex": "01 02\n",
    "c/model.c": '#include "factor.h"\nint tripled(int value) { return FACTOR * value; }\n',
    "c/factor.h": "#define FACTOR 3\n",
    "c/calls.cpp": "int count_call() { static int calls; return ++calls; }\n",
    "lists/all.f": "\ufeff// comment\r\n+incdir+inc+. +define+LISTED=1+UNUSED\r\n"
    "-F more.f # too\r\n"
    '/* "c/gone.c" */ $C_FOLDER/model.c c\\calls.cpp\r\n',
    "lists/more.f": '"../my rtl/top.sv" "../my rtl/numbers.sv"\n-y ../lib +libext+.v\n',
    "waivers.vlt": '`verilator_config\nlint_off -rule WIDTH -file "my rtl/top.sv"\n',
}
DRIVER = """import sys, rc1000
with rc1000.Machine() as machine, rc1000.Board(machine) as board:
    for _ in range(2):
        board.load("top.so")
        board.set_port("x", 9)
        print(*(board.get_port(name) for name in ("sum", "calls", "rom_word")))
"""

# Each pair of words becomes their sum. The streams have only TVALID and TDATA.
PAIRS = """module pairs (input clk, input rst_n, input s_tvalid, input [15:0] s_tdata,
              output reg m_tvalid, output reg [15:0] m_tdata);
  reg odd;
  always @(posedge clk) begin
    m_tvalid <= rst_n && s_tvalid && odd;
    if (s_tvalid) m_tdata <= odd ? m_tdata + s_tdata : s_tdata;
    odd <= rst_n && odd != s_tvalid;
  end
endmodule
"""

MIXED = """library ieee; use ieee.std_logic_1164.all; use ieee.std_logic_unsigned.all;
entity Mixed is
  generic (STEP : integer := 1);
  port (PCLK, PSEL, PENABLE, PWRITE : in std_logic; PADDR : in std_logic_vector(3 downto 2);
        PWDATA : in std_logic_vector(7 downto 0); PRDATA, reg : out std_logic_vector(7 downto 0));
end;
architecture rtl of Mixed is
  component lookup port (clk : in std_logic; address : in std_logic_vector(1 downto 0);
                        data : out std_logic_vector(7 downto 0)); end component;
begin
  process (PCLK) begin
    if rising_edge(PCLK) and PSEL = '1' and PENABLE = '1' and PWRITE = '1' then
      reg <= PWDATA + STEP;
    end if;
  end process;
  u : lookup port map (PCLK, PADDR, PRDATA);
end;
"""
# A write starts a countdown, whose last 16 cycles are a pulse.
PINS = """module pins (input pclk, psel, penable, pwrite, input [31:0] pwdata, output [31:0] prdata,
    input pull, inout sda, inout [3:0] gpio, output seen, irq, input s_tvalid, input [7:0] s_tdata);
  reg [31:0] count = 0;
  assign {prdata, seen, irq} = {count, sda, count != 0 && count <= 16};
  assign sda = pull ? 1'b0 : 1'bz;
  assign gpio[0] = pull ? 1'b0 : 1'bz;
  always @(posedge pclk) count <= psel && penable && pwrite ? pwdata : count - 32'(count != 0);
endmodule
"""
POLLING = """    board.load("top.so")
    for pull in (0, 1):
        board.set_port("pull", pull)
        print(*map(board.get_port, ("sda", "seen", "gpio")))
    for count in range(200, 300):
        board.write32(0, count)
        while board.read32(0):
            pass
        board.wait_irq(0)
    board.upload(0x1FFFFF, b"x")
    try:
        board.send(b"y")
    except rc1000.BusyError:
        print("refused")
"""
FROM_FILE = """use std.textio.all;
entity rom is port (clk : in bit; word : out bit_vector(7 downto 0)); end;
architecture rtl of rom is
  impure function first_word return bit_vector is
    file words : text open read_mode is "words" & ".txt";
    variable row : line;
    variable result : bit_vector(7 downto 0);
  begin readline(words, row); read(row, result); return result; end;
  constant FIRST : bit_vector(7 downto 0) := first_word;
begin word <= FIRST; end;
"""
LOOKUP = """module lookup (input clk, input [1:0] address, output [7:0] data);
  wire buffered;
  BUFG u_buffer (.I(clk), .O(buffered));
  RAMB4_S8 #(.INIT_00(256'h44332211)) u_ram (
      .CLK(buffered), .EN(1'b1), .WE(1'b0), .RST(1'b0), .ADDR({7'd0, address}),
      .DI(8'd0), .DO(data));
endmodule
"""


class Projects(ProgramTest):
    def save(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            self.write(name, text.encode())

    def build(self, *arguments, **variables):
        env = {"C_FOLDER": "c", "PYTHONPATH": str(ROOT / "build/python")} | variables
        return self.rc1000("design", "build", *arguments, env=env)

    def python(self, code, settings="", **variables):
        env = PYTHON_PACKAGE | {"RC1000_SET": settings} | variables
        result = self.rc1000("-B", "-c", code, program=sys.executable, env=env)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode(), result.stderr.decode()

    def test_a_project_with_lists_dpi_plusargs_waivers_and_coverage(self):
        self.save(PROJECT)
        command = ("-f", "lists/all.f", "waivers.vlt", "--top=top", "--out=top.so", "-DLISTED=20")
        result = self.build(*command, "--coverage")
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        settings = "fpga.plusargs=+extra=1000 verbose,fpga.coverage=c.info,wave.trigger=diagnostic"
        output, errors = self.python(DRIVER, settings, RC1000_WAVE="w.fst")
        # Each load, and the waveform's replica, has its own copy of the C code's variables.
        self.assertEqual(output, f"{27 + 100 + 20 + 4 + 1000} 1 11\n" * 2)
        self.assertIn("cover never at top.sv:21 was hit 0 times\n", errors)
        self.assertIn("cover nine at top.sv:20 was hit 2 times\n", errors)

        [record] = [part for part in self.read("c.info").decode().split("SF:") if "top.sv" in part]
        self.assertTrue(record.startswith(f"{self.folder.resolve()}/my rtl/top.sv\n"), record)
        self.assertIn("\nDA:18,0\n", record)
        self.assertRegex(record, r"\nDA:16,[1-9]")
        self.assertRegex(record, r"\nBRDA:2,0,\d+,[1-9](.|\n)*\nend_of_record")
        self.assertNotIn("rc1000_", self.read("c.info").decode())

    def build_rot13(self, old, new, *sources):
        source = (ROOT / "sw/examples/rot13/rot13.sv").read_text()
        self.save({"rot13.sv": source.replace(old, new)})
        result = self.build("rot13.sv", *sources, "--top=rot13", "--out=rot13.so")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_exit_in_dpi_code_closes_the_recording(self):
        self.save({"check.c": "#include <stdlib.h>\nvoid check(int n) { if (n == 300) exit(3); }"})
        logic = """import "DPI-C" function void check(input int n);
          int blocks_q = 0;
          always @(posedge clk_i) if (in_valid_i[0] && in_ready_o[0]) begin
            check(blocks_q);
            blocks_q <= blocks_q + 1;
          end
        endmodule"""
        self.build_rot13("endmodule", logic, "check.c")
        job = ("run", "--design=rot13.so", "--size=64KiB", "--trace=t.db", "--wave=w.fst")
        self.assertEqual(self.rc1000(*job, env=NO_LEAK_CHECK).returncode, 3)
        summary = self.json("trace", "summary", "t.db")
        self.assertEqual(summary["state"], "failed")
        self.assertIn("exit() was called", summary["failure"])
        self.assertEqual(Wave(self.folder / "w.fst")["blocks_q"][-1][1], 300)

    def test_a_datapath_that_waits_for_a_key_is_told_how_to_get_one(self):
        self.build_rot13("= ~out_valid_o | out_ready_i", "= {Lanes{key_valid_i}}")
        result = self.rc1000("run", "--design=rot13.so", "--size=1KiB")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, rb"in_ready_o has been low.*No key was loaded.*--cipher")

    def test_the_cache_is_used_until_any_input_changes(self):
        self.save(PROJECT)
        log = self.folder / "compiler.log"
        self.write("c++", f'#!/bin/sh\necho >>"{log}"\nexec c++ "$@" -O0\n'.encode())
        (self.folder / "c++").chmod(0o755)
        variables = {"CXX": f'"{self.folder}/c++"', "XDG_CACHE_HOME": str(self.folder / "cache")}

        def compiles(*options, status=0):
            log.unlink(missing_ok=True)
            result = self.build("lists/all.f", "--top=top", "--out=top.so", *options, **variables)
            self.assertEqual(result.returncode, status, result.stderr)
            self.messages = result.stderr.decode() + result.stdout.decode()
            return log.exists()

        self.assertTrue(compiles())
        first = self.messages
        self.assertRegex(
            first, r"\A%Warning-WIDTH\w*: lists/../my rtl/top.sv:12:.*\nLint warnings: 1"
        )
        os.utime(self.folder / "rom.hex")
        self.assertFalse(compiles())
        self.assertEqual((self.messages, self.python(DRIVER)[0][:9]), (first, "132 1 11\n"))

        self.save({"c/factor.h": "#define FACTOR 4\n"})
        self.assertTrue(compiles())
        self.save({"rom.hex": "01 03\n"})
        self.assertTrue(compiles())
        (self.folder / "rom.hex").rename(self.folder / "inc/kept.hex")
        self.assertEqual(self.python(DRIVER)[0][:9], "141 1 12\n")
        (self.folder / "inc/kept.hex").rename(self.folder / "rom.hex")

        # These fail before the compiler runs, which a cached result would hide.
        for name in ("inc/offset.vh", "lib/helper.v", "inc/helper.sv", "lists/more.f"):
            self.save({name: "`error\n"})
            compiles(status=2)
            (self.folder / name).unlink()
            self.save({name: PROJECT[name]} if name in PROJECT else {})
        compiles("-DLISTED=(", status=2)
        self.assertFalse(compiles())
        os.utime(self.folder / "c++")
        self.write("c++", b"#!/bin/sh\nexit 1\n")
        compiles(status=1)

    def test_an_error_names_the_users_line_first_and_no_folder_of_ours(self):
        for files, arguments, message in (
            ({"a.v": "module a (input clk);\n  gone u ();\nendmodule\n"}, ["a.v"],
             "a.v:2:3: no source defines the module gone"),
            ({"a.v": '\n`include "gone.vh"\n'}, ["a.v"], "a.v:2:10: Cannot find include file"),
            ({"a.sv": "typedef struct {logic x;} t;\nmodule a (output t q); endmodule"}, ["a.sv"],
             "a.q does not have a packed type"),
            ({"a.v": "module a (input clk); endmodule\nmodule shell_fifo; endmodule"}, ["a.v"],
             "the board's own RTL also has a module shell_fifo"),
            ({"a.f": "\n\ngone.v"}, ["a.f"], "a.f:3: there is no file gone.v"),
            ({"a.f": "-f a.f"}, ["a.f"], "the file list a.f includes itself"),
            ({"a.f": "$UNSET/a.v"}, ["a.f"], "a.f:1: the environment variable UNSET is not set"),
            ({"a.f": "--exe"}, ["a.f"], "a.f:1: a file list cannot have the option --exe"),
            ({"a.v": "module a (input clk); endmodule", "a.rdl": "addrmap"},
             ["a.v", "--registers=a.rdl"], "--registers describes a slave, and a has none"),
        ):  # fmt: skip
            with self.subTest(message):
                self.save(files)
                result = self.build(*arguments, "--top=a", "--out=a.so")
                self.assertEqual(result.returncode, 2)
                self.assertTrue(
                    result.stderr.decode().startswith(f"%Error: {message}"), result.stderr
                )
                self.assertLess(result.stderr.count(b"\n"), 6, result.stderr)
                self.assertNotRegex(result.stderr.decode(), rf"link\d|{re.escape(str(BUILD))}")

    def test_streams_with_no_ready_last_or_keep(self):
        self.save({"pairs.v": PAIRS, "pairs.f": "pairs.v"})
        self.assertIn(
            b"no TREADY, no TLAST", self.build("pairs.f", "--top=pairs", "--out=p.so").stdout
        )
        result = self.build("pairs.f", "--top=pairs", "--out=pairs.v")
        self.assertEqual((result.returncode, self.read("pairs.v")), (2, PAIRS.encode()))

        data = os.urandom(300_000)
        words = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
        sums = (sum(words[at : at + 2]) % 65536 for at in range(0, len(words), 2))
        self.write("in", data)
        job = ("run", "--design=p.so", "--in=in", "--out=out")
        [device] = self.json(*job, "--set=fpga.core_clock=5MHz")["devices"]
        self.assertEqual(self.read("out"), b"".join(one.to_bytes(2, "little") for one in sums))
        self.assertEqual((device["limit"], device["design_cycles"] // 100), ("design", 1500))
        self.assertAlmostEqual(device["total_s"], 150_000 / 5e6, delta=0.003)
        self.write("in", b"odd")
        self.assert_one_line(self.rc1000(*job), 2, "must be a multiple of 2 bytes, not 3")

    def test_vhdl_with_verilog_and_virtex_primitives(self):
        self.save({"mixed.vhd": MIXED, "lookup.v": LOOKUP})
        result = self.build("mixed.vhd", "lookup.v", "--top=mixed", "-GSTEP=5", "--out=top.so")
        self.assertEqual(result.returncode, 0, result.stderr)
        code = DRIVER.partition("    for")[0] + (
            "    board.load('top.so'); board.write32(0, 7)\n"
            "    print(board.get_port('reg'), [board.read32(4 * n) for n in range(4)])"
        )
        self.assertEqual(self.python(code)[0], f"12 {[0x11, 0x22, 0x33, 0x44]}\n")

    def test_inout_pins_are_pulled_up_and_long_pulses_survive_polling(self):
        self.save({"pins.v": PINS})
        result = self.build("pins.v", "--top=pins", "--out=top.so")
        self.assertIn(b"Pulled up   sda, gpio[4]", result.stdout, result.stderr)
        code = DRIVER.partition("    for")[0] + POLLING
        self.assertEqual(self.python(code)[0], "1 1 15\n0 0 14\nrefused\n")

    def test_a_change_to_a_file_that_vhdl_reads_is_in_the_next_build(self):
        self.save({"rom.vhd": FROM_FILE})
        code = DRIVER.partition("    for")[0]
        code += "    board.load('rom.so'); print(board.get_port('word'))"
        for word in (5, 130):
            self.save({"words.txt": f"{word:08b}\n"})
            result = self.build("rom.vhd", "--top=rom", "--out=rom.so")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertEqual(self.python(code)[0], f"{word}\n")

    @slow
    def test_synth_counts_the_bridges_apart_from_the_core(self):
        self.save({"mixed.vhd": MIXED, "lookup.v": LOOKUP})
        self.build("mixed.vhd", "lookup.v", "--top=mixed", "--out=top.so")
        every_bus = BUILD / "tests/rtl/verilators/every_bus.so"
        for design, block_rams in (("top.so", 1), (every_bus, None)):
            whole, core = self.json("synth", design)["parts"][:2]
            self.assertGreater(whole["flip_flops"], core["flip_flops"] + 50)
            self.assertIn(block_rams, (core["block_rams"], None))

    def test_the_tutorial(self):
        shutil.copytree(ROOT / "sw/examples/timer", self.folder, dirs_exist_ok=True)
        self.write("test_timer.py", blocks_of("docs/buses.md", "python")[0].encode())
        wheel = next((ROOT / "build/wheels").glob("pytest-*.whl"))
        packages = [PYTHON_PACKAGE["PYTHONPATH"], *map(str, wheel.parent.glob("*-none-any.whl"))]
        variables = {
            "PYTHONPATH": ":".join(packages),
            "RC1000_PREFIX": str(BUILD),
            **SANITIZER_PRELOAD,
        }
        self.follow(
            (ROOT / "docs/buses.md").read_text(),
            PKG_CONFIG_PATH=f"{BUILD}/lib/pkgconfig",
            PYTHONDONTWRITEBYTECODE="1",
            **variables,
        )
        code = DRIVER.partition("    for")[0] + "    board.load('timer.so'); board.write32(4, 2)"
        result = self.rc1000("-B", "-c", code, program=sys.executable, env=variables)
        self.assertRegex(result.stderr.decode(), r"STATUS.RUNNING, which is read-only .*<string>:3")
        self.assertRegex(self.succeed("trace", "summary", "run.db").stdout.decode(), "design")
