"""`rc1000 bench` and `reproduce`, and the fast fidelity as the program shows it."""

import json
import re

from harness import BLUR, NOT_AES, ROOT, ROT13, ProgramTest
from readers import Wave


class Bench(ProgramTest):
    def test_twenty_of_each_on_every_device_with_the_fpga_at_each_clock(self):
        result = self.json("bench", "--size=16KiB", "--clocks", "10MHz, 33 MHz")
        rows = [(d["device"], d["clock_hz"], d["jobs"], d["verified"]) for d in result["devices"]]
        expected = [("fpga", 10e6, 40, True), ("fpga", 33e6, 40, True)]
        self.assertEqual(rows, [*expected, ("gpu", 1180e6, 40, True), ("cpu", 2500e6, 40, None)])
        for fpga in result["devices"][:2]:
            # A lane has 256 blocks, of 33 cycles each.
            self.assertAlmostEqual(
                fpga["processing_s"]["mean"] * fpga["clock_hz"], 256 * 33, delta=50
            )

    def test_the_spread_of_two_jobs_is_their_difference_over_the_root_of_two(self):
        job = ("bench", "--size=4KiB", "--device=fpga", "--repeat=1", "--set=fault.slow_grant=1")
        (fpga,) = self.json(*job)["devices"]
        first, second = fpga["encrypt_s"]["mean"], fpga["decrypt_s"]["mean"]
        self.assertGreater(abs(first - second), 1e-6)
        self.assertAlmostEqual(fpga["total_s"]["stddev"], abs(first - second) / 2**0.5, delta=1e-12)
        self.assertAlmostEqual(fpga["total_s"]["mean"], (first + second) / 2, delta=1e-12)

    def test_a_wrong_output_fails_it_and_bad_usage_is_refused(self):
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


class Reproduce(ProgramTest):
    def test_every_figure_is_within_its_tolerance_and_is_what_run_gives(self):
        figures = self.json("reproduce", "rc1000", "--out=paper.html")["figures"]
        self.assertEqual(
            {f["table"] for f in figures}, {"Section 4", *(f"Table {n}" for n in "2345")}
        )
        for figure in figures:
            self.assertTrue(figure["ok"])
            self.assertEqual(figure["simulated"] is None, figure["kind"] == "input")
            self.assertEqual(figure["tolerance"] is None, figure["kind"] in ("input", "differs"))
        ours = {(f["table"], f["figure"]): f["simulated"] for f in figures}
        for name, options in (
            ("FPGA", ()),
            ("GT 520", ("--device=gpu", "--set=gpu.profile=gt520")),
        ):
            (run,) = self.json("run", *options)["devices"]
            self.assertAlmostEqual(ours["Table 4", f"{name}, rate"], 64 / run["total_s"])

        # Figure 9 has five platforms and Figure 10 three, each as a rate and per MHz.
        page = self.read("paper.html").decode()
        panels = [
            [float(width) for width in re.findall(r"simulated .*?width=([\d.]+)", svg)]
            for svg in re.findall(r"<svg.*?</svg>", page)
        ]
        self.assertEqual([len(panel) for panel in panels], [5, 5, 3, 3])
        self.assertAlmostEqual(panels[0][0] / panels[0][2], 198 / 1280, delta=0.003)

    def test_another_machine_puts_its_figures_out_and_the_status_is_1(self):
        result = self.rc1000(
            "reproduce", "rc1000", "--set=pci.clock=25MHz", "--fidelity=fast", "--out=p.html"
        )
        out = re.findall(
            r"^Table \d +(.*?)  .*OUT OF TOLERANCE", result.stdout.decode(), re.MULTILINE
        )
        self.assertEqual((result.returncode, out), (1, ["FPGA, rate", "FPGA, rate per MHz"]))
        self.assertIn(b"pci.clock=25MHz", self.read("p.html"))
        self.assert_one_line(self.rc1000("reproduce", "rc100"), 2, "did you mean rc1000?")

    def test_the_page_of_figures_shows_what_it_prints(self):
        self.follow((ROOT / "docs/figures.md").read_text())


class Fast(ProgramTest):
    def test_it_needs_no_opencl_and_claims_no_verification(self):
        result = self.json("compare", "--fidelity=fast", env={"OCL_ICD_VENDORS": str(self.folder)})
        self.assertIsNone(result["verified"])
        self.assertEqual([device["fidelity"] for device in result["devices"]], ["fast", "fast"])

    def test_a_datapath_with_no_cipher_is_refused_by_name_and_a_board_design_stays_rtl(self):
        result = self.rc1000("run", "--fidelity=fast", "--design", ROT13)
        self.assert_one_line(result, 2, "the design rot13 does not declare AES")
        self.succeed("config", "--set=simulation.fidelity=fast", "--design", BLUR)

    def test_its_trace_names_the_same_bottleneck_and_recording_changes_no_time(self):
        for setting in ("fpga.core_clock=5MHz", "fpga.memory_clock=1MHz", "seed=1"):
            job = ("run", "--size=1MiB", "--set", setting, "--fidelity")
            limits = []
            for fidelity in ("cycle", "fast"):
                recorded = self.json(*job, fidelity, "--trace=run.db")
                limits.append(
                    re.findall(
                        r"^Processing .*?  ([a-zA-Z]+)",
                        self.shell("rc1000 trace summary run.db"),
                        re.MULTILINE,
                    )
                )
            self.assertTrue(limits[0])
            self.assertEqual(limits[0], limits[1])
            self.assertEqual(recorded["devices"], self.json(*job, "fast")["devices"])

    def test_its_waveform_has_the_bus_and_the_banks_owners(self):
        self.succeed("run", "--size=4KiB", "--fidelity=fast", "--wave=run.fst", "--trace=run.db")
        changes = Wave(self.folder / "run.fst").changes
        (owner,) = (path for path in changes if path.endswith("bank0.owner"))
        self.assertGreater(len(changes[owner]), 5)
        self.succeed("trace", "report", "run.db")
