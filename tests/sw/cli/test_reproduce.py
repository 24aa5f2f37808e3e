"""`reproduce`: the first paper's figures, and the page that holds them all."""

import re

from harness import ROOT, ProgramTest


class Reproduce(ProgramTest):
    def test_figures_are_within_tolerance_and_match_run_command(self):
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

    def test_changed_settings_put_figures_out_of_tolerance(self):
        result = self.rc1000(
            "reproduce", "rc1000", "--set=pci.clock=25MHz", "--fidelity=fast", "--out=p.html"
        )
        out = re.findall(
            r"^Table \d +(.*?)  .*OUT OF TOLERANCE", result.stdout.decode(), re.MULTILINE
        )
        self.assertEqual((result.returncode, out), (1, ["FPGA, rate", "FPGA, rate per MHz"]))
        self.assertIn(b"pci.clock=25MHz", self.read("p.html"))
        self.assert_one_line(self.rc1000("reproduce", "rc100"), 2, "did you mean rc1000?")

    def test_figures_manual_matches_command_output(self):
        self.follow((ROOT / "docs/figures.md").read_text())
