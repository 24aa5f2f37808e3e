"""`rc1000 sweep`: its rows, its page, resuming, and two ranks on loopback."""

import csv
import io
import os
import re
import signal
import subprocess
import time

from harness import MOCK_YOSYS, MPI, NOT_AES, PROGRAM, ProgramTest

SMALL = ("--size=16KiB", "--out=out.csv")


class SweepTest(ProgramTest):
    def rows(self, name="out.csv"):
        return list(csv.DictReader(io.StringIO(self.read(name).decode(), newline="")))

    def sweep(self, *arguments, **options):
        self.succeed("sweep", *SMALL, *arguments, **options)
        return self.rows()

    def with_yosys(self, script):
        return self.with_programs(yosys=script)

    def with_mock_yosys(self, before=""):
        return self.with_yosys(f"{before}\n{MOCK_YOSYS}")


class Rows(SweepTest):
    def test_each_row_matches_equivalent_run_command(self):
        rows = self.sweep(
            "--vary=fpga.core_clock=10 mhz..50MHz:20MHz", "--vary", "Device=FPGA, cpu"
        )
        self.assertEqual(
            [(row["fpga.core_clock"], row["device"]) for row in rows],
            [(f"{mhz}MHz", device) for mhz in (10, 30, 50) for device in ("fpga", "cpu")],
        )
        for row in rows:
            clock = f"--set=fpga.core_clock={row['fpga.core_clock']}"
            [run] = self.json("run", "--size=16KiB", "--device", row["device"], clock)["devices"]
            self.assertAlmostEqual(float(row["total_s"]), run["total_s"], places=12)
            self.assertAlmostEqual(float(row["with_transfers_mibps"]), 1 / 8 / run["total_s"])
        # Four lanes of 128 bits in 33 cycles.
        rate = 4 * 128 * 10e6 / 33 / 2**20
        self.assertAlmostEqual(float(rows[0]["without_transfers_mibps"]), rate, delta=rate / 100)
        self.assertEqual(self.files(), ["out.csv", "out.html"])

    def test_ranges_support_steps_factors_and_lists(self):
        for text, values in {
            "size=1KiB..20KiB:x4": ["1KiB", "4KiB", "16KiB"],
            "size=0, 16..48:16, 32B,": ["0B", "16B", "32B", "48B"],
            "seed=3..5": ["3", "4", "5"],
            "seed=9223372036854775806..9223372036854775807:*2": ["9223372036854775806"],
            "fault.window=1ms..2ms": ["1ms..2ms"],
        }.items():
            rows = self.sweep("--device=cpu", "--vary", text)
            self.assertEqual([row[text.split("=")[0]] for row in rows], values)

    def test_the_bottleneck_moves_as_the_parts_are_slowed(self):
        job = ("--vary=fpga.memory_clock=1MHz,33MHz", "--vary=fpga.core_clock=400kHz,70MHz")
        rows = self.sweep(*job, "--vary=size=256KiB")
        self.assertEqual(
            [(row["bottleneck"], row["processing_bottleneck"]) for row in rows],
            [("cores", "cores"), ("banks", "banks"), ("cores", "cores"), ("PCI bus", "cores")],
        )

    def test_points_beyond_a_rating_are_marked_even_with_the_checker_off(self):
        rows = self.sweep(
            "--vary=fpga.core_clock=71.8MHz,72MHz",
            "--vary=fpga.memory_clock=33MHz,50MHz",
            "--vary=pci.clock=33.333MHz,66MHz",
            "--set=check.all=off",
        )
        self.assertEqual(
            [row["beyond_rating"] for row in rows],
            [
                "",
                "PCI",
                "SRAM",
                "SRAM PCI",
                "design",
                "design PCI",
                "design SRAM",
                "design SRAM PCI",
            ],
        )

    def test_failed_point_row_has_error_and_names_are_escaped(self):
        name = '=1+<b>"x".so'
        self.write(name, NOT_AES.read_bytes())
        result = self.rc1000("sweep", *SMALL, "--no-area", f"--vary=design={name},aes")
        self.assert_one_line(result, 1, "1 of the 2 points failed")
        wrong, right = self.rows()
        self.assertEqual((wrong["design"], wrong["total_s"]), (f"'{name}", ""))
        self.assertIn("differs from OpenSSL's", wrong["error"])
        self.assertEqual((right["error"], right["verified"]), ("", "true"))
        self.assertNotIn(b'<b>"x', self.read("out.html"))

    def test_a_point_that_aborts_does_not_stop_the_others(self):
        job = ("--vary=fpga.core_clock=90MHz,70MHz", "--set=check.all=abort")
        self.assertEqual(self.rc1000("sweep", *SMALL, *job).returncode, 1)
        self.assertEqual([bool(row["error"]) for row in self.rows()], [True, False])
        self.assertIn(b"resuming, with 1 of 2", self.rc1000("sweep", *SMALL, *job).stderr)

    def test_a_setting_that_no_point_uses_gives_a_warning(self):
        result = self.rc1000("sweep", *SMALL, "--vary=gpu.profile=gt520,gt555m")
        self.assert_one_line(result, 0, "no point runs on the gpu; add --device gpu")

    def test_the_csv_may_go_to_standard_output_and_json_has_the_same_rows(self):
        job = ("sweep", "--vary=seed=1,2", "--size=16")
        printed = self.succeed(*job, "--out=-").stdout
        self.assertEqual(self.files(), [])
        points = self.json(*job, "--out=out.csv")["points"]
        self.assertEqual(printed, self.read("out.csv"))
        self.assertEqual([list(point) for point in points], [list(row) for row in self.rows()])

    def test_bad_input_is_rejected_before_any_point_runs_and_loses_nothing(self):
        self.write("out.csv", b"precious")
        self.write("out.html", b"seed = 2")
        for text, arguments in {
            "needs --vary": (),
            "is not KEY=A,B,C": ("--vary=seed",),
            "did you mean fpga.core_clock?": ("--vary=fpga.coreclock=1MHz",),
            "outside the clock chip's range": ("--vary=fpga.core_clock=70MHz,170MHz",),
            "no design called": ("--vary=design=aes,des",),
            "has no value": ("--vary=seed=,",),
            "varied twice": ("--vary=design=aes", "--vary=fpga.design=aes"),
            "needs a step": ("--vary=size=1KiB..2KiB",),
            "never gets there": ("--vary=seed=1..9:0",),
            "from the lower value": ("--vary=seed=9..1",),
            '"10" needs a unit': ("--vary=fpga.core_clock=10..70MHz:10MHz",),
            "more than 10000 values": ("--vary=seed=0..9000000000000000000",),
            "10100 points, and the most is 10000": ("--vary=seed=1..100", "--vary=size=1..101:1"),
            "write --vary device=": ("--vary=seed=1", "--device=fpga,gpu"),
            "is not from 1": ("--vary=seed=1", "--jobs=0"),
            "would both be": ("--vary=seed=1", "--report=./out.csv"),
            "reads out.html": ("--vary=seed=1", "--config=out.html", "--report=out.html"),
        }.items():
            with self.subTest(text):
                self.assert_one_line(self.rc1000("sweep", *SMALL, *arguments), 2, text)
        self.assertEqual(
            (self.files(), self.read("out.csv")), (["out.csv", "out.html"], b"precious")
        )


