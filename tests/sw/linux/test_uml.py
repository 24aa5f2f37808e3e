"""`rc1000 uml`, in a real guest."""

import itertools
import json
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from guest_cases import CheckedModules, ShippedModule, cited_line, violations_in
from guests import BROKEN, CRYPT, DRIVER, GuestTest, set_up_guest
from harness import BUILD, PROGRAM, ROOT, blocks_of, slow
from readers import column


def setUpModule():
    set_up_guest("uml")


class UmlTest(GuestTest):
    command = "uml"

    def broken(self, mistake, *options):
        return self.guest(
            "true", f"--module={BROKEN}", f"--append=broken.mistake={mistake}", *options
        )

    def stress(self, *arguments, runs):
        command = ("stress", "--json", f"--runs={runs}", *arguments)
        return json.loads(self.rc1000(*command).stdout)


class Driver(ShippedModule, UmlTest):
    def check_under_stress(self, runs, *options):
        script = self.job("a", 70_001).replace(" && cmp", " || exit 77; cmp")
        self.write("script", script.encode())
        guest = (PROGRAM, "uml", *DRIVER, "--file=data", "--file=script", "--", "sh", "script")
        report = self.stress(*options, "--", *guest, runs=runs)
        self.assertEqual((report["failures"], report["warnings"]), ([], []))
        self.assertEqual(report["runs"] - report["fault_runs"], runs)
        return report

    def test_it_passes_a_few_runs_under_stress(self):
        self.check_under_stress(8)

    @slow
    def test_it_passes_200_runs_under_stress_and_every_fault(self):
        report = self.check_under_stress(200, "--faults")
        self.assertEqual(report["fault_runs"], report["fault_opportunities"])
        self.assertGreater(report["reported_faults"], 0)


class Checker(CheckedModules, UmlTest):
    def test_each_report_of_the_kernel_fails_the_run_at_its_line(self):
        for mistake, rule, text in (
            ("use-after-free", "linux-memory-error", "the memory was freed at broken.c"),
            ("unsafe-lock", "linux-locking", "lockdep: inconsistent lock state"),
            ("sleep-in-atomic", "linux-sleep-in-atomic", "may sleep"),
            ("unchecked-mapping", "linux-dma-api", "failed to check map error"),
            ("warning", "linux-warning", "the kernel warns"),
            ("deadlock", "deadlock", "DMA channel 0, started at broken.c"),
            ("interruptible-wait", "deadlock", "for an hour"),
            ("endless-delay", "endless-poll", "a loop never sleeps"),
            ("null-pointer", "linux-warning", "dereferences a bad pointer, which is NULL"),
            ("endless-poll", "endless-poll", "1000 times"),
            ("changed-in-flight", "buffer-changed-in-flight", "bytes 1536 to 2047"),
        ):
            with self.subTest(mistake):
                result = self.broken(mistake, "--set=check.poll_limit=1000")
                self.assertEqual(violations_in(result), [(rule, cited_line(mistake))])
                self.assertEqual(result.returncode, 1)
                self.assertIn(text, result.stderr.decode())
        line = cited_line("mapping-leak")
        self.assertEqual(
            violations_in(self.broken("mapping-leak")), [("leak", line), ("linux-dma-api", line)]
        )

    @slow
    def test_a_guest_that_spins_is_reported(self):
        spin = ("time-stands-still", cited_line("spin"))
        self.assertEqual(violations_in(self.broken("spin")), [spin])
        self.assertEqual(violations_in(self.guest("while :; do :; done")), [(spin[0], "")])

    def test_a_guest_that_sleeps_for_ever_is_reported(self):
        self.assertEqual(violations_in(self.guest("mkfifo f; cat f")), [("deadlock", "")])

    def test_stress_finds_a_lost_wake_up_and_replay_repeats_it(self):
        self.assertEqual(self.broken("lost-wake-up").returncode, 0)
        guest = (PROGRAM, "uml", f"--module={BROKEN}", "--append=broken.mistake=lost-wake-up")
        (failure,) = self.stress("--trace=f.db", "--", *guest, "--", "true", runs=20)["failures"]
        (diagnostic,) = failure["diagnostics"]
        self.assertEqual(f"broken.c:{diagnostic['line']}", cited_line("lost-wake-up"))
        replay = self.rc1000("replay", "f.db", "--wave=f.fst", "--wave-around=100us")
        self.assertRegex(replay.stderr.decode(), r"(?s)\[deadlock, .*the replay matches f.db")
        self.assert_one_line(self.rc1000("replay", "f.db", "--gdb"), 2, "rc1000 uml --gdb")


