"""`--fidelity pin`, board designs and datapaths with no cipher, through the built programs."""

import codecs

from harness import BLUR, BLUR_HOST, BURSTY, CIPHER, FAULTY, NOT_AES, ROT13, ProgramTest
from readers import Wave, column

PIN = ("--fidelity", "pin")
SLOW_BANKS = ("--set", "fpga.memory_clock=10MHz")
US = 10**6


class Jobs(ProgramTest):
    def test_pin_differs_from_cycle_only_in_its_name_and_its_wall_clock_time(self):
        reports = [self.json("compare", "--size=100kB", *fidelity) for fidelity in ((), PIN)]
        for report, fidelity in zip(reports, ("cycle", "pin"), strict=True):
            self.assertTrue(report.pop("wall_s") and report["verified"])
            self.assertEqual([each.pop("fidelity") for each in report["devices"]], [fidelity] * 2)
        self.assertEqual(*reports)

    def test_a_datapath_with_no_cipher_is_not_verified_and_needs_no_key(self):
        text = "Sphinx of black quartz, judge my vow! " * 1000
        self.write("text", text.encode())
        for fidelity in ((), PIN):
            report = self.json("run", "--design", ROT13, "--in=text", "--out=out", *fidelity)
            self.assertEqual(self.read("out").decode(), codecs.encode(text, "rot13"))
            self.assertIsNone(report["verified"])
            self.assertEqual(
                [each["rule"] for each in report["diagnostics"]], ["output-not-verified"]
            )
        report = self.json("compare", "--design", ROT13, "--size=1kB")
        verified = [each["verified"] for each in (report, *report["devices"])]
        self.assertEqual(verified, [None, None, True])

    def test_a_datapath_that_fails_or_never_answers_ends_the_run_with_the_cause(self):
        for fidelity in ((), PIN):
            for mark, cause in (
                ("dead0001", "a poisoned block"),
                ("dead0002", "$finish"),
                ("dead0003", "Assertion failed"),
                ("dead0004", "in_ready_o has been low"),
            ):
                self.write("in", bytes.fromhex(mark) + bytes(1 << 20))
                job = ("run", "--design", NOT_AES, "--in=in", "--out=out", *CIPHER, *fidelity)
                self.assert_failure(self.rc1000(*job), cause)
            result = self.rc1000("run", "--design", BURSTY, "--size=48", *fidelity)
            self.assert_failure(result, "lane 0 holds 3 of its blocks")
        self.assertEqual(self.files(), ["in"])

    def test_run_rejects_a_board_design_with_a_custom_protocol(self):
        for design in (BLUR, FAULTY):
            result = self.rc1000("run", "--design", design)
            self.assert_failure(result, "needs a host program of its own")


