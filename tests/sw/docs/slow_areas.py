"""Checks the areas in the docs with the real Yosys."""

import re
import unittest

from harness import ROOT, ProgramTest, has_the_manuals_yosys, slow


@slow
@unittest.skipUnless(has_the_manuals_yosys(), "the areas in the manual are from Yosys 0.23")
class Area(ProgramTest):
    def test_the_table_of_areas_matches_synth(self):
        page = (ROOT / "docs/aes-cores.md").read_text().split("## Area")[1]
        rows = [line.strip("| ").split(" | ") for line in re.findall(r"(?m)^\| `aes.*", page)]
        self.assertEqual(len(rows), 13)
        for design, family, *cells in rows:
            design = design.strip("`")
            core = self.json("synth", design, "--family", family)["parts"][2]
            counts = [str(core[name]) for name in ("luts", "flip_flops", "block_rams", "lut_depth")]
            self.assertEqual(counts, cells[:4], design)
            fits = design != "aes-rf2-uf10-pp3d"  # as the text above the table says
            self.assertEqual(self.json("synth", design)["fits_xcv2000e"], fits)

    def test_the_areas_of_the_finalists_match_reproduce(self):
        figures = self.json("reproduce", "finalists", "--out=paper.html")["figures"]
        self.assertTrue(
            all(f["ok"] and (f["kind"] == "differs") == bool(f["note"]) for f in figures)
        )
        by_name = {f["figure"].lower(): f for f in figures}
        page = (ROOT / "docs/finalists.md").read_text().split("## Area")[1]
        for name in ("mars", "rc6", "rijndael", "serpent", "twofish"):
            parts = ("area of the key set-up", "area of the core", "whole area")
            areas = [by_name[f"{name}, {part}"] for part in parts]
            cells = " | ".join(f"{f['simulated']:.0f} | {f['published']:.0f}" for f in areas)
            self.assertIn(f"| `{name}` | {cells} |", page)
        self.assertEqual(len(re.findall("<svg", self.read("paper.html").decode())), 6)
