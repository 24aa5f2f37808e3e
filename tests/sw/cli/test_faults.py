"""Injected faults and the checker's policies, through `rc1000`."""

import json
import re
import signal
import tomllib

from fault_runs import SITES, job_with
from harness import CIPHER, KEY, ProgramTest, openssl
from readers import column, sql

JOB = ("run", "--size", "64KiB")


class Faults(ProgramTest):
    def test_failed_run_prints_replay_command_and_leaves_no_output(self):
        self.write("it's in", bytes(70000))
        self.write("faults.toml", b'seed = 7\n[fault]\nbit_flip = "60%"\nslow_grant = 0.5\n')
        for faults in (("--config", "faults.toml"), ("--set", "fault.parity_error=100%")):
            first = self.rc1000("run", "--in", "it's in", "--out", "out", *CIPHER, *faults)
            self.assertEqual(first.returncode, 1, first.stderr)
            (command,) = re.findall(
                r"^rc1000: to replay this run: (.*)", first.stderr.decode(), re.MULTILINE
            )
            again = self.shell(f"exec 2>&1 > /dev/null; ! {command.replace('REDACTED', KEY)}")
            self.assertEqual(again, first.stderr.decode())
        self.assertEqual(self.files(), ["faults.toml", "it's in"])

    def test_run_aborted_by_rule_prints_replay_command(self):
        result = self.rc1000(*JOB, "--set=fault.dma_stall=100%", "--set=check.all=abort")
        self.assertEqual(result.returncode, -signal.SIGABRT)
        self.assertIn(b"to replay this run", result.stderr)

    def test_a_run_that_recovers_succeeds_and_its_trace_has_every_injected_fault(self):
        self.write("in", bytes(70000))
        faults = ("--set", "fault.master_abort=100%", "--set", "fault.limit=3")
        result = self.succeed("run", "--in=in", "--out=out", *CIPHER, *faults, "--trace=run.db")
        self.assert_one_line(result, 0, "gets a master abort [fault-injected]")
        self.assertEqual(self.read("out"), openssl(bytes(70000)))
        names = column(
            self.folder / "run.db", "SELECT name FROM transactions WHERE kind = 'diagnostic'"
        )
        self.assertEqual(names, ["fault-injected"] * 3)

    def test_trace_records_injected_fault_origin_without_changing_results(self):
        settings = tomllib.loads(self.succeed("config").stdout.decode())["fault"]
        others = {"delay", "window", "node", "device", "limit", "synchroniser_jitter"}
        self.assertEqual(set(settings) - others, set(SITES))
        for fault, (component, cause) in SITES.items():
            with self.subTest(fault):
                plain = self.rc1000(*job_with(fault), "--json")
                traced = self.rc1000(*job_with(fault), "--json", "--trace=run.db")
                warning = plain.stderr.splitlines()[0]
                self.assertTrue(warning.endswith(b"[fault-injected]"), warning)  # it has no line
                self.assertEqual(traced.stderr.splitlines()[0], warning)
                results = [
                    re.sub(rb'"wall_s": *[^,}]*', b"", run.stdout) for run in (plain, traced)
                ]
                self.assertEqual(*results)
                [row] = sql(
                    self.folder / "run.db",
                    "SELECT fault.details, source.kind FROM records AS fault JOIN transactions AS "
                    "source ON source.id = fault.cause WHERE fault.name = 'fault-injected'",
                )
                details = json.loads(row["details"])
                self.assertEqual(
                    (details["setting"], details["node"], details["component"], row["kind"]),
                    (f"fault.{fault}", 2, component, cause),
                )

    def test_json_diagnostic_includes_source_line_fix_and_state(self):
        faults = ("--set", "fault.dma_stall=100%", "--set", "fault.limit=1")
        _, timeout = json.loads(self.succeed(*JOB, *faults, "--json").stdout)["diagnostics"]
        self.assertEqual((timeout["rule"], timeout["file"]), ("timeout", "drivers/rc1000/dma.c"))
        self.assertGreater(timeout["line"], 0)
        self.assertIn("state below", timeout["mend"])
        self.assertIn("has stalled, by an injected fault", " ".join(timeout["state"]))

    def test_a_rule_can_fail_a_run_or_abort_it_or_be_silenced(self):
        job = (*JOB, "--out=out", "--trace=run.db", "--set=fpga.core_clock=90MHz")
        rule = "--set=check.core-clock-above-rating="
        self.assert_one_violation(self.rc1000(*job, rule + "fail"), 1, "error: the core clock")
        self.assertEqual(self.rc1000(*job, rule + "abort").returncode, -signal.SIGABRT)
        self.assertEqual(self.files(), ["run.db"])
        self.assertEqual(
            column(self.folder / "run.db", "SELECT value FROM run WHERE key = 'state'"), ["failed"]
        )
        self.assertEqual(self.succeed(*job, rule + "off").stderr, b"")
        self.assert_one_line(
            self.rc1000(*job, "--set=check.no_key=warn"), 2, "did you mean check.no-key?"
        )


class Exiting(ProgramTest):
    def test_api_call_can_fail_in_exit_handler_after_earlier_failure(self):
        result = self.driver("fail-at-exit", env={})
        self.assertEqual((result.returncode, result.stdout.split()[-1]), (0, b"2".zfill(200)))
