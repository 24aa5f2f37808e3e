"""`rc1000 replay`, `trace history`, and waveforms that a condition triggers."""

import os

from harness import BUILD, CIPHER, LESSON_3, NOT_AES, PROGRAM, ROOT, ProgramTest
from readers import Wave, column

DRIVERS = BUILD / "sw/examples/drivers"
LESSON_6 = DRIVERS / "6_chain_with_a_handler"


class ReplayTest(ProgramTest):
    def record(self, program, *arguments, settings="", **options):
        env = {"RC1000_TRACE": "t.db", "RC1000_SET": settings}
        return self.rc1000(*arguments, program=program, env=env, **options)

    def replay(self, *arguments, status=0, **options):
        before = self.read("t.db")
        result = self.rc1000("replay", "t.db", *arguments, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(self.read("t.db"), before)
        return (result.stdout + result.stderr).decode(errors="replace")


class Replay(ReplayTest):
    def test_a_run_with_faults_repeats_with_more_detail_and_a_waveform(self):
        self.succeed("run", "--size=64KiB", "--set=fault.master_abort=10%", "--trace=t.db")
        around = ("--wave-around=fault-injected-1us", "--wave-before=1us", "--wave-after=2us")
        text = self.replay("--trace=d.db", "--trace-detail", "--wave=w.fst", *around)
        self.assertIn("the replay matches t.db", text)
        first = "SELECT min(start_ps) FROM transactions WHERE kind = '{}'"
        (fault,) = column(self.folder / "t.db", first.format("diagnostic"))
        self.assertIsNotNone(column(self.folder / "d.db", first.format("burst"))[0])
        wave = Wave(self.folder / "w.fst")
        self.assertEqual((wave.start, wave.end), (fault - 2_000_000, fault + 1_000_000))

    def test_a_program_repeats_with_its_settings_and_its_status_whatever_the_environment(self):
        self.record(DRIVERS / "mistakes/channel-busy", settings="pci.clock=20MHz")
        text = self.replay(status=1, env={"RC1000_SET": "host.call_time=1us"})
        self.assertRegex(text, "(?s)channel-busy.*the replay matches")
        self.assertEqual(self.files(), ["t.db"])

    def test_a_changed_input_program_design_or_setting_is_located(self):
        data = os.urandom(20000)
        self.write("same", data)
        self.write("other", data[:9999] + bytes([data[9999] ^ 1]) + data[10000:])
        self.record(LESSON_6, input=data)
        self.assertIn("matches", self.replay("--input=same"))
        self.assertRegex(
            self.replay("--input=other", status=1),
            r"diverges from t.db at [0-9.]+us\nBy the end of rc1000_read\(\) at .*other data",
        )
        other_program = self.replay("--", LESSON_3, status=1)
        self.assertRegex(other_program, r"diverges .*\n.*\nRecorded .*\nReplayed ")
        self.assertIn(
            "diverges", self.replay("--input=same", f"--set=fpga.design={NOT_AES}", status=1)
        )
        self.assertIn("did not open that machine", self.replay("--", "true", status=1))

    def test_arguments_and_keys_must_be_given_again(self):
        self.record(DRIVERS / "mistakes/leak", "fixed")
        self.assertIn("give the command again", self.replay(status=2))
        self.assertIn("matches", self.replay("--", DRIVERS / "mistakes/leak", "fixed"))
        self.succeed("run", "--size=1KiB", *CIPHER, "--trace=t.db")
        self.assertIn("give that again after --", self.replay(status=2))
        self.assertIn("matches", self.replay("--", PROGRAM, "run", "--size=1KiB", *CIPHER))
        query = "SELECT count(*) FROM transactions WHERE details LIKE '%checksum%'"
        self.assertEqual(column(self.folder / "t.db", query), [0])

    def test_gdb_stops_at_the_time_with_the_programs_call_on_the_stack(self):
        self.record(DRIVERS / "mistakes/timeout")
        query = "SELECT start_ps FROM transactions WHERE kind = 'diagnostic'"
        time = (column(self.folder / "t.db", query)[0] - 5_000_000) // 1000 / 1000
        text = self.replay("--break-at=timeout-5us", input=b"call rc1000_dump()\n")
        self.assertIn(f"The machine at {time:.3f}us", text)
        self.assertRegex(text, "(?s)rc1000_on_break.*rc1000_irq_wait_at.* main")
        for when in ("timeout", "timeout-1us"):
            self.assertIn("the replay matches", self.replay(f"--break-at={when}", input=b"quit\n"))
        self.assertRegex(self.replay("--gdb", input=b""), 'rc1000_on_finding .*"timeout"')

    def test_bad_input_is_rejected(self):
        self.record(DRIVERS / "mistakes/timeout")
        for option, text in (
            ("--break-at=5s", "after the run's end"),
            ("--break-at=5", "needs a unit"),
            ("--break-at=timout", "did you mean timeout"),
            ("--break-at=timeout#9", "#1 to #1"),
            ("--wave-around=1us", "needs --wave"),
            ("--trace=t.db", "t.db"),
        ):
            self.assertIn(text, self.replay(option, status=2))


class History(ReplayTest):
    def changes(self, name, trace="t.db"):
        changes = self.json("trace", "history", trace, name)["changes"]
        self.assertEqual(changes, sorted(changes, key=lambda change: change["time_ps"]))
        return [(c["kind"], c["before"], c["after"], c["thread"], c["line"]) for c in changes]

    def test_each_change_has_its_thread_and_its_line(self):
        source = "mistakes/unlocked-read-modify-write"
        lines = (ROOT / f"sw/examples/drivers/{source}.c").read_text().splitlines()

        def line_of(text):
            return next(number for number, line in enumerate(lines, 1) if text in line)

        self.record(DRIVERS / source)
        self.assertEqual(
            self.changes("intcsr.dma0_enable"),
            [
                ("write", 0, 1, "main", line_of("enable_interrupts")),
                ("write", 1, 0, "handler", line_of("& ~PLX9080")),
            ],
        )
        self.assertEqual(
            self.changes("DMACSR0.START"), [("command", None, 1, "main", line_of("start_dma"))]
        )
        self.assertEqual([change[:3] for change in self.changes("INTCSR.DMA0")], [("read", 0, 1)])
        for name, text in (("INTCRS", "did you mean INTCSR"), ("INTCSR.DMA", "INTCSR.DMA0")):
            self.assert_one_line(self.rc1000("trace", "history", "t.db", name), 2, text)

    def test_a_trace_of_the_first_release_has_a_history(self):
        (old, *_) = sorted((ROOT / "tests/released").rglob("*.db"))
        self.assertEqual(self.changes("INTCSR.PCI_ENABLE", old)[0][2], 1)


class Conditions(ReplayTest):
    def check(self, signal, typed, value, *options):
        """The trigger fires when a complete waveform first shows the value."""
        run = ("run", "--size=256", "--set=fpga.configuration_time=1us")
        self.succeed(*run, "--wave=all.fst", f"--wave-scope={signal}")
        whole = Wave(self.folder / "all.fst")
        since = 120_000_000 if options else 0
        times = [
            max(time, since)
            for path, changes in whole.changes.items()
            if path.endswith("." + signal)
            for (time, shown), (end, _) in zip(changes, [*changes[1:], (whole.end, 0)], strict=True)
            if shown == value and end > since
        ]
        trigger = (f"--wave-trigger={signal}=={typed}", "--wave-before=1us", "--wave-after=2us")
        self.succeed(*run, "--wave=w.fst", "--wave-scope=pci", *trigger, *options)
        wave = Wave(self.folder / "w.fst")
        self.assertEqual((wave.start, wave.end), (min(times) - 1_000_000, min(times) + 2_000_000))

    def test_a_condition_on_the_rtl_or_on_a_model_fires_at_its_first_time(self):
        self.check("round_q", "4'd7", 7)
        self.check("lane2.blocks_written", "0x3", 3)
        self.check("bank1.owner", "FPGA", 2)
        self.assertIn("dma0.state==upload", (ROOT / "docs/waveforms.md").read_text())
        self.succeed("run", "--size=16", "--wave=w.fst", "--wave-trigger=dma0.state==upload")
        self.check("plx.interrupt", "0", 0, "--wave-window=120us..")

    def test_a_condition_that_can_never_hold_is_rejected(self):
        for trigger, text in (
            ("roud_q==1", "did you mean round_q"),
            ("round_q==16", "a 4-bit number"),
            ("bank0.owner==fgpa", "did you mean FPGA"),
            ("round_q=1", "SIGNAL==VALUE"),
            ("round_q==0x", "does not end in a number"),
        ):
            result = self.rc1000("run", "--size=16", "--wave=w.fst", f"--wave-trigger={trigger}")
            self.assert_one_line(result, 2, text)
            self.assertEqual(self.files(), [])