class Area(SweepTest):
    def test_the_pareto_front_has_the_points_that_are_faster_than_every_smaller_one(self):
        designs = (
            "aes-iterative-hls,aes-iterative,aes-unrolled2,aes-rf1-uf10-pp1b,aes-rf2-uf10-pp3d"
        )
        # At 30 MHz a bank feeds a block in 7.3 cycles. The last design is given too many RAMs.
        job = (f"--vary=design={designs}", "--vary=fpga.core_clock=30MHz")
        rows = self.sweep(*job, env=self.with_mock_yosys())
        self.assertEqual([int(row["luts"]) for row in rows], [101, 101, 201, 1001, 1002])
        self.assertEqual([row["fits_xcv2000e"] for row in rows], ["true"] * 4 + ["false"])
        front = [row["design"] for row in rows if row["on_front_without_transfers"] == "true"]
        self.assertEqual(front, ["aes-iterative", "aes-unrolled2"])

        plot = self.read("out.html").decode().split("Throughput against area")[1].split("</svg>")[1]
        [line] = re.findall(r"<polyline points='(.*?)'", plot)
        # The best point's marker is drawn once more, inside its ring.
        markers = re.findall(r"class='(marker.*?)'", re.sub(r"<g class=best>.*", "", plot))
        self.assertEqual(
            (len(line.split()), len(markers), markers.count("marker hollow")), (2, 5, 1)
        )
        self.assertIn(">Best: aes-unrolled2", plot)

    def test_without_yosys_the_points_still_run(self):
        job = ("sweep", *SMALL, "--vary=design=aes,aes-iterative")
        self.assert_one_line(self.rc1000(*job, env={"PATH": ""}), 0, "install the package yosys")
        self.assertEqual(
            [(r["luts"], r["verified"], r["warnings"]) for r in self.rows()],
            [("", "true", "no-area")] * 2,
        )
        self.assertIn(b"2 of 4 runs done", self.succeed(*job, env=self.with_mock_yosys()).stderr)

    def test_each_job_size_has_separate_pareto_front(self):
        job = ("--vary=size=1KiB,64KiB", "--vary=design=aes-iterative,aes-unrolled2")
        rows = self.sweep(*job, "--set=fpga.core_clock=10MHz", env=self.with_mock_yosys())
        self.assertEqual([row["on_front_with_transfers"] for row in rows], ["true"] * 4)


