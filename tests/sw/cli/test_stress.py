"""`rc1000 stress`, on the ring driver, on the shipped programs, and on programs that misbehave."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import BUILD, MPI, PROGRAM, ProgramTest, slow
from sdk import SdkTest

EXAMPLES = BUILD / "sw/examples"
RING = EXAMPLES / "drivers/races/ring_test"
LESSON_6 = EXAMPLES / "drivers/6_chain_with_a_handler"
# What the explanation of each bug must say.
CAUSES = {
    "doorbell-first": "preempted .* between the write at .* and a DMA accessed host memory",
    "no-barrier": "reached the device .* late, with no barrier",
    "lost-wakeup": "between rc1000_lock_release.* and rc1000_completion_wait.*the handler wrote",
    "unlocked-mask": "between the read at .* and the write at .* wrote INTCSR",
    "read-before-sync": "was not cache-coherent",
    "whole-pages": "started inside a page",
    "late-acknowledge": "the handler was preempted|late",
    "stale-flag": "between rc1000_lock_release",
    "unlocked-head": "preempted",
    "early-signal": "the handler was preempted .* rc1000_completion_signal",
    "grant-by-delay": "the grant of a bank came .* late",
    "early-teardown": "the handler was preempted",
}
QUICK_BUGS = ("doorbell-first", "lost-wakeup", "unlocked-mask", "read-before-sync")


class StressTest(ProgramTest):
    def stress(self, *arguments, status=1, **options):
        options.setdefault("stdin", subprocess.DEVNULL)
        result = self.rc1000("stress", "--json", *arguments, **options)
        self.assertEqual(result.returncode, status, result.stderr + result.stdout)
        return json.loads(result.stdout)

    def script(self, text):
        return ("--", "sh", "-c", text, RING)


class Bugs(StressTest):
    def check(self, bug):
        self.succeed(bug, program=RING)
        report = self.stress("--", RING, bug)
        self.assertEqual((report["schema"], report["runs"]), (1, 200))
        self.assertRegex("\n".join(report["failures"][0]["causes"]), CAUSES[bug])
        for failure in report["failures"]:
            self.assertTrue(failure["repeats"])
            self.assertIn(failure["seed"], failure["seeds"])
            # The setting gives the same failure however the run is simulated.
            for more in ("", ",simulation.shortcuts=false"):
                again = self.rc1000(bug, program=RING, env={"RC1000_SET": failure["set"] + more})
                status = again.returncode if again.returncode >= 0 else 128 - again.returncode
                self.assertEqual(status, failure["status"])
                for diagnostic in failure["diagnostics"]:
                    self.assertIn(diagnostic["message"], again.stderr.decode())
        return report["failures"]

    def test_the_four_classic_bugs_are_found_explained_and_repeated(self):
        for bug in QUICK_BUGS:
            with self.subTest(bug):
                failures = self.check(bug)
                self.assertLessEqual(len(failures), 3)
                if bug != "unlocked-mask":
                    self.assertEqual(len(failures[0]["set"].split()), 1)

    @slow
    def test_every_other_bug_is_too(self):
        self.assertEqual(self.succeed("list", program=RING).stdout.decode().split(), list(CAUSES))
        for bug in CAUSES.keys() - QUICK_BUGS:
            with self.subTest(bug):
                self.check(bug)

    def test_a_schedule_that_no_longer_matches_gives_a_warning(self):
        result = self.succeed(program=RING, env={"RC1000_SET": "stress.schedule=after@a.c:9#1+2us"})
        self.assertIn(b"did not reach after@a.c:9#1+2us", result.stderr)

    def test_the_result_depends_on_the_seed_and_not_on_the_cores_or_the_ranks(self):
        arguments = ("--runs=24", "--", RING, "whole-pages")
        report = self.stress("--jobs=1", *arguments)
        self.assertEqual(self.stress("--jobs=5", *arguments), report)
        self.assertNotEqual(self.stress("--set=seed=2", *arguments), report)
        ranks = ("-n", "3", PROGRAM, "stress", "--json", *arguments)
        result = self.rc1000(*ranks, program="mpirun", env=MPI, stdin=subprocess.DEVNULL)
        self.assertEqual(json.loads(result.stdout), report)


class CorrectPrograms(StressTest):
    def check(self, runs):
        self.write("input", os.urandom(30000))
        self.write("small.pgm", b"P5 64 64 255\n" + os.urandom(4096))
        for library in ("blur.so", "device/crc32.so", "drivers/mistakes/never_idle.so"):
            shutil.copy(EXAMPLES / library, self.folder)
        programs = [(path,) for path in sorted(EXAMPLES.glob("drivers/[1-6]_*"))]
        programs += [
            (RING,),
            (EXAMPLES / "device/crc32_driver",),
            (EXAMPLES / "cluster/ping_pong",),
            (EXAMPLES / "blur/blur_host",),
        ]
        for options in (
            "--size=40KiB --set=driver.strategy=overlapped",
            "--size=40000 --set=pci.cards=2 --set=pci.interrupt_lines=1",
            "--size=50000 --device=gpu --fidelity=fast --set=gpu.chunk=5000",
            "--size=50000 --fidelity=fast --set=cluster.nodes=3",
        ):
            programs.append((PROGRAM, "run", *options.split()))
        for command in programs:
            with self.subTest(command):
                report = self.stress(f"--runs={runs}", "--input=input", "--", *command, status=0)
                self.assertEqual((report["runs"], report["notes"]), (runs, []))

    def test_the_shipped_programs_pass(self):
        self.check(16)

    @slow
    def test_the_shipped_programs_pass_a_thousand_runs(self):
        self.check(1000)


class Faults(StressTest):
    def test_a_reported_fault_is_no_failure_but_another_status_is(self):
        report = self.stress("--runs=12", "--faults", "--", RING, status=0)
        self.assertEqual((report["runs"], report["fault_runs"]), (72, 60))
        self.assertGreater(report["reported_faults"], 20)
        report = self.stress("--runs=2", "--faults", "--reported-status=3", "--", RING)
        self.assertEqual({failure["status"] for failure in report["failures"]}, {77})

    def test_wrong_data_that_is_returned_as_success_is_found(self):
        self.write("input", os.urandom(100))
        options = ("--runs=20", "--faults", "--reported-status=1", "--input=input")
        failures = self.stress(*options, "--", LESSON_6)["failures"]
        (corrupt,) = [one for one in failures if "other output" in one["symptom"]]
        self.assertIn("fault.parity_error was injected", corrupt["causes"][0])

    def test_a_leak_fails_and_the_reported_status_needs_a_fault(self):
        leak = EXAMPLES / "drivers/mistakes/leak"
        self.assertEqual(
            self.stress("--runs=2", "--", leak, status=0)["warnings"][0]["rule"], "leak"
        )
        (failure,) = self.stress("--runs=1", "--faults", "--", leak)["failures"][:1]
        self.assertEqual((failure["set"], failure["seed"]), ("check.leak=fail", 0))
        self.stress("--runs=1", "--faults", *self.script("exit 77"))


class Processes(StressTest):
    def is_running(self, pid_file):
        return Path(f"/proc/{int(self.read(pid_file))}").exists()

    def test_a_hang_is_a_failure_and_leaves_no_process(self):
        orphan = "setsid sh -c 'echo $$ > orphan; exec sleep 100' &"
        script = f"{orphan} sleep 100 & echo $! > child; wait"
        report = self.stress("--timeout=300ms", *self.script(script))
        self.assertIn("hung", report["failures"][0]["symptom"])
        self.assertEqual((self.is_running("orphan"), self.is_running("child")), (False, False))

    def test_an_interrupt_leaves_no_process_and_no_file(self):
        (self.folder / "tmp").mkdir()
        script = self.script("sleep 100 & echo $! > new; mv new child; wait")
        process = self.start(PROGRAM, "stress", *script, env={"TMPDIR": f"{self.folder}/tmp"})
        while not (self.folder / "child").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertFalse(self.is_running("child"))
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_a_crash_and_an_ignored_error_are_failures(self):
        (crash,) = self.stress("--runs=3", *self.script('"$0"; kill -SEGV $$'))["failures"]
        self.assertEqual((crash["status"], crash["seeds"], crash["set"]), (139, [0, 1, 2], ""))
        ignored = self.script(f"'{EXAMPLES}/drivers/mistakes/no-design' || true")
        (failure,) = self.stress("--runs=2", *ignored)["failures"]
        self.assertEqual((failure["status"], failure["diagnostics"][0]["rule"]), (1, "no-design"))
        self.stress("--runs=2", "--ignore-errors", *ignored, status=0)

    def test_a_failure_that_does_not_repeat_is_marked(self):
        script = self.script('"$0"; echo >> count; test $(wc -l < count) != 3')
        (failure,) = self.stress("--runs=4", "--jobs=1", *script)["failures"]
        self.assertFalse(failure["repeats"])

    def test_every_run_reads_the_whole_of_a_redirected_file(self):
        self.write("input", b"abc")
        with open(self.folder / "input") as file:
            report = self.stress(
                "--runs=3", *self.script('test "$(cat)" = abc'), stdin=file, status=0
            )
        self.assertIn("made no call", report["notes"][0])

    def test_bad_input_is_rejected(self):
        for arguments, text in (
            ((), "needs a program"),
            (("--", "./absent"), "is not a program"),
            (("--runs=0", "--", RING), "--runs"),
            (("--timeout=5", "--", RING), "needs a unit"),
            (("--input=absent", "--", RING), "absent"),
            (("--set=stress.schedule=after@a.c:1#1", "--", RING), "chooses stress.schedule itself"),
            (("--set=stress.schedule=afer@a.c:1#1", "--", RING), "did you mean after"),
            (("--set=stress.schedule=after@a.c:1", "--", RING), "KIND@FILE:LINE#NUMBER"),
        ):
            self.assert_one_line(self.rc1000("stress", *arguments), 2, text)


class Tutorial(SdkTest):
    def test_the_page_shows_what_its_commands_print(self):
        self.copy("drivers")
        self.page("stress.md")
