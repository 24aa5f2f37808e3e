"""`rc1000 exec`, with programs that do not use OpenCL."""

import signal
import sys

from harness import BLUR, BLUR_HOST, BUILD, LESSON_3, PROGRAM, ROOT, SANITIZER_PRELOAD, ProgramTest

MISTAKES = BUILD / "sw/examples/drivers/mistakes"


class Exec(ProgramTest):
    def test_the_program_has_its_own_arguments_streams_and_status(self):
        script = 'cat; echo "$@"; echo warned >&2; yes | head -n 0; exit 7'
        result = self.rc1000(
            "exec", "--", "sh", "-c", script, "-", "--set", "a b", "", "--", input=b"in\n"
        )
        self.assertEqual(
            (result.returncode, result.stdout, result.stderr),
            (7, b"in\n--set a b  --\n", b"warned\n"),
        )
        self.assertEqual(self.rc1000("exec", "--", "sh", "-c", "kill -SEGV $$").returncode, 139)

    def test_an_error_in_any_process_makes_the_status_1_and_a_warning_does_not(self):
        for rule, status in (("no-key", 1), ("leak", 0)):
            result = self.rc1000("exec", "--", "sh", "-c", '"$0"; true', MISTAKES / rule)
            self.assertIn(f"[{rule}".encode(), result.stderr)
            self.assertEqual(result.returncode, status)

    def test_settings_and_recordings_reach_a_program_that_changes_its_folder(self):
        self.write("my.toml", b'[fpga]\ncore_clock = "35MHz"\n')
        options = ("--config=my.toml", "--trace=run.db", "--wave=run.fst", "--wave-scope=pci,lane0")
        self.succeed(
            "exec", *options, "--", "sh", "-c", 'cd /; "$0"', LESSON_3, env={"RC1000_SET": "seed=9"}
        )
        self.assertEqual(self.files(), ["my.toml", "run.db", "run.fst", "run.gtkw", "run.states"])
        chosen = self.shell("sqlite3 run.db 'SELECT * FROM settings WHERE chosen'")
        for setting in ("fpga.core_clock|35MHz", "seed|9", "wave.scope|pci,lane0"):
            self.assertIn(setting, chosen)

    def test_a_python_program_finds_the_package_and_a_c_program_runs_as_it_is(self):
        code = "import rc1000; print(rc1000.Machine().node().setting('pci.cards'))"
        result = self.succeed(
            "exec",
            "--set=pci.cards=3",
            "--",
            sys.executable,
            "-B",
            "-c",
            code,
            env={"PYTHONPATH": f"{ROOT}/build/python", **SANITIZER_PRELOAD},
        )
        self.assertEqual(result.stdout, b"3\n")
        self.assertIn(b"456 pixels", self.succeed("exec", "--", BLUR_HOST, BLUR).stdout)

    def test_fastaes_still_gets_its_bytes_from_pocl(self):
        self.succeed("exec", "--", BUILD / "sw/examples/fastaes/every_device")
        self.succeed("exec", "--", PROGRAM, "run", "--device=gpu", "--size=1KiB")

    def test_a_signal_reaches_the_program(self):
        script = "trap 'exit 5' TERM; echo ready; while :; do sleep 0.05; done"
        process = self.start(PROGRAM, "exec", "--", "sh", "-c", script)
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 5)

    def test_bad_usage_and_an_unwritten_trace_are_reported(self):
        self.assert_one_line(self.rc1000("exec"), 2, "needs a program")
        self.assert_one_line(self.rc1000("exec", "--", "no-such-program"), 2, "is not a program")
        self.assert_one_line(self.rc1000("exec", "--design=none", "--", "true"), 2, "none")
        self.assert_one_line(
            self.rc1000("exec", "--trace=t.db", "--", "true"), 0, "t.db was not written"
        )
