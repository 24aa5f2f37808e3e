"""The Verilog that is translated from VHDL behaves as GHDL's own simulation of the VHDL does."""

import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "cmake/package"))

from rc1000_verilate.vhdl import translate
from rc1000_verilate.workspace import DesignError, Workspace

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
# Each statement assigns the byte y in a clocked process. s and t are a and b as signed numbers.
STATEMENTS = [
    *(f'y <= unsigned(s {op} (t or x"01"));' for op in ("/", "mod", "rem")),
    *(f'y <= a {op} (b or x"01");' for op in ("/", "mod", "rem", "+", "-", "nand", "xnor")),
    *(f"y <= unsigned(to_signed(to_integer(s) {op}, 8));" for op in ("/ 4", "mod 8", "mod (-5)")),
    *(f"y <= unsigned({f}(s, n));" for f in ("shift_left", "shift_right")),
    *(f"y <= {f}(a, n);" for f in ("shift_left", "shift_right", "rotate_left", "rotate_right")),
    *(f"y <= unsigned({f}(s, t)) xor {f}(a, b);" for f in ("minimum", "maximum")),
    "y <= a; if a < b or a >= 200 then y <= b; end if;",
    "y <= a; if a < 256 and 300 /= a and s > -200 and a(2 downto 0) < n then y <= b; end if;",
    *(f"y <= a; if s {op} t or s {op} -3 then y <= b; end if;" for op in ("<", "<=", ">", ">=")),
    'y <= "000" & rotate_left(a(4 downto 0), n);',
    "y <= unsigned(abs s) xor unsigned(-t);",
    "y <= unsigned(resize(s * t, 8));",
    "y <= unsigned(resize(s(0 downto 0), 8));",
    "y <= (0 => and a, 1 => or b, others => '0');",
    'case n is when 1 => y <= a; when 2 | 7 => y <= x"11"; when others => y <= b; end case;',
    'case n is when 1 => y <= a; when 2 => y <= b; when others => y <= x"5a"; end case;',
    "case n is when 1 => y <= a; when 2 => y <= b; when others => null; end case;",
    "y <= a; y(n mod 8) <= b(to_integer(a(2 downto 0)));",
    "y <= wide(n + 7 downto n);",
    "y <= a(3 downto 0) & none & b(3 downto 0);",
    "ram(n) <= a; y <= ram(to_integer(b(3 downto 0)));",
    "y <= rom(n);",
    "y <= y + fixed; assert a = 0 severity note;",
    "y <= a; if is_x(std_logic_vector(a)) then y <= b; end if;",
    "y <= resize(a * b, 8) xor unsigned(to_signed(to_integer(s) * 3 / 4, 8));",
]
OPERATORS = """{ieee}entity dut is port (clk : in std_logic; a, b : in unsigned(7 downto 0);
  q : out unsigned({high} downto 0)); end;
architecture rtl of dut is
  type bytes is array (0 to 15) of unsigned(7 downto 0);
  constant rom : bytes := (2 => x"33", 9 => x"c4", others => x"01");
  signal ram : bytes := (1 => x"11", others => x"22");
  signal s, t : signed(7 downto 0);
  signal n : natural range 0 to 15;
  signal wide : unsigned(39 downto 0);
  signal none : unsigned(-1 downto 0);
  signal fixed : unsigned(7 downto 0) := x"07";
begin
  s <= signed(a); t <= signed(b); n <= to_integer(b(7 downto 4));
  wide <= x"123456789a" when a(0) = '1' else a & b & a & b & a;
  {blocks}
end;
"""
BLOCK = """b{i} : block signal y : unsigned(7 downto 0) := x"05"; begin
  process (clk) begin if rising_edge(clk) then {statement} end if; end process;
  q({i} * 8 + 7 downto {i} * 8) <= y; end block;
"""
ADDER = f"""{IEEE}entity Adder is
  generic (Width : positive := 4; Step : integer := 1; Invert : boolean := false;
           Mask : unsigned(Width - 1 downto 0) := (others => '0'); Mode : string := "add");
  port (Y : out unsigned(Width - 1 downto 0); A : in unsigned(Width - 1 downto 0));
end;
architecture rtl of adder is
  signal sum : unsigned(Width - 1 downto 0);
begin
  sum <= unsigned(signed(a) + step) xor mask when mode = "add" else a;
  y <= not sum when invert else sum;
end;
"""


