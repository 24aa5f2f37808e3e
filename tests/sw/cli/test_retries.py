"""How `rc1000 trace` counts work that a driver repeats after an injected fault."""

import contextlib
import sqlite3

from harness import ProgramTest
from readers import column

SIZE = 64 * 1024
PHASES = ("upload", "processing", "download")


class Retries(ProgramTest):
    def record(self, *settings, size=SIZE, device="fpga", trace="run.db"):
        job = ("run", f"--size={size}", f"--device={device}", "--fidelity=fast", "--trace", trace)
        self.succeed(*job, "--set=driver.retries=30", *(f"--set={each}" for each in settings))

    def summary(self):
        return self.json("trace", "summary", "run.db")

    def sql(self, statement):
        with contextlib.closing(sqlite3.connect(self.folder / "run.db")) as database, database:
            database.execute(statement)

    def total(self, condition):
        query = f"SELECT sum(bytes) FROM transactions WHERE {condition}"
        return column(self.folder / "run.db", query)[0]

    def assert_counted_once(self, size):
        """Returns the repeated bytes. The last block is padded, except in the download."""
        [device] = self.summary()["devices"]
        padded = -(-size // 16) * 16
        phases = device["phases"][:3]
        self.assertEqual([phase["bytes"] for phase in phases], [padded, padded, size])
        for phase in phases:
            limit = phase["limits"][0]
            rate = phase["bytes"] * 8 / 2**20 / (limit["busy_ps"] / 1e12)
            self.assertAlmostEqual(limit["ceiling_mibps"], rate, places=6)
        recorded = {
            "upload": self.total("kind = 'descriptor' AND action = 'upload'") - padded,
            "processing": self.total("kind IN ('lane', 'kernel')") - padded,
            "download": self.total("kind = 'descriptor' AND action = 'download'") - size,
        }
        self.assertEqual(device["repeated_bytes"], recorded)
        return recorded

    def test_a_retried_dma_counts_once_in_each_direction(self):
        for faults in (
            ["fault.master_abort=20%"],
            ["fault.target_abort=20%"],
            ["fault.dma_stall=20%"],
            ["fault.parity_error=15%"],
            ["fault.parity_error=10%", "fault.master_abort=20%", "driver.strategy=overlapped"],
        ):
            with self.subTest(faults):
                self.record(*faults, size=100_001)
                repeated = self.assert_counted_once(100_001)
                self.assertTrue(repeated["upload"] > 0 and repeated["download"] > 0, repeated)

    def test_work_repeated_after_gpu_watchdog_counts_once(self):
        faults = ("fault.gpu_watchdog=40%", "gpu.chunk=10000")
        for strategy in ("serial", "overlapped"):
            with self.subTest(strategy):
                self.record(*faults, f"driver.strategy={strategy}", size=100_001, device="gpu")
                self.assertGreater(self.assert_counted_once(100_001)["upload"], 0)

    def test_repeated_transfer_without_fault_counts_as_new_work(self):
        self.record("fault.parity_error=100%", "fault.limit=1")
        self.assertEqual(self.assert_counted_once(SIZE)["upload"], SIZE)
        self.sql("DELETE FROM records WHERE name = 'fault-injected'")
        [device] = self.summary()["devices"]
        self.assertEqual(device["phases"][0]["bytes"], 2 * SIZE)
        self.assertEqual(device["repeated_bytes"], dict.fromkeys(PHASES, 0))

    def test_retry_counts_once_without_job_record_in_first_release_trace(self):
        self.record("fault.parity_error=100%", "fault.limit=1")
        self.sql("DELETE FROM records WHERE id IN (SELECT id FROM transactions WHERE kind = 'job')")
        self.sql(
            "UPDATE records SET cause = NULL, details = json_object('message', details ->> "
            "'message') WHERE name = 'fault-injected'"
        )
        self.assertEqual(self.summary()["devices"][0]["bytes"], SIZE)

    def test_retried_cluster_share_counts_once(self):
        faults = ("fault.parity_error=100%", "fault.limit=1", "fault.node=1")
        self.record(*faults, "cluster.nodes=2")
        shares = [(node["bytes"], node["repeated_bytes"]) for node in self.summary()["nodes"]]
        self.assertEqual(shares, [(SIZE // 2, 0), (SIZE // 2, SIZE // 2)])

    def test_summary_diff_and_follow_show_retry(self):
        self.record(trace="clean.db")
        self.record("fault.parity_error=100%", "fault.limit=1")
        self.assertNotIn("Repeated", self.shell("rc1000 trace summary clean.db"))
        self.assertIn("a failure: 64 KiB of upload.", self.shell("rc1000 trace summary run.db"))
        diff = self.shell("rc1000 trace diff clean.db run.db")
        self.assertRegex(diff, r"Repeated +0 bytes +64 KiB +\+64 KiB")
        [journey] = self.json("trace", "list", "run.db", "--follow=100")["journeys"]
        steps = [row["action"] for row in journey["transactions"] if row["kind"] == "descriptor"]
        self.assertEqual(steps, ["upload", "upload", "download"])
