"""Runs the examples of design exploration with the real Yosys."""

import csv
import re

from harness import ROOT, ProgramTest, blocks_of, slow


@slow
class Exploration(ProgramTest):
    def test_the_pareto_front_of_the_exploration_page_ends_with_four_small_cores(self):
        page = (ROOT / "docs/exploration.md").read_text()
        self.shell(re.search(r"\$ (rc1000 design build .*)", page)[1])
        self.shell(blocks_of("docs/exploration.md")[0])
        rows = list(csv.DictReader(self.read("front.csv").decode().splitlines()))
        front = [row for row in rows if row["on_front_without_transfers"] == "true"]
        self.assertEqual(max(front, key=lambda row: int(row["luts"]))["design"], "four.so")

    def test_the_examples_in_the_help_of_synth_and_design_build_run(self):
        sources = "timer/timer.v blur/blur.v rot13/rot13.sv"
        self.shell(f'cd "$FROM" && cp {sources} "$OLDPWD"', FROM=f"{ROOT}/sw/examples")
        self.run_examples_in_help("design build")
        self.run_examples_in_help("synth")