class Time(UmlTest):
    def test_a_missing_wait_gives_wrong_data(self):
        self.assertIn(b"the data is wrong", self.broken("no-wait").stderr)

    def test_the_guests_sleep_is_simulated_time(self):
        config = "head -c 2 /sys/bus/pci/devices/0000:00:04.0/config >/dev/null"
        self.words(f"{config}; sleep 1000; {config}", "--trace=run.db")
        query = "SELECT start_ps FROM transactions WHERE kind = 'call' ORDER BY 1"
        gap = max(b - a for a, b in itertools.pairwise(column(self.folder / "run.db", query)))
        self.assertAlmostEqual(gap / 1e12, 1000, delta=0.01)

    def test_twenty_runs_at_once_give_the_same_trace_whatever_the_environment(self):
        script = f"({self.job('a', 50_000)}) & {self.job('b', 9_000)}; wait; head -c 8 /dev/urandom"
        self.write("script", script.encode())

        def run(number):
            options = (*DRIVER, "--file=data", "--file=script", f"--trace={number}.db")
            detail = ["--trace-detail"] if number == 19 else []
            result = self.succeed(
                "uml", *options, *detail, "sh", "script", env={"PADDING": "x" * 999 * number}
            )
            query = (
                "SELECT json_array(name, start_ps, end_ps, address, value) FROM transactions "
                "WHERE kind IN ('call', 'dma', 'lane') ORDER BY start_ps, 1"
            )
            return result.stdout, tuple(column(self.folder / f"{number}.db", query))

        with ThreadPoolExecutor(20) as pool:
            ((output, transactions),) = set(pool.map(run, range(20)))
        self.assertEqual(len(output), 8)
        self.assertGreater(len(transactions), 500)


class Command(UmlTest):
    def test_the_streams_the_files_and_the_status_are_passed_unchanged(self):
        data = bytes(range(256)) * 999
        self.write("a b", data)
        script = "sleep 999 & cat - 'a b'; echo why >&2; cp 'a b' copy; : >empty; exit 7"
        result = self.guest(script, "--file=a b", "--fetch=empty", "--fetch=copy")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (7, data, b"why\n"))
        self.assertEqual((self.read("empty"), self.read("copy")), (b"", data))
        shell = self.rc1000("uml", input=b"echo $((6 * 7))\nexit 5\n")
        self.assertEqual((shell.returncode, b"42" in shell.stdout), (5, True))

    def test_a_guest_that_does_not_finish_is_an_error_that_gives_the_cause(self):
        self.write("text.ko", b"text")
        for script, options, text in (
            ("true", ("--module=text.ko",), "cannot load text.ko"),
            ("poweroff -f", (), "shut down before its work was done"),
            ("true", ("--kernel=/bin/false",), "must come from `guest.sh uml`"),
        ):
            self.assert_failure(self.guest(script, *options), text)
        self.assert_failure(self.rc1000("uml", "--timeout=1s", "--run=yes >/dev/null"), "--timeout")

    def test_no_process_outlives_the_simulator(self):
        process = self.start("--run", "sleep 999 & echo; while :; do :; done")
        process.stdout.readline()
        kernel = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()[0]
        os.kill(process.pid, signal.SIGKILL)
        for _ in range(500):
            group = subprocess.run(["pgrep", "-g", kernel, "-r", "RSDTt"], capture_output=True)
            if not group.stdout:
                break
            time.sleep(0.01)
        self.assertEqual(group.stdout, b"")

    def test_gdb_has_lines_names_and_the_cards_state(self):
        command = ("--run", f"echo data | {CRYPT} | wc -c")
        self.succeed("uml", *DRIVER, *command, "--trace=plain.db")
        process = self.start(*DRIVER, *command, "--trace=gdb.db", "--gdb=my.gdb")
        self.assertTrue(any(b"gdb -x my.gdb" in line for line in process.stderr))
        steps = "-ex 'break rc1000_dma' -ex continue -ex backtrace -ex rc1000-dump -ex detach"
        text = self.shell(f"timeout 100 gdb -batch -nx -x my.gdb {steps}")
        self.assertRegex(
            text,
            r"(?s)Breakpoint 1, rc1000_dma .*job.c:\d+.* in handle_syscall.*"
            r"5 bytes, DMA_BIDIRECTIONAL, from job.c",
        )
        self.assertEqual((process.stdout.read(), process.wait(60)), (b"5\n", 0))
        query = "SELECT count(*) FROM transactions WHERE kind = 'call'"
        self.assertEqual(*(column(self.folder / name, query) for name in ("plain.db", "gdb.db")))

    def test_the_kernel_is_built_only_once(self):
        self.assertEqual(blocks_of("docs/linux.md")[1], "./dev uml\n")
        before = (BUILD / "uml/linux").stat().st_mtime_ns
        self.shell(f"'{ROOT}/sw/guest/guest.sh' uml '{BUILD}/uml'")
        self.assertEqual((BUILD / "uml/linux").stat().st_mtime_ns, before)

    def test_the_manuals_commands_print_the_documented_output(self):
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "drivers").symlink_to(ROOT / "drivers")
        self.follow(
            re.sub(
                r"(?s)```console\n\$ (?!rc1000 (uml|stress)).*?```",
                "",
                (ROOT / "docs/linux.md").read_text(),
            )
        )
        self.run_examples_in_help("uml")