class Recordings(ProgramTest):
    def blur(self, settings="", **files):
        variables = {f"RC1000_{kind.upper()}": name for kind, name in files.items()}
        self.succeed(BLUR, program=BLUR_HOST, env={"RC1000_SET": settings, **variables})

    def test_the_trace_of_a_pin_run_has_the_times_of_a_cycle_run_and_names_the_bottleneck(self):
        for settings, bottleneck in (((), "design"), (SLOW_BANKS, "banks")):
            for name, fidelity in (("cycle.db", ()), ("pin.db", PIN)):
                self.succeed("run", "--size=64KiB", "--trace", name, *settings, *fidelity)
            cycle, pin = (self.json("trace", "summary", name) for name in ("cycle.db", "pin.db"))
            self.assertIn("simulation.fidelity=pin", pin["command"])
            [cycle], [pin] = cycle["devices"], pin["devices"]
            for actual, expected in zip(pin["phases"], cycle["phases"], strict=True):
                for field in ("name", "time_ps", "bytes"):
                    self.assertEqual(actual[field], expected[field])
            self.assertEqual(pin["phases"][1]["bottleneck"], bottleneck)
            banks = [each for each in cycle["resources"] if "bank" in each["component"]]
            self.assertEqual(pin["resources"][-5:-1], banks)

    def test_a_byte_can_be_followed_through_a_pin_run(self):
        self.succeed("run", "--size=4KiB", "--trace=run.db", "--trace-detail", *PIN)
        [journey] = self.json("trace", "list", "run.db", "--follow=0x456")["journeys"]
        steps = [(each["kind"], each["name"], each["action"]) for each in journey["transactions"]]
        self.assertIn(("work", "work", None), steps)
        accesses = [(name, action) for kind, name, action in steps if kind == "sram"]
        self.assertEqual(
            accesses, [("host", "write"), ("FPGA", "read"), ("FPGA", "write"), ("host", "read")]
        )

    def test_a_board_designs_work_and_signals_are_recorded(self):
        self.blur(trace="run.db", wave="run.fst")
        query = "SELECT bytes FROM transactions WHERE kind = 'work' ORDER BY component"
        self.assertEqual(column(self.folder / "run.db", query), [38 * 12, 36 * 10])
        self.assertEqual(self.json("trace", "summary", "run.db")["devices"][0]["model"], "blur")

        wave = Wave(self.folder / "run.fst")
        for port, clock in (("mclk_i", "memory_clock"), ("vclk_i", "core_clock")):
            self.assertEqual(wave.times(f"blur.{port}", 1), wave.times(f"fpga.{clock}", 1)[1:])
        [(start, end)] = wave.spans("blur.state_q", 2)
        self.assertAlmostEqual(end - start, 38 * 12 * US / 33, delta=1)
        self.assertEqual(wave.spans("bank0.access", 3), [(start, end)])
        edges = set(wave.times("blur.mclk_i", 1))
        for pin in ("bank_gnt_i", "control_valid_i", "control_data_i", "status_ready_i"):
            self.assertLessEqual({time for time, _ in wave[f"blur.{pin}"][1:]}, edges, pin)
        released = wave.times("blur.rst_ni", 1)[0]
        self.assertEqual(wave.times("fpga.configured", 1), [released])
        self.assertEqual(sum(edge <= released for edge in wave.times("blur.mclk_i", 1)), 16)

    def test_a_program_may_narrow_the_waveform_to_a_design_that_it_loads_at_run_time(self):
        variables = {"RC1000_WAVE": "run.vcd", "RC1000_SET": "wave.scope=blur.x_q blurr"}
        result = self.rc1000(BLUR, program=BLUR_HOST, env=variables)
        self.assert_one_line(result, 0, '"blurr", which matches no signal')
        self.assertEqual(list(Wave(self.folder / "run.vcd").changes), ["node0.board.fpga.blur.x_q"])

    def assert_part_of(self, whole, name):
        part = Wave(self.folder / name)
        cut = whole.cut(part.start, part.end)
        # The address and data signals are undefined between accesses.
        paths = [path for path in cut if not path.endswith((".address", ".data"))]
        self.assertEqual([path for path in paths if part.changes[path] != cut[path]], [])
        return part

    def test_a_window_or_a_trigger_shows_just_what_the_whole_waveform_has(self):
        self.blur(wave="whole.fst")
        whole = Wave(self.folder / "whole.fst")
        [(start, _)] = whole.spans("blur.state_q", 2)
        for settings, first in (
            (f"wave.window={start + 3 * US + 1}ps+2us", start + 3 * US + 1),
            (f"wave.window={start - 20 * US}ps+25us", start - 20 * US),
            ("wave.trigger=lane1-start,wave.before=9us,wave.after=4us", start - 9 * US),
            ("wave.trigger=interrupt,wave.before=5us", whole.times("plx.interrupt", 1)[0] - 5 * US),
        ):
            with self.subTest(settings):
                self.blur(settings, wave="part.fst")
                self.assertEqual(self.assert_part_of(whole, "part.fst").start, first)

        job = ("run", "--size=512", *PIN)
        self.succeed(*job, "--wave=whole.fst")
        self.succeed(*job, "--wave=part.fst", "--wave-trigger=lane-start", "--wave-after=3us")
        part = self.assert_part_of(Wave(self.folder / "whole.fst"), "part.fst")
        self.assertGreater(len(part["u_datapath.g_lane[0].u_core.state_q"]), 100)

    def test_a_failure_at_the_pins_triggers_a_waveform_of_what_led_to_it(self):
        self.write("in", bytes(16000) + bytes.fromhex("dead0001"))
        recording = ("--wave=run.fst", "--wave-trigger=diagnostic")
        self.rc1000("run", "--design", NOT_AES, "--in=in", *CIPHER, *PIN, *recording)
        wave = Wave(self.folder / "run.fst")
        self.assertEqual(wave["u_datapath.mark"][-1][1], 0xDEAD0001)
        self.assertAlmostEqual(len(wave.times("shell_top.mclk_i", 1)), 2 * 33, delta=2)
