"""Traces and waveforms of runs that fail, crash, are killed or cannot write their files."""

import os
import resource
import signal
import sqlite3
import time
from contextlib import closing

from harness import BURSTY, CIPHER, DRIVER, NO_LEAK_CHECK, NOT_AES, PROGRAM, ProgramTest
from readers import Wave, column
from test_verilator import DESIGNS

BOTH = {"RC1000_TRACE": "run.db", "RC1000_WAVE": "run.fst"}


class AbnormalExits(ProgramTest):
    def summary(self, name="run.db"):
        self.assertEqual(column(self.folder / name, "PRAGMA integrity_check"), ["ok"])
        self.assertEqual(column(self.folder / name, "PRAGMA foreign_key_check"), [])
        return self.json("trace", "summary", name)

    def last_count(self):
        query = "SELECT max(value) FROM transactions WHERE name = 'rc1000_write'"
        return column(self.folder / "run.db", query)[0]

    def await_transaction(self, process, condition):
        query = f"SELECT id FROM transactions WHERE {condition}"
        while process.poll() is None:
            try:
                with closing(
                    sqlite3.connect(f"file:{self.folder}/run.db?mode=ro", uri=True)
                ) as trace:
                    if trace.execute(query).fetchone():
                        return
            except sqlite3.OperationalError:
                pass  # it is not there yet
            time.sleep(0.02)
        self.fail(process.stderr.read())

    def test_a_failed_run_leaves_both_files(self):
        result = self.rc1000(
            "run", "--design", NOT_AES, "--size=64", "--trace=run.db", "--wave=run.vcd"
        )
        self.assert_one_line(result, 1, "output-mismatch")
        summary = self.summary()
        self.assertEqual(
            (summary["state"], summary["diagnostics"][0]["name"]), ("failed", "output-mismatch")
        )
        self.assertIn("differs from OpenSSL", summary["failure"])
        self.assertTrue(Wave(self.folder / "run.vcd").times("not_aes.out_valid_o", 1))

    def test_an_interrupted_job_leaves_both_files_and_no_output(self):
        for name, number in (("run.fst", signal.SIGINT), ("run.vcd", signal.SIGTERM)):
            (self.folder / "run.db").unlink(missing_ok=True)
            narrowing = ("--wave-window=169ms+25ms", "--wave-scope=lane0,g_lane[0].u_core.round_q")
            process = self.start(
                PROGRAM, "run", "--out=out", "--trace=run.db", f"--wave={name}", *narrowing
            )
            self.await_transaction(process, "kind = 'lane'")
            process.send_signal(number)
            self.assertEqual(process.communicate()[1], b"rc1000: interrupted\n")
            self.assertEqual(process.returncode, -number)
            self.assertNotIn("out", self.files())
            self.assertIn("run.gtkw", self.files())
            summary = self.summary()
            self.assertEqual(summary["state"], "interrupted")
            self.assertIsNone(summary["devices"][0]["rate_mibps"])
            self.assertGreater(summary["devices"][0]["lanes"][0]["blocks"], 0)
            self.assertEqual(
                [call["name"] for call in summary["unfinished_calls"]],
                ["rc1000_thread_join", "rc1000_irq_sleep"],
            )
            wave = Wave(self.folder / name)
            self.assertEqual(wave.at("lane0.running", wave.end), 1)

    def test_a_job_that_waits_for_its_input_can_be_interrupted(self):
        process = self.start(
            PROGRAM, "run", "--in=-", *CIPHER, "--out=out", "--trace=run.db", "--wave=run.fst"
        )
        process.stdin.write(bytes(2**20))  # more than a pipe holds, so the job has begun to read
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(self.summary()["state"], "interrupted")
        self.assertTrue(Wave(self.folder / "run.fst").times("fpga.configured", 1))

    def test_a_run_that_is_interrupted_before_its_trigger_shows_its_last_moments(self):
        recording = ("--trace=run.db", "--wave=run.fst", "--wave-trigger=diagnostic")
        for fidelity in ("cycle", "pin") * 3:
            (self.folder / "run.db").unlink(missing_ok=True)
            job = ("run", "--size=1GiB", f"--fidelity={fidelity}", "--wave-before=3us")
            process = self.start(PROGRAM, *job, *recording)
            self.await_transaction(process, "kind = 'descriptor'")
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
            times = self.shell("fst2vcd run.fst | sed -n 's/^#//p'").split()
            self.assertAlmostEqual(int(times[-1]) - int(times[0]), 3_000_000, delta=100_000)

    def test_user_program_can_be_interrupted_outside_api_calls(self):
        for ending in ("wait", "wait-in-thread"):
            process = self.start(DRIVER, ending, env=BOTH)
            self.assertEqual(process.stdout.readline(), b"waiting\n")
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
            self.assertEqual((self.summary()["state"], self.last_count()), ("interrupted", 10))
            self.assertTrue(Wave(self.folder / "run.fst").times("pci.phase", 1))

    def test_user_signal_handler_can_exit_during_api_call(self):
        for name in ("run.fst", "run.vcd", "run.fst"):
            process = self.start(DRIVER, "poll", env={**BOTH, "RC1000_WAVE": name})
            self.assertEqual(process.stdout.readline(), b"waiting\n")
            time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(timeout=60), 3)
            self.assertNotEqual(self.summary()["state"], "unclosed")
            self.assertTrue(Wave(self.folder / name).times("pci.phase", 1))

    def test_user_signal_handler_can_exit_when_nothing_is_recorded(self):
        for _ in range(10):
            process = self.start(DRIVER, "poll")
            self.assertEqual(process.stdout.readline(), b"waiting\n")
            time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(timeout=60), 3)

    def test_a_program_may_close_its_machine_at_exit_or_in_a_child(self):
        for ending, count in (("close-at-exit", 10), ("fork", 20)):
            # LeakSanitizer does not work in the child of a process with threads.
            result = self.driver(ending, env=BOTH | (NO_LEAK_CHECK if ending == "fork" else {}))
            self.assertEqual((result.returncode, result.stderr), (0, b""))
            self.assertEqual((self.summary()["state"], self.last_count()), ("finished", count))
            self.assertTrue(Wave(self.folder / "run.fst").times("pci.data", count))

    def test_blocked_trace_reader_does_not_lock_database(self):
        run = self.start(PROGRAM, "run", "--trace=run.db", "--trace-detail", "--in=-", *CIPHER)
        run.stdin.write(bytes(2**23))
        run.stdin.flush()
        self.await_transaction(run, "kind = 'burst' AND id > 10000")
        reader = self.start(PROGRAM, "trace", "list", "run.db", "--json")
        self.assertEqual(len(reader.stdout.read(1000)), 1000)
        with closing(sqlite3.connect(self.folder / "run.db", timeout=30)) as trace:
            trace.execute("BEGIN EXCLUSIVE")  # as the run's next flush must
        self.assertIsNone(reader.poll())

    def test_a_core_that_hangs_is_the_bottleneck(self):
        self.rc1000("run", "--design", BURSTY, "--size=16", "--trace=run.db")
        summary = self.summary()
        self.assertEqual(summary["devices"][0]["bottleneck"], "cores")
        self.assertIn("lane 0 holds 1 of its blocks", summary["failure"])

    def test_crash_keeps_whole_trace_of_short_program(self):
        self.assertEqual(
            self.driver("crash", env={"RC1000_TRACE": "run.db"}).returncode, -signal.SIGSEGV
        )
        self.assertEqual(self.files(), ["run.db"])
        self.assertEqual((self.summary()["state"], self.last_count()), ("unclosed", 10))
        self.assertIn(b"crashed", self.succeed("trace", "summary", "run.db").stdout)

    def test_a_crash_leaves_the_whole_waveform(self):
        self.driver("crash-later", env=BOTH)
        whole = Wave(self.folder / "run.fst")
        for how, number in (
            ("abort", signal.SIGABRT),
            ("write-to-null", signal.SIGSEGV),
            ("overflow-the-stack", signal.SIGSEGV),
            ("abort-in-thread", signal.SIGABRT),
        ):
            for name in ("run.fst", "run.vcd"):
                result = self.driver("crash-later", how, env={**BOTH, "RC1000_WAVE": name})
                self.assertEqual((result.returncode, result.stderr), (-number, b""), how)
                self.assertEqual(self.summary()["failure"], f"the program received {number.name}")
                wave = Wave(self.folder / name)
                self.assertTrue(wave.times("pci.data", 10))
                end = min(wave.end, whole.end) - 1_000_000
                self.assertEqual(wave.cut(0, end), whole.cut(0, end))

    def test_a_kill_loses_nothing_that_was_flushed(self):
        narrow = {"RC1000_SET": "wave.scope=pci.data"}
        for name in ("run.fst", "run.vcd"):
            self.driver("flush-and-crash", env={**BOTH, **narrow, "RC1000_WAVE": name})
            self.assertEqual((self.summary()["state"], self.last_count()), ("unclosed", 20000))
            self.assertTrue(Wave(self.folder / name).times("pci.data", 19990))

    def test_waveform_is_flushed_while_user_program_hangs(self):
        process = self.start(DRIVER, "wait", env=BOTH)
        self.assertEqual(process.stdout.readline(), b"waiting\n")
        self.shell(
            "for i in $(seq 600); do fst2vcd run.fst | grep -q '^#[1-9]' && break; sleep .1; done"
        )
        process.kill()
        process.wait()
        self.assertTrue(Wave(self.folder / "run.fst").times("fpga.configured", 1))

    def test_a_simulation_that_is_stuck_can_be_interrupted(self):
        # The RTL waits for a writer of this pipe, in the middle of a clock edge.
        self.shell("mkfifo missing.hex; printf '\\6%015d' 0 >in")
        design = f"--design={DESIGNS}/language.so"
        process = self.start(PROGRAM, "run", design, "--in=in", "--trace=run.db", "--wave=run.fst")
        with (self.folder / "missing.hex").open("w"):
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(self.summary()["state"], "interrupted")
        self.assertTrue(Wave(self.folder / "run.fst").times("lane0.running", 1))

    def test_a_kill_at_any_moment_leaves_a_waveform_that_opens(self):
        for delay in range(4):
            (self.folder / "run.db").unlink(missing_ok=True)
            recording = ("--trace=run.db", "--wave=run.fst", "--wave-scope=bank0")
            process = self.start(PROGRAM, "run", "--size=1GiB", *recording)
            self.await_transaction(process, "kind = 'descriptor'")
            time.sleep(delay * 0.07)
            process.kill()
            process.wait()
            head = self.shell("fst2vcd run.fst | grep -m 999 -c '^#' || true")
            self.assertEqual(head, "999\n")

    def test_a_kill_at_any_moment_leaves_a_trace_that_opens(self):
        for delay in range(5):
            (self.folder / "run.db").unlink(missing_ok=True)
            process = self.start(PROGRAM, "run", "--trace=run.db", "--trace-detail")
            self.await_transaction(process, "kind = 'descriptor'")
            time.sleep(delay * 0.017)
            process.kill()
            process.wait()
            self.assertEqual(self.json("trace", "summary", "run.db")["state"], "unclosed")
            self.summary()

    def test_exit_closes_recordings_and_second_machine_uses_new_files(self):
        self.driver("exit", env=BOTH)
        self.assertEqual(self.summary()["state"], "finished")
        self.assertTrue(Wave(self.folder / "run.fst").times("aes_datapath.clk_i", 1))
        self.driver("reopen", env=BOTH)
        self.assertEqual((self.summary("run.2.db")["state"], self.last_count()), ("finished", 10))
        self.assertIn("run.2.fst", self.files())

    def test_a_recording_that_fills_the_disk_fails_the_run_by_name(self):
        def allow_only_small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        for options in (
            ("--trace=run.db", "--trace-detail"),
            ("--wave=run.vcd",),
            ("--wave=run.fst",),
        ):
            result = self.rc1000(
                "run", "--size=16KiB", "--out=out", *options, preexec_fn=allow_only_small_files
            )
            self.assert_one_line(result, 1, options[0].split("=")[1])
            self.assertNotIn("out", self.files())
        self.assertEqual(self.summary()["state"], "unclosed")

    def test_user_program_gets_error_when_recording_fails(self):
        def allow_only_small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

        result = self.rc1000(
            "count-long",
            program=DRIVER,
            env={"RC1000_TRACE": "run.db"},
            preexec_fn=allow_only_small_files,
        )
        self.assertEqual((result.returncode, result.stdout), (1, b"15\n"))  # RC1000_E_RECORDING
        self.assertIn(b"run.db", result.stderr.splitlines()[-1])

    def test_a_waveform_that_is_deleted_during_a_run_does_not_affect_the_trace(self):
        both = {"RC1000_TRACE": "run.db", "RC1000_WAVE": "run.vcd"}
        result = self.driver("reload", NOT_AES, "run.vcd", env=both)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"run.vcd was deleted", result.stderr.splitlines()[-1])
        self.assertEqual((self.summary()["state"], self.last_count()), ("failed", 10))

    def test_a_warning_is_printed_when_a_trace_passes_1_gb(self):
        process = self.start(PROGRAM, "run", "--size=64MiB", "--trace=run.db")
        file = self.folder / "run.db"
        while process.poll() is None and not (file.exists() and file.stat().st_size > 200_000):
            time.sleep(0.01)
        os.truncate(file, 1_000_000_001)  # with a hole, which takes no disk space
        self.assertRegex(process.stderr.readline(), rb"run.db has passed 1 GB; .*trace.window")
        process.kill()
        quiet = self.succeed(
            "run", "--wave=small.vcd", "--wave-window=200ms+10us", "--trace=small.db"
        )
        self.assertEqual(quiet.stderr, b"")