class Resuming(SweepTest):
    JOB = ("sweep", *SMALL, "--vary=seed=1..5", "--area", "--jobs=2")

    def wait_for(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def begin(self, *job):
        """Returns when the five points are done, while Yosys hangs."""
        (self.folder / "tmp").mkdir()
        hanging = self.with_yosys("echo $$ > yosys.pid; exec sleep 100")
        process = subprocess.Popen(
            [PROGRAM, *job],
            cwd=self.folder,
            env={**os.environ, **hanging, "TMPDIR": str(self.folder / "tmp")},
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        journal, pid = self.folder / "out.csv.partial", self.folder / "yosys.pid"
        self.wait_for(lambda: journal.exists() and journal.read_bytes().count(b"\n") == 6)
        self.wait_for(lambda: pid.exists() and pid.read_text())
        return process

    def test_an_interrupted_sweep_leaves_only_its_journal_and_resumes_to_the_same_csv(self):
        process = self.begin(*self.JOB)
        self.assert_one_line(self.rc1000(*self.JOB), 1, "another sweep is using out.csv.partial")
        process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.files(), ["bin", "out.csv.partial", "tmp", "yosys.pid"])
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        with self.assertRaises(ProcessLookupError):
            os.kill(int(self.read("yosys.pid")), 0)

        # As a crash would leave it, with its last line truncated.
        self.write("out.csv.partial", self.read("out.csv.partial")[:-20])
        result = self.rc1000(*self.JOB, env=self.with_mock_yosys())
        self.assert_one_line(result, 0, "resuming, with 4 of 6 runs done")
        resumed = self.read("out.csv")
        self.assertNotIn("out.csv.partial", self.files())
        self.assertEqual(self.succeed(*self.JOB, env=self.with_mock_yosys()).stderr, b"")
        self.assertEqual(self.read("out.csv"), resumed)

    def test_results_of_other_settings_or_of_an_older_design_file_are_not_reused(self):
        self.write("mine.so", (PROGRAM.parent / "../lib/rc1000/designs/aes.so").read_bytes())
        job = (*self.JOB, "--design=mine.so")
        process = self.begin(*job)
        process.terminate()
        process.wait()
        journal = self.read("out.csv.partial")
        mock = self.with_mock_yosys()
        self.assertEqual(self.succeed(*job, "--set=pci.clock=20MHz", env=mock).stderr, b"")
        self.write("out.csv.partial", journal)
        self.assertIn(b"5 of 6 runs done", self.succeed(*job, env=mock).stderr)
        self.write("out.csv.partial", journal)
        (self.folder / "mine.so").touch()
        self.assertEqual(self.succeed(*job, env=mock).stderr, b"")

    def test_a_file_that_is_not_a_journal_is_left_alone(self):
        self.write("out.csv.partial", b"precious")
        self.assert_one_line(self.rc1000(*self.JOB), 2, "is not a sweep's journal")
        self.assertEqual(self.read("out.csv.partial"), b"precious")


class Ranks(SweepTest):
    def mpirun(self, *arguments, env=None):
        command = ("--oversubscribe", "-np", "2", PROGRAM, *arguments)
        return self.rc1000(*command, program="mpirun", timeout=120, env=MPI | (env or {}))

    def test_two_ranks_share_the_work_and_give_the_same_files(self):
        self.write("mine.toml", b"[sram]\naccess_cycles = 2\n")
        designs = f"--vary=design=aes,aes-unrolled2,{NOT_AES}"
        job = ("sweep", *SMALL, designs, "--vary=fpga.core_clock=20MHz,90MHz", "--config=mine.toml")
        mock = self.with_mock_yosys(before="echo $OMPI_COMM_WORLD_RANK >> ranks")
        self.assertEqual(self.rc1000(*job, env=mock).returncode, 1)
        alone = self.read("out.csv"), self.read("out.html")
        for name in ("out.csv", "out.csv.partial", "out.html", "ranks"):
            (self.folder / name).unlink()

        result = self.mpirun(*job, env=mock)
        self.assertEqual((result.returncode, result.stdout.count(b"6 points over 2 ranks")), (1, 1))
        self.assertEqual((self.read("out.csv"), self.read("out.html")), alone)
        self.assertEqual(set(self.read("ranks").split()), {b"0", b"1"})

    def test_one_point_leaves_a_rank_idle_and_bad_input_is_reported_once(self):
        self.assertEqual(self.mpirun("sweep", *SMALL, "--vary=seed=1").returncode, 0)
        result = self.mpirun("sweep", *SMALL, "--vary=sead=1")
        self.assertEqual((result.returncode, result.stderr.count(b"did you mean seed?")), (2, 1))
