"""Memories' files, final blocks, warnings, loops and unusual signals in a user's RTL."""

from harness import ROOT, ProgramTest
from readers import Wave, column
from test_verilator import DESIGNS, VerilateTest

ROM, WARN, OSCILLATE, LOOP, UNFINISHED, MISSING_FILE, LOG = range(1, 8)  # as in language.sv
FIDELITIES = ("--fidelity=cycle", "--fidelity=pin")
LINES = (ROOT / "tests/rtl/language.sv").read_text().splitlines()

# A datapath of two lanes, whose wide ports have every kind of packed type.
PACKED_PORTS = """
typedef struct packed {logic [63:0] a; logic [1:0][31:0] b;} block_t;
typedef union packed {logic [127:0] bits; block_t fields;} either_t;
typedef enum logic [1:0] {Short, Long} size_e;
module scheduling (
    input clk_i, rst_ni, key_valid_i, input size_e key_size_i, input either_t [1:0] key_i,
    input [1:0] counter_load_i, in_valid_i, out_ready_i, input block_t [1:0] counter_i,
    input [0:255] in_data_i, output key_ready_o, idle_o, output [1:0] in_ready_o, out_valid_o,
    output [0:-1][126:-1] out_data_o);
endmodule
"""


def location_of(text):
    return f"language.sv:{next(n for n, line in enumerate(LINES, 1) if text in line)}"


class Language(ProgramTest):
    def run_on(self, *blocks_and_options):
        blocks = [word for word in blocks_and_options if isinstance(word, tuple)]
        options = [word for word in blocks_and_options if isinstance(word, str)]
        self.write("in", b"".join(bytes([kind, *[0] * 14, value]) for kind, value in blocks))
        return self.rc1000(
            "run", f"--design={DESIGNS}/language.so", "--in=in", "--out=out", *options
        )

    def rom(self, fidelity):
        result = self.run_on(*((ROM, word) for word in range(4)), fidelity)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.read("out")[15::16].hex()

    def test_a_memory_file_is_embedded_and_one_in_the_working_directory_takes_precedence(self):
        for fidelity in FIDELITIES:
            self.assertEqual(self.rom(fidelity), "deadbeef")
        for text in (
            "01\n02\n03\n04",
            "\ufeff01\r\n02\r\n03 // three\r\n04",
            "// ROM\r01 02\r03 04",
        ):
            self.write("language.hex", text.encode())
            self.assertEqual(self.rom(FIDELITIES[0]), "01020304")

    def test_a_memory_file_that_is_missing_or_wrong_is_a_fault_that_names_it(self):
        self.assert_failure(self.run_on((MISSING_FILE, 0)), "cannot read missing.hex: No such file")
        for text, message in (
            (b"01\nqq\n", "language.hex:2: $readmem: qq is not hexadecimal"),
            (b"01\r\n02 /* three\r\n03 04", "language.hex:2: $readmem: this comment is never"),
            (b"", "finds no data in language.hex"),
            (b"// 01 02 03 04\n", "finds no data in language.hex"),
        ):
            self.write("language.hex", text)
            self.assert_failure(self.run_on((ROM, 0)), message)
        (self.folder / "language.hex").unlink()
        (self.folder / "language.hex").mkdir()
        self.assert_failure(self.run_on((ROM, 0)), "language.hex: it is a folder")

    def test_a_memory_file_that_is_short_or_too_wide_gives_a_warning(self):
        for text, warning in (
            (b"01 02", b"has 2 of the memory's 4 words"),
            (
                b"01\n1_02 03 04",
                b"1_02 is truncated to the memory's 8 bits [design-warning, language.hex:2]",
            ),
            (b"@0 01 0_0f2", None),
        ):
            self.write("language.hex", text)
            result = self.run_on((ROM, 0))
            self.assertEqual((result.returncode, self.read("out")[15]), (0, 1))
            self.assertEqual(
                result.stderr.count(b"[design-warning"), 1 if warning else 0, result.stderr
            )
            self.assertIn(warning or b"", result.stderr)

    def test_final_blocks_run_once_and_their_errors_fail_the_run(self):
        for fidelity in FIDELITIES:
            triggered = ("--wave=run.fst", "--wave-trigger=lane-start")
            result = self.run_on((ROM, 0), (ROM, 1), fidelity, *triggered)
            self.assertEqual((result.returncode, result.stderr.count(b"final: 2 blocks\n")), (0, 1))
            (self.folder / "out").unlink()
            result = self.run_on((UNFINISHED, 0), fidelity)
            self.assert_failure(result, location_of("$error"))
            self.assertIn(b"the scoreboard is not empty", result.stderr)
            self.assertNotIn("out", self.files())

    def test_the_replica_for_a_waveform_trigger_writes_no_file_and_runs_no_command(self):
        for fidelity in FIDELITIES:
            self.write("log.txt", b"")
            self.run_on((LOG, 7), fidelity, "--wave=run.fst", "--wave-trigger=lane-start")
            self.assertEqual(self.read("log.txt"), b"7\nrun\n")

    def test_a_warning_is_a_diagnostic_with_its_line_and_its_time(self):
        times = set()
        for fidelity in FIDELITIES:
            result = self.run_on((WARN, 7), fidelity, "--trace=run.db")
            self.assertEqual(result.returncode, 0)
            self.assertIn(
                f"block 7 is odd [design-warning, {location_of('$warn')}]", result.stderr.decode()
            )
            query = "SELECT start_ps FROM transactions WHERE name = 'design-warning'"
            times.add(round(*column(self.folder / "run.db", query), -3))
        self.assertEqual(len(times), 1)

    def test_a_combinational_loop_is_named_by_its_signals_and_its_line(self):
        for fidelity in FIDELITIES:
            result = self.run_on((OSCILLATE, 1), fidelity)
            self.assert_failure(result, "a combinational loop does not settle: language.")
            self.assertRegex(result.stderr.decode(), rf"valid.*{location_of('assign valid')}\b")

    def test_an_endless_loop_is_stopped_and_located_and_leaves_a_waveform(self):
        self.assertEqual(self.run_on((LOOP, 254)).returncode, 0)
        for fidelity in FIDELITIES:
            result = self.run_on(
                (ROM, 3), (LOOP, 255), fidelity, "--wave=run.fst", "--wave-scope=nibble_q"
            )
            self.assert_failure(
                result, f"one clock edge, because the loop at {location_of('step++')} has"
            )
            self.assertTrue(Wave(self.folder / "run.fst").times("nibble_q", 3))

    def test_a_waveform_has_memories_reals_and_every_name_with_its_declared_range(self):
        for name in ("run.fst", "run.vcd"):
            self.run_on((ROM, 1), (ROM, 0x23), f"--wave={name}", "--wave-trigger=lane-start")
            wave = Wave(self.folder / name)
            for signal, value, declared in (
                ("memory_q[99]", 0x23, "[7:0]"),
                ("_underscore_q", 0x23, "[7:0]"),
                ("\\odd.name", 0x23, "[7:0]"),
                ("wide_q", (ROM << 120 | 0x23) << 896, "[1023:0]"),
                ("nibble_q", 3, "[7:4]"),
                ("ascending_q", 0x23, "[0:7]"),
                ("gain_q", 0.5, ""),
            ):
                self.assertEqual(wave.at(f"language.{signal}", wave.end), value, signal)
                self.assertEqual(wave.ranges[f"node0.board.fpga.language.{signal}"], declared)


