"""`rc1000 bench`: its repeated jobs, its statistics, its errors and its trace."""

import json

from harness import NOT_AES, ProgramTest
from readers import column


class Bench(ProgramTest):
    def test_default_runs_twenty_round_trips_per_device_and_clock(self):
        result = self.json("bench", "--size=16KiB", "--clocks", "10MHz, 33 MHz")
        rows = [(d["device"], d["clock_hz"], d["jobs"], d["verified"]) for d in result["devices"]]
        expected = [("fpga", 10e6, 40, True), ("fpga", 33e6, 40, True)]
        self.assertEqual(rows, [*expected, ("gpu", 1180e6, 40, True), ("cpu", 2500e6, 40, None)])
        for fpga in result["devices"][:2]:
            # A lane has 256 blocks, of 33 cycles each.
            self.assertAlmostEqual(
                fpga["processing_s"]["mean"] * fpga["clock_hz"], 256 * 33, delta=50
            )

    def test_standard_deviation_of_two_jobs_matches_formula(self):
        job = ("bench", "--size=4KiB", "--device=fpga", "--repeat=1", "--set=fault.slow_grant=1")
        (fpga,) = self.json(*job)["devices"]
        first, second = fpga["encrypt_s"]["mean"], fpga["decrypt_s"]["mean"]
        self.assertGreater(abs(first - second), 1e-6)
        self.assertAlmostEqual(fpga["total_s"]["stddev"], abs(first - second) / 2**0.5, delta=1e-12)
        self.assertAlmostEqual(fpga["total_s"]["mean"], (first + second) / 2, delta=1e-12)

    def test_wrong_output_fails_benchmark_and_bad_usage_is_rejected(self):
        job = ("bench", "--size=99", "--design", NOT_AES)
        self.assert_one_line(self.rc1000(*job), 1, "differs from OpenSSL's")
        self.assertIs(json.loads(self.rc1000(*job, "--json").stdout)["verified"], False)
        for option, text in (
            ("--clocks=70MHz,170MHz", "outside the clock chip's range"),
            ("--clocks=" + "1MHz," * 101, "more than 100"),
            ("--repeat=0", "from 1 to 10000"),
            ("--size=1GiB", "to 256MiB"),
            ("--size=0", "from 1 byte"),
        ):
            self.assert_one_line(self.rc1000("bench", option), 2, text)

    def test_trace_summary_combines_all_benchmark_jobs(self):
        self.succeed("bench", "--size=64KiB", "--repeat=3", "--device=fpga", "--trace=run.db")
        (device,) = self.json("trace", "summary", "run.db")["devices"]
        self.assertEqual(device["bytes"], 6 * 65536)
        self.assertAlmostEqual(device["rate_mibps"], 195, delta=10)
        self.assertEqual(
            len(column(self.folder / "run.db", "SELECT id FROM tracks WHERE kind = 'job'")), 1
        )