@unittest.skipUnless(shutil.which("ghdl"), "GHDL is not installed")
class VhdlTranslationTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="my vhdl ")))

    def run_tool(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def translate(self, top, sources, parameters=()):
        for name, text in sources.items():
            (self.folder / name).write_bytes(text.encode("latin-1"))
        vhdl, verilog = (
            [self.folder / n for n in sources if n.endswith(s)] for s in (".vhd", ".v")
        )
        result = translate(vhdl, verilog, top, list(parameters), Workspace(self.folder / "out"))
        self.files = [str(file.relative_to(self.folder)) for file in (*result.files, *verilog)]
        return result

    def lint(self, top):
        self.run_tool("verilator", "--lint-only", "--no-timing", "--top-module", top, *self.files)

    def simulate(self, bench):
        (self.folder / "bench.v").write_text(f"module bench; {bench} endmodule")
        self.run_tool("iverilog", "-g2012", "-s", "bench", "-o", "bench", "bench.v", *self.files)
        return self.run_tool("vvp", "-n", "bench").split()

    def test_operators_and_storage_match_the_simulation_of_the_vhdl(self):
        high, generator = 8 * len(STATEMENTS) - 1, random.Random(1)
        inputs = [(1, 1), (128, 255), (0, 128)]
        inputs += [(generator.randrange(256), generator.randrange(256)) for _ in range(200)]
        blocks = "".join(BLOCK.format(i=i, statement=s) for i, s in enumerate(STATEMENTS))
        self.translate("dut", {"dut.vhd": OPERATORS.format(ieee=IEEE, high=high, blocks=blocks)})
        self.lint("dut")
        steps = "\n".join(f"step({a}, {b});" for a, b in inputs)
        (self.folder / "bench.vhd").write_text(f"""{IEEE}use std.textio.all; entity bench is end;
            architecture test of bench is signal clk : std_logic := '0';
              signal a, b : unsigned(7 downto 0) := x"01"; signal q : unsigned({high} downto 0);
            begin u : entity work.dut port map (clk, a, b, q);
              process procedure step(x, y : natural) is begin
                b <= to_unsigned(y, 8); wait for 1 ns; a <= to_unsigned(x, 8); wait for 1 ns;
                clk <= '1'; wait for 1 ns; clk <= '0'; write(output, to_hstring(q) & LF); end;
              begin {steps} wait; end process; end;""")
        self.run_tool("ghdl", "-a", "--std=08", "dut.vhd", "bench.vhd")
        output = self.run_tool("ghdl", "--elab-run", "--std=08", "bench", "--ieee-asserts=disable")
        expected = [line.lower() for line in output.splitlines() if "assertion" not in line]
        actual = self.simulate(f"""reg clk = 0; reg [7:0] a, b; wire [{high}:0] q;
            dut u(clk, a, b, q);
            task step(input [7:0] x, y);
              b = y; #1 a = x; #1 clk = 1; #1 clk = 0; $display("%h", q); endtask
            initial begin {steps} end""")
        self.assertEqual(len(expected), len(inputs))
        for i, statement in enumerate(reversed(STATEMENTS)):
            with self.subTest(statement):
                ours, theirs = ([q[2 * i : 2 * i + 2] for q in run] for run in (actual, expected))
                self.assertEqual(ours[:40], theirs[:40])
                self.assertTrue(ours == theirs)

    def test_a_wide_constant_keeps_its_top_word(self):
        values = {64: 0x3FF << 52, 96: 1 << 64, 512: 1 << 511, 128: 0, 40: 0xFF << 32}
        ports = "; ".join(f"q{bits} : out unsigned({bits - 1} downto 0)" for bits in values)
        body = "".join(f'q{bits} <= x"{value:0{bits // 4}x}";' for bits, value in values.items())
        source = f"{IEEE}entity k is port ({ports}); end; architecture a of k is begin {body} end;"
        self.translate("k", {"k.vhd": source})
        prints = "".join(f'$display("%h", u.q{bits});' for bits in values)
        output = self.simulate(f"k u(); initial begin #1 {prints} end")
        self.assertEqual([int(word, 16) for word in output], list(values.values()))

    def test_a_ghdl_with_that_fault_is_rejected_if_it_cannot_be_corrected(self):
        (self.folder / "ghdl").write_text("#!/bin/sh\n")
        (self.folder / "ghdl").chmod(0o755)
        with (
            mock.patch.dict("os.environ", PATH=str(self.folder)),
            self.assertRaisesRegex(DesignError, "into zero; install a later version"),
        ):
            self.translate("adder", {"adder.vhd": ADDER})

    def test_generics_of_the_top_take_values_in_the_users_notation(self):
        parameters = ["WIDTH=0x8", "step=-3", "invert=true", "mask=8'h0f", 'mode="add"']
        result = self.translate("ADDER", {"adder.vhd": ADDER}, parameters)
        self.assertEqual((result.top, result.parameters), ("Adder", []))
        bench = 'wire [7:0] y; Adder u(.A(8\'d50), .Y(y)); initial #1 $display("%d", y);'
        self.assertEqual(self.simulate(bench), [str(255 - ((50 - 3) ^ 15))])

    def test_vhdl_93_with_keywords_records_and_libraries_is_accepted_in_any_order(self):
        top = """\xef\xbb\xbf-- caf\xe9 \x85\r\nlibrary ieee, mine; use ieee.std_logic_1164.all;\r
            use ieee.std_logic_unsigned.all; use mine.types.all;
            entity module is port (input : in pair; output, do : out std_logic_vector(3 downto 0));
            end; architecture rtl of module is
              signal reg, int_byte, default : std_logic_vector(3 downto 0) := "0001";
            begin int : entity mine.wire port map (input.a, reg);
              int_byte <= input.b; output <= reg + int_byte; do <= default; end;"""
        wire = f"""{IEEE}entity wire is port (logic : in std_logic_vector(3 downto 0);
            byte : out std_logic_vector(3 downto 0)); end;
            architecture rtl of wire is begin byte <= not logic; end;"""
        types = f"""{IEEE}package types is
            type pair is record a, b : std_logic_vector(3 downto 0); end record; end;"""
        self.translate("module", {"top.vhd": top, "wire.vhd": wire, "types.vhd": types})
        self.lint("module")
        bench = r"""wire [3:0] y, z;
            \module  u(.input_a(4'd12), .input_b(4'd2), .\output (y), .\do (z));
            initial #1 $display("%d %d", y, z);"""
        self.assertEqual(self.simulate(bench), [str(15 - 12 + 2), "1"])

    def test_each_instance_in_verilog_gets_its_own_generics(self):
        top = """module top #(parameter N = 2) (output [7:0] x, output [3:0] y, z);
            adder #(.WIDTH(2 * N), .STEP(-2)) first(.a(8'd100), .y(x));
            adder #(4, 3, 1) second(y, 4'd1);
            adder third(.a(4'd1), .y(z)); endmodule"""
        result = self.translate("top", {"adder.vhd": ADDER, "top.v": top}, ["N=4"])
        self.assertEqual(result.parameters, ["N=4"])
        bench = """wire [7:0] x; wire [3:0] y, z; top #(4) u(x, y, z);
            initial #1 $display("%d %d %d", x, y, z);"""
        self.assertEqual(self.simulate(bench), ["98", str(15 - (1 + 3)), "2"])
        self.files.append("-GN=4")
        self.lint("top")
        self.files[-1] = "-GN=3"
        with self.assertRaisesRegex(AssertionError, "top.v:2:.*use literal values"):
            self.lint("top")

    def test_a_component_is_bound_to_a_verilog_module_in_any_letter_case(self):
        top = f"""{IEEE}entity top is port (y : out signed(7 downto 0)); end;
            architecture rtl of top is component halve generic (value : integer);
              port (result : out signed(7 downto 0)); end component;
            begin u : halve generic map (-6) port map (y); end;"""
        halve = """module Halve #(parameter VALUE = 0) (output [7:0] Result);
            assign Result = VALUE < 0 ? VALUE / 2 : 0; endmodule"""
        self.translate("top", {"top.vhd": top, "halve.v": halve})
        bench = 'wire signed [7:0] y; top u(y); initial #1 $display("%d", y);'
        self.assertEqual(self.simulate(bench), ["-3"])

    def test_an_error_starts_with_the_users_file_and_line(self):
        checked = ADDER.replace(
            "begin", 'begin assert width < 9 report "too wide" severity failure;'
        )
        for source, parameters, message in (
            (ADDER.replace("not sum", "not total"), [], r'11:\d+: no declaration for "total"'),
            (ADDER, ["depth=3"], "2:1: Adder has no generic depth"),
            (ADDER, ["step=1.5"], "2:1: step=1.5 is not an integer"),
            (ADDER, ["mask=16"], "2:1: mask=16 does not fit in 4 bits"),
            (checked, ["width=9"], r"9:\d+: .*too wide"),
        ):
            pattern = f"^%Error: {self.folder}/adder.vhd:{message}"
            with self.subTest(message), self.assertRaisesRegex(DesignError, pattern):
                self.translate("adder", {"adder.vhd": source}, parameters)

    def test_a_latch_holds_its_value_or_is_rejected_by_name(self):
        source = f"""{IEEE}entity dut is port (g, d : in std_logic; q : out std_logic); end;
            architecture rtl of dut is signal held : std_logic; begin %s end;"""
        bench = """reg g = 1, d = 1; dut u(g, d, q);
            initial begin #1 g = 0; #1 d = 0; #1 $display(q); g = 1; #1 $display(q); end"""
        self.translate("dut", {"dut.vhd": source % "q <= d when g = '1';"})
        self.assertEqual(self.simulate(bench), ["1", "0"])
        try:
            self.translate("dut", {"dut.vhd": source % "held <= d when g = '1'; q <= held;"})
        except DesignError as error:  # GHDL 2.0
            self.assertRegex(str(error), "dut.vhd:3:.*the latch held")
        else:
            self.assertEqual(self.simulate(bench), ["1", "0"])

    def test_a_missing_ghdl_is_reported_with_its_package(self):
        with mock.patch.dict("os.environ", PATH=""):
            self.assertRaisesRegex(
                DesignError, "package ghdl", self.translate, "adder", {"adder.vhd": ADDER}
            )


if __name__ == "__main__":
    unittest.main()