class Building(VerilateTest):
    def test_a_shipped_module_replaces_a_missing_one_only_on_request(self):
        logic = "logic [7:0] out; aes_sbox u_sbox (.data_i(8'd1), .data_o(out));"
        with self.assertRaisesRegex(AssertionError, r"no source defines the module\s+aes_sbox"):
            self.verilate(logic)
        self.assertTrue(self.verilate(logic, shipped_rtl=True).exists())

    def test_a_port_may_have_any_packed_type_of_the_right_width(self):
        self.assertIn(
            "#define RC1000_THIS_LANES 2\n", self.verilate(source=PACKED_PORTS).read_text()
        )
        with self.assertRaisesRegex(AssertionError, "scheduling.counter_i has a width of 254"):
            self.verilate(source=PACKED_PORTS.replace("[63:0] a", "[62:0] a").replace("127", "126"))
        with self.assertRaisesRegex(AssertionError, "key_size_i does not have a packed type"):
            self.verilate(source=PACKED_PORTS.replace("input size_e", "input real"))

    def test_control_characters_in_strings_do_not_prevent_reading_the_ports(self):
        logic = r'localparam string Text = "\033[0m \377 \" \\ <&>"; initial $display(Text);'
        self.assertIn("#define RC1000_THIS_LANES 1\n", self.verilate(logic).read_text())

    def test_a_memory_that_is_too_large_for_a_waveform_is_named(self):
        self.verilate(
            "logic [7:0] big[20000]; always @(posedge clk_i) "
            "begin big[in_data_i[14:0]] <= 1; $display(big[key_i[14:0]]); end"
        )
        self.assertRegex(self.read("messages").decode(), "leave out .*scheduling.big")
