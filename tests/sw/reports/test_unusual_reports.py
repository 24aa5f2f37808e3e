"""The report of runs that are interrupted, very large or on many nodes, or that contain markup."""

import json
import os
import shlex
import subprocess

from browser import CTRL, Page
from harness import BUILD, CIPHER, LESSON_3, slow
from report_page import DMA, ReportTest, middle, track


class UnusualRuns(ReportTest):
    def test_a_diagnostic_is_listed_and_links_to_its_place_in_the_timeline(self):
        self.record("run", "--size", "4KiB", "--set", "fpga.core_clock=90MHz")
        (warning,) = self.json("trace", "summary", "run.db")["diagnostics"]
        page = self.open()
        self.assertIn(warning["details"]["message"], page.text("#diagnostics"))
        page.wheel(page.point(track(DMA, "dma"), 0.01), -1200, CTRL)
        self.assertLess(self.view()[1], warning["start_ps"])
        page.click(page.point("#diagnostics button"))
        self.assertEqual(self.details()["Id"], str(warning["id"]))
        canvas = track("machine", "diagnostic")
        self.assertGreater(self.painted(canvas, warning["start_ps"], "alert"), 0.5)

    def test_a_failed_run_shows_the_failure_before_its_figures(self):
        design = BUILD / "tests/designs/not_aes.so"
        result = self.rc1000("run", "--size", "4KiB", "--design", design, "--trace", "run.db")
        self.assertEqual(result.returncode, 1)
        page = self.open()
        self.assertIn("The run failed", page.text("header"))
        self.assertEqual(page.each("section", "e.id")[:2], ["diagnostics", "results"])
        self.assertIn("output-mismatch", page.text("#diagnostics"))

    def test_a_call_interrupted_by_a_crash_is_drawn_to_the_end_and_marked_unfinished(self):
        self.record("run", "--size", "4KiB")
        self.sql("UPDATE run SET value = 'unclosed' WHERE key = 'state'")
        self.sql("UPDATE records SET end_ps = NULL WHERE name = 'rc1000_thread_join'")
        page = self.open()
        self.assertIn("The program crashed", page.text("header"))
        page.click(page.point("#unfinished button"))
        self.assertEqual(page.text("#details h3"), "rc1000_thread_join (unfinished)")
        page.press("z")
        end = self.json("trace", "summary", "run.db")["end_ps"]
        self.assertEqual(self.view()[1], end // 1000 * 1000)

    def test_an_empty_job_has_no_rate_and_no_bottleneck(self):
        self.record("run", "--size", "0")
        page = self.open()
        self.assertIn("no rate", page.text(".card"))
        self.assertEqual(page.texts(".figure, .bottleneck, #lanes"), [])

    def test_a_job_on_the_cpu_has_no_board_and_says_why_it_has_no_plots(self):
        self.record("run", "--size", "4KiB", "--device", "cpu")
        page = self.open()
        self.assertEqual(page.texts("#board, #resources, .plot"), [])
        self.assertIn("No bus or device was active", page.text("#plots"))

    def test_a_trace_of_register_accesses_alone_opens_after_the_configuration(self):
        subprocess.run(
            [LESSON_3],
            cwd=self.folder,
            env={**os.environ, "RC1000_TRACE": "run.db"},
            capture_output=True,
            check=True,
        )
        self.sql("DELETE FROM records WHERE track IN (SELECT id FROM tracks WHERE kind = 'lane')")
        page = self.open()
        self.assertIn("Register reads", page.text("#io"))
        (configuration,) = self.transactions("node0.board.fpga", "configuration")
        self.assertAlmostEqual(self.view()[0], configuration["end_ps"], delta=1000)
        access = self.transactions("node0.board.control", "register")[40]
        page.click(self.point_at(track("node0.board.control", "register"), access["start_ps"]))
        self.assertEqual(self.details()["Id"], str(access["id"]))

    def test_a_trace_without_records_is_reported_as_empty(self):
        self.record("run", "--size", "0")
        self.sql("DELETE FROM records")
        self.sql("DELETE FROM samples")
        self.assertIn("Nothing was recorded", self.open().text("#timeline"))

    @slow
    def test_a_million_transactions_give_a_small_page_that_zooms_and_responds_to_clicks(self):
        name = "it's big.db"
        self.record("run", "--size", "3MiB", "--trace-detail", trace=name)
        (self.folder / "run.db").symlink_to(name)
        page = self.open(trace=name)
        self.assertGreater(self.sql("SELECT count(*) FROM records")[0][0], 1_000_000)
        self.assertLess(len(self.read("page.html")), 15_000_000)

        descriptor = self.transactions(DMA, "descriptor")[500]
        self.zoom_in_on(track(DMA, "descriptor"), middle(descriptor), 1_000_000_000)
        page.click(self.point_at(track(DMA, "descriptor"), middle(descriptor)))
        self.assertEqual(self.details()["Id"], str(descriptor["id"]))

        page.click(self.point_at(track("node0.pci", "burst"), middle(descriptor)))
        count = int(page.text("#details h3").removesuffix(" transactions"))
        listing, narrowing = (shlex.split(text)[1:] for text in page.texts("#details .command"))
        listed = self.succeed(*listing).stdout.decode().count(" burst ")
        # The window is rounded outwards, so it may touch a neighbour at each end.
        self.assertIn(listed, range(count, count + 3))
        narrow = self.open(*narrowing[3:], trace=narrowing[2])
        narrow.click(narrow.point(track("node0.pci", "burst")))
        self.assertEqual(self.details()["Kind"], "burst")
        self.assertIn("Id", self.details())


class UntrustedText(ReportTest):
    # Because of the slash, this is the path of a file in a folder.
    NAME = "<!--<script></script><img src=x onerror=console.error(1)>'\"&amp;"

    def assert_no_markup(self):
        self.assertEqual(self.page.each("img, script", "e.tagName"), ["SCRIPT", "SCRIPT"])

    def test_file_names_stay_text(self):
        (self.folder / self.NAME).parent.mkdir()
        self.write(self.NAME, bytes(100))
        trace = f"{self.NAME}.db"
        self.record("run", "--in", self.NAME, "--out", "out", *CIPHER, trace=trace)
        page = self.open(trace=trace)
        self.assertEqual(page.text("h1 small"), trace)
        self.assertIn(trace, page.text("title"))
        self.assertIn(self.NAME, shlex.split(page.text("header .command")))
        self.assert_no_markup()

    def test_every_other_string_in_a_trace_stays_text(self):
        self.record("run", "--size", "4KiB", "--set", "fpga.core_clock=90MHz")
        details = {self.NAME: self.NAME, "message": self.NAME, "fields": {self.NAME: 1}}
        self.sql(
            "UPDATE records SET name = ?1, action = ?1, details = ?2 WHERE action = 'warning'",
            self.NAME,
            json.dumps(details),
        )
        self.sql("UPDATE tracks SET component = ?1, kind = ?1 WHERE kind = 'mapping'", self.NAME)
        self.sql("UPDATE settings SET value = ? WHERE key LIKE 'fpga.%'", self.NAME)
        self.sql("UPDATE records SET name = ? WHERE name = 'aes'", self.NAME)
        page = self.open()
        page.click(page.point("#diagnostics button"))
        for part in ("#results", "#board", ".strips", "#details", "#diagnostics", "#settings"):
            self.assertIn(self.NAME, page.text(part))
        self.assert_no_markup()

    def test_the_details_of_a_fault_stay_text(self):
        self.record("run", "--size=4KiB", "--set=fault.slow_grant=100%")
        faults = self.transactions("machine", "diagnostic")
        for fault, setting in zip(faults, (self.NAME, "fault.bit_flip", {}), strict=False):
            details = {"setting": setting, "node": self.NAME, "component": self.NAME}
            self.sql(
                "UPDATE records SET details = ? WHERE id = ?", json.dumps(details), fault["id"]
            )
        page = self.open()
        page.click(page.point("#diagnostics button"))
        self.assertEqual((page.text("#details h3"), self.details()["Component"]), (self.NAME,) * 2)
        self.assert_no_markup()

    def outcome_of_loading(self, script):
        self.record("run", "--size", "0")
        self.succeed("trace", "report", "run.db", "--out", "page.html")
        page = Page(self.browser, self.folder / "page.html", self.DARK)
        return page.evaluate(f"""new Promise(done => {{
            const script = Object.assign(document.createElement('script'), {{src: '{script}'}});
            script.onload = script.onerror = event => done(event.type);
            document.body.append(script);
        }})""")

    def test_the_content_policy_blocks_a_script_in_the_same_folder(self):
        self.write("beside.js", b"")
        self.assertEqual(self.outcome_of_loading("beside.js"), "error")


class Cluster(ReportTest):
    def test_each_node_has_a_row_in_which_its_phases_follow_each_other(self):
        self.record(
            "run",
            "--device=gpu",
            "--size=3MiB",
            "--set=cluster.nodes=3",
            "--set=network.profile=10gbe",
        )
        self.open()
        self.assertEqual(self.page.texts("#nodes tbody td:nth-child(3)"), ["1 MiB"] * 3)
        for row in (1, 2, 3):
            marks = self.page.each(f"#nodes tbody tr:nth-child({row}) .marks i", "e.title")
            phases = list(dict.fromkeys(mark.split()[0] for mark in marks))
            self.assertEqual(phases, ["Scatter", "Upload", "Processing", "Download", "Gather"])
        self.assertEqual(
            self.page.texts("#timeline summary"),
            ["Host", "Network", "PCI and PLX 9080", "GPU", "Node 1", "Node 2"],
        )
        self.assertIn("Node 0's link", self.page.text("#plots"))
